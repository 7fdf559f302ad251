"""How far through time a rule reaches, which decides the shortcuts that stay sound under it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ....world.logic import (
    Argument,
    Axiom,
    Operation,
    Term,
    Variable,
    Verbatim,
    conclusions_of,
    literals_of,
    parts,
)

# static: no step. initial: a fact of step 0. state: one step. effect: a step and the next.
Reach = Literal["static", "initial", "state", "effect", "history"]
_Predicate = tuple[str, int]


def body_literals(axiom: Axiom) -> Iterator[Term]:
    """Every literal that a rule reads, the conditions of a choice included."""
    for premise in axiom.body:
        yield from literals_of(premise)
    if not isinstance(axiom.head, Term):
        yield from literals_of(axiom.head)


def indirect_literals(axiom: Axiom) -> Iterator[Term]:
    """The literals read through negation or an aggregate: knowing more may undo the rule."""
    return body_literals(
        replace(axiom, body=tuple(p for p in axiom.body if not isinstance(p, Term)))
    )


def offset(time: Argument | None) -> tuple[str, int] | None:
    """`I+1` as ("I", 1) and `3` as ("", 3)."""
    match time:
        case int():
            return "", time
        case Variable(name) if name != "_":
            return name, 0
        case Operation(operator="+" | "-" as sign, operands=(Variable(name), int(amount))):
            return name, amount if sign == "+" else -amount
        case Operation(operator="+", operands=(int(amount), Variable(name))):
            return name, amount
    return None


class Timing:
    """Finds which argument of each predicate is the step, users' helper predicates included."""

    def __init__(self, axioms: Sequence[Axiom]) -> None:
        # None marks a predicate that depends on the plan but has no step, such as `moved(A)`.
        self._positions: dict[_Predicate, int | None] = {
            ("holds", 2): 1,
            ("occurs", 2): 1,
            ("step", 1): 0,
        }
        self._acting: set[_Predicate] = {("occurs", 2)}
        rules = [axiom for axiom in axioms if axiom.body]
        known = -1
        while known < (known := len(self._positions) + len(self._acting)):
            for axiom in rules:
                self._learn_from(axiom)

    def changes(self, literal: Term) -> bool:
        return _predicate(literal) in self._positions

    def time_of(self, literal: Term) -> Argument | None:
        position = self._positions.get(_predicate(literal))
        return None if position is None else literal.args[position]

    def at(self, literal: Term, time: Argument) -> Term:
        if (position := self._positions.get(_predicate(literal))) is None:
            return literal
        return replace(
            literal, args=(*literal.args[:position], time, *literal.args[position + 1 :])
        )

    def moment(self, axiom: Axiom) -> Argument:
        """A step that the rule's body binds."""
        times = (self.time_of(premise) for premise in axiom.body if isinstance(premise, Term))
        return next((time for time in times if offset(time)), 0) or 0

    def reach(self, axiom: Axiom) -> Reach:
        heads = conclusions_of(axiom.head)
        timed = [each for each in (*heads, *body_literals(axiom)) if self.changes(each)]
        offsets = [found for each in timed if (found := offset(self.time_of(each)))]
        if not timed:
            return "static"
        if len(offsets) < len(timed) or len({name for name, _ in offsets}) > 1:
            return "history"
        variable, shifts = Variable(offsets[0][0]), [shift for _, shift in offsets]
        if not variable.name:
            is_initial = heads and not any(shifts) and not any(map(self._acts, timed))
            return "initial" if is_initial else "history"
        uses = sum(part == variable for item in (axiom.head, *axiom.body) for part in parts(item))
        if uses > len(timed) or not self.moment(axiom):
            return "history"
        if any(head.name == "occurs" and not head.negated for head in heads):
            return "history"
        if min(shifts) == max(shifts):
            # No action is taken in a last state, which a rule about inaction could mistake.
            return "history" if any(map(self._acts, indirect_literals(axiom))) else "state"
        return "effect" if self._is_effect(axiom, timed, shifts) else "history"

    def _is_effect(self, axiom: Axiom, timed: list[Term], shifts: list[int]) -> bool:
        head, now = axiom.head, min(shifts)
        if not isinstance(head, Term) or head.name == "occurs" or not self.changes(head):
            return False
        counts = any(isinstance(part, Verbatim) for part in parts(self.at(head, 0)))
        acts_later = any(self._acts(t) and k > now for t, k in zip(timed, shifts, strict=True))
        return shifts[0] == max(shifts) == now + 1 and not counts and not acts_later

    def _acts(self, literal: Term) -> bool:
        return _predicate(literal) in self._acting and not literal.negated

    def _learn_from(self, axiom: Axiom) -> None:
        timed = [literal for literal in body_literals(axiom) if self.changes(literal)]
        if not timed:
            return
        steps = {p for t in timed for p in parts(self.time_of(t)) if isinstance(p, Variable)}
        for head in conclusions_of(axiom.head):
            if not self.changes(head):
                holding = [i for i, each in enumerate(head.args) if steps & set(parts(each))]
                self._positions[_predicate(head)] = holding[-1] if holding else None
            now = self.time_of(head)
            if head.name != "holds" and any(
                self._acts(t) and self.time_of(t) == now for t in timed
            ):
                self._acting.add(_predicate(head))


def _predicate(literal: Term) -> _Predicate:
    return literal.name, len(literal.args)
