"""Rules about earlier steps, recast as fluents that remember, so that proofs can heed them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....world.logic import (
    Aggregate,
    Argument,
    Axiom,
    Comparison,
    Operation,
    Premise,
    Term,
    Variable,
    parts,
)

_NOW = Variable("_Now")
_MOST_COUNTED = 4


def with_memory(axioms: Sequence[Axiom]) -> tuple[Axiom, ...]:
    """Rules that forbid no more than these do."""
    return tuple(
        rule
        for index, axiom in enumerate(axioms)
        for rule in _earlier(axiom, f"_earlier{index}")
        or _times(axiom, f"_times{index}")
        or [axiom]
    )


def _earlier(axiom: Axiom, helper: str) -> list[Axiom]:
    """For a literal at a step J, where J < I."""
    for test in axiom.body:
        match test:
            case Comparison(Variable() as then, "<", now) | Comparison(
                now, ">", Variable() as then
            ):
                about = [p for p in axiom.body if then in parts(p) and p != test]
                events = [p for p in about if p != Term("step", (then,))]
                if len(events) == 1 and then not in parts(axiom.head) and then not in parts(now):
                    event = events[0]
                    if isinstance(event, Term) and _happens_at(event, then):
                        kept = _variables(event.args[0])
                        rest = (p for p in axiom.body if p != test and p not in about)
                        recast = replace(axiom, body=(*rest, Term(helper, (*kept, now))))
                        return [*_remember(helper, kept, then, (event,)), recast]
    return []


def _times(axiom: Axiom, helper: str) -> list[Axiom]:
    """For a constraint on the number of steps at which something happens."""
    for count in axiom.body if axiom.head is None else ():
        match count:
            case Aggregate(
                function="count",
                elements=(element,),
                guards=((">" | ">=" as operator, int(bound)),),
                denied=False,
            ):
                events = [p for p in element.conditions if getattr(p, "name", "") != "step"]
                event = events[0] if len(events) == 1 else None
                rest = tuple(premise for premise in axiom.body if premise != count)
                outer = {part for premise in rest for part in parts(premise)}
                times = bound + (operator == ">")
                if not isinstance(event, Term) or not 0 < times <= _MOST_COUNTED:
                    continue
                then = event.args[-1] if event.args else None
                if not isinstance(then, Variable) or then in outer or then not in element.terms:
                    continue
                if _happens_at(event, then):
                    kept = tuple(each for each in _variables(event.args[0]) if each in outer)
                    rules: list[Axiom] = []
                    for n in range(1, times + 1):
                        before = [Term(f"{helper}_{n - 1}", (*kept, then))] * (n > 1)
                        rules += _remember(f"{helper}_{n}", kept, then, (event, *before))
                    reached = Term(f"{helper}_{times}", (*kept, _NOW))
                    return [*rules, replace(axiom, body=(*rest, reached))]
    return []


def _happens_at(literal: Term, step: Variable) -> bool:
    timed = literal.name in ("holds", "occurs") and literal.args[1:] == (step,)
    return timed and step not in parts(literal.args[0])


def _variables(item: Argument) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(p for p in parts(item) if isinstance(p, Variable) and p.name != "_"))


def _remember(
    helper: str, kept: tuple[Variable, ...], step: Variable, event: tuple[Premise, ...]
) -> Iterator[Axiom]:
    after = Term(helper, (*kept, Operation(f"({step}+1)", "+", (step, 1))))
    yield Axiom(after, event)
    yield Axiom(after, (Term(helper, (*kept, step)),))
