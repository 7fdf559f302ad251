"""A rule's body without the variables that only carry a value from one premise to another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..world.logic import (
    ANY,
    Aggregate,
    Argument,
    Axiom,
    Comparison,
    Premise,
    Term,
    Variable,
    parts,
)
from .logic_literals import Statement, statement_of

SAME = "same"  # an operator for English alone


def variables_in(*items: Argument | Premise | None) -> set[Variable]:
    return {part for item in items for part in parts(item) if isinstance(part, Variable)}


def measured(
    axiom: Axiom, steps: frozenset[Argument], numbers: set[Variable]
) -> tuple[list[Premise], dict[Variable, Statement]]:
    """The premises left, and what each such variable stands for.

    From `weight(A,W), weight(B,V), W > V` only `W > V` is left, to be read as "the weight of A is
    more than the weight of B".
    """
    body = list(_with_shared_values_split(_with_counts_bounded(axiom), numbers, steps))
    in_head, measures = variables_in(axiom.head), dict[Variable, Statement]()
    now = statement_of(axiom.head, steps).step if isinstance(axiom.head, Term) else None
    for _ in range(2):  # a measure may be of another: the rank of the size of A
        for premise in list(body):
            if not (said := _measure(premise, numbers, steps)):
                continue
            value = said.arguments[-1]
            uses = [each for each in body if each != premise and value in variables_in(each)]
            tests = [each for each in uses if isinstance(each, Comparison)]
            is_compared = any(len(variables_in(test)) > 1 for test in tests)
            is_measured = any(value in other.arguments[:-1] for other in measures.values())
            is_free = tests == uses and value not in in_head and now in (None, said.step or now)
            if isinstance(value, Variable) and is_free and (is_compared or is_measured):
                measures[value] = said
                body.remove(premise)
    return body, measures


def _measure(
    premise: Premise, numbers: set[Variable], steps: frozenset[Argument]
) -> Statement | None:
    """A premise that gives a variable a number or an attribute's value."""
    if not isinstance(premise, Term) or premise.negated:
        return None
    said = statement_of(premise, steps)
    if said.is_action or said.core.name == "relation" or len(said.arguments) not in (1, 2):
        return None
    *subject, value = said.arguments
    is_attribute = bool(subject) and said.core.name.startswith(("has_", "tower_height"))
    is_value = isinstance(value, Variable) and value != ANY and (is_attribute or value in numbers)
    return said if is_value else None


def _with_shared_values_split(
    body: Sequence[Premise], numbers: set[Variable], steps: frozenset[Argument]
) -> Iterator[Premise]:
    """`has_color(A,C), has_color(B,C)` says that two colours are the same."""
    first: dict[tuple[str, Argument], Premise] = {}
    for premise in body:
        if said := _measure(premise, numbers, steps):
            value = said.arguments[-1]
            is_pair = sum(value in variables_in(each) for each in body) == 2
            if first.setdefault((said.core.name, value), premise) != premise and is_pair:
                twin = Variable(f"{value}2")
                assert isinstance(premise, Term)
                yield from (_renamed(premise, value, twin), Comparison(value, SAME, twin))
                continue
        yield premise


def _renamed(term: Term, old: Argument, new: Argument) -> Term:
    arguments = (_renamed(a, old, new) if isinstance(a, Term) else a for a in term.args)
    return replace(term, args=tuple(new if each == old else each for each in arguments))


def _with_counts_bounded(axiom: Axiom) -> list[Premise]:
    """`N = #count {...}, N > 2` is `#count {...} > 2`."""
    body = list(axiom.body)
    for count in axiom.body:
        match count:
            case Aggregate(guards=(("=", Variable() as total),), denied=False):
                uses = [each for each in body if each != count and total in variables_in(each)]
                tests = [u for u in uses if isinstance(u, Comparison) and u.left == total]
                if tests and tests == uses and total not in variables_in(axiom.head):
                    bounded = replace(count, guards=tuple((t.operator, t.right) for t in tests))
                    body = [bounded if p == count else p for p in body if p not in tests]
    return body
