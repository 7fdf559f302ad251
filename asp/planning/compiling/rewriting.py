"""Rewritings that keep a rule's meaning and make it fit for planning."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....world.logic import (
    Argument,
    Axiom,
    Comparison,
    Not,
    Premise,
    Term,
    Variable,
    conclusions_of,
    holds,
    parts,
    relation,
)
from ...topics import HEIGHT, OCCLUDED, STABLE, opposite, overlaps, topic
from .timing import Timing, body_literals, offset

_CAUTIOUS = (opposite(STABLE), OCCLUDED)
_ANONYMOUS = Variable("_")


def without_anonymous_variables(axiom: Axiom) -> Axiom:
    """Name each `_` of the positive premises, so that their instances can be reported."""
    fresh = (Variable(f"_V{number}") for number in itertools.count())

    def named(term: Term) -> Term:
        arguments = (
            named(each) if isinstance(each, Term) else next(fresh) if each == _ANONYMOUS else each
            for each in term.args
        )
        return replace(term, args=tuple(arguments))

    return replace(axiom, body=tuple(named(p) if isinstance(p, Term) else p for p in axiom.body))


def with_priorities(axioms: Sequence[Axiom]) -> Iterator[tuple[int, Axiom]]:
    """Settle what each default gives way to. Every rule keeps the number of its axiom.

    A cautious default yields to hard rules only, so that a plan cannot pick the hopeful of two
    answer sets. A default against an action loses its guard, as exceptions are counted instead.
    """
    assured = {
        topic(axiom.head)
        for axiom in axioms
        if isinstance(axiom.head, Term) and not axiom.is_default
    }
    for number, axiom in enumerate(axioms):
        head = axiom.head
        if isinstance(head, Term) and axiom.is_default:
            body = tuple(premise for premise in axiom.body if premise != Not(head.complement()))
            if topic(head) in _CAUTIOUS:
                yields = opposite(topic(head)) in assured
                axiom = replace(axiom, body=(*body, Not(_assurance(head))) if yields else body)
            elif head.name == "occurs" and head.negated:
                axiom = replace(axiom, body=body)
        elif isinstance(head, Term) and opposite(topic(head)) in _CAUTIOUS:
            yield number, replace(axiom, head=_assurance(head))
        yield number, axiom


def within_the_plan(axiom: Axiom, timing: Timing) -> Axiom:
    """Keep a rule about the next step from running on past the last."""
    time = timing.time_of(axiom.head) if isinstance(axiom.head, Term) else None
    found = offset(time)
    if time is None or not found or not all(found) or Term("step", (time,)) in axiom.body:
        return axiom
    return replace(axiom, body=(*axiom.body, Term("step", (time,))))


def without_tower_pairs(axiom: Axiom, label: str, timing: Timing) -> Iterator[Axiom]:
    """Replace "is above (or below) some object of a kind" by a walk along the tower.

    Grounding `above` costs a cube of the objects at each step, and the walk a square.
    """
    for index, premise in enumerate(axiom.body):
        literal = premise.literal if isinstance(premise, Not) else premise
        match literal:
            case Term("holds", (Term("relation", ("above" | "below" as name, a, b)), time), False):
                upper, lower = (a, b) if name == "above" else (b, a)
            case _:
                continue
        others = (*axiom.body[:index], *axiom.body[index + 1 :])
        for some, kept, downward in ((lower, upper, True), (upper, lower, False)):
            tests = _tests_of(some, (kept, time, axiom.head), others, timing)
            if tests is not None:
                helper = f"_tower_{label}_{index}"
                asked = Term(helper, (kept, time))
                rest = (other for other in others if other not in tests)
                body = (Not(asked) if isinstance(premise, Not) else asked, *rest)
                yield from _walk(helper, some, tests, downward)
                yield from without_tower_pairs(replace(axiom, body=body), f"{label}x", timing)
                return
    yield axiom


def highest_height_named(axiom: Axiom) -> int | None:
    """The highest number that a rule compares a tower's height with, or None if it does more."""
    everything = [part for item in (axiom.head, *axiom.body) for part in parts(item)]
    highest = 0
    for literal in (*conclusions_of(axiom.head), *body_literals(axiom)):
        if not overlaps(topic(literal), (HEIGHT, opposite(HEIGHT))):
            continue
        match literal:
            case Term("holds", (Term(args=(_, int(height))), _), False) if literal != axiom.head:
                highest = max(highest, height)
            case Term("holds", (Term(args=(_, Variable() as height)), _), False):
                tests = [
                    p
                    for p in axiom.body
                    if isinstance(p, Comparison) and height in (p.left, p.right)
                ]
                bounds = [
                    side for t in tests for side in (t.left, t.right) if isinstance(side, int)
                ]
                if everything.count(height) > len(bounds) + 1:
                    return None
                highest = max([highest, *bounds])
            case _:
                return None
    return highest


def _assurance(literal: Term) -> Term:
    fluent, step = literal.args
    return Term(f"_assured_{topic(literal)[1]}", (fluent, step))


def _tests_of(
    variable: Argument,
    outside: tuple[Argument | None, ...],
    premises: tuple[Premise, ...],
    timing: Timing,
) -> tuple[Premise, ...] | None:
    """The static premises about this variable alone, if it occurs nowhere else."""
    if variable == _ANONYMOUS:
        return ()
    if not isinstance(variable, Variable) or any(variable in parts(item) for item in outside):
        return None
    tests = tuple(premise for premise in premises if variable in parts(premise))
    for test in tests:
        literal = test.literal if isinstance(test, Not) else test
        if not isinstance(literal, Term) or timing.changes(literal):
            return None
        if any(isinstance(part, Variable) and part != variable for part in parts(literal)):
            return None
    return tests


def _walk(
    helper: str, some: Argument, tests: tuple[Premise, ...], downward: bool
) -> Iterator[Axiom]:
    here, step = Variable("_Here"), Variable("_Step")
    there = some if tests else Variable("_There")
    upper, lower = (here, there) if downward else (there, here)
    link = (holds(relation("on", upper, lower), step), Term("object", (lower,)))
    yield Axiom(Term(helper, (here, step)), (*link, *tests))
    if tests:
        yield Axiom(Term(helper, (here, step)), (*link, Term(helper, (there, step))))
