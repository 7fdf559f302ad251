"""What is believed of one state, and which objects satisfy a rule's body there."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ...world.logic import ANY, Argument, Comparison, Not, Premise, Term, Variable

# A literal without its step, flattened: ("relation", "on", "mug", "table").
Fact: TypeAlias = tuple[str | int, ...]
Body: TypeAlias = tuple[Premise, ...]
Binding: TypeAlias = Mapping[str, str | int]

SUBJECT = Variable("A")
STEP = Variable("I")

_OPERATORS: Mapping[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def flatten(literal: Term) -> tuple[Argument, ...]:
    """A literal's name and arguments, without `holds` and the step."""
    inner = literal.args[0] if literal.name in ("holds", "occurs") else literal
    if not isinstance(inner, Term):
        return ("-" * literal.negated + str(inner),)
    return ("-" * literal.negated + inner.name, *inner.args)


def fact_of(literal: Term) -> Fact:
    return tuple(part if isinstance(part, int | str) else str(part) for part in flatten(literal))


class Facts:
    """Ground literals that the ASP program derived. This class only looks them up."""

    def __init__(self, facts: Iterable[Fact]) -> None:
        self.all = frozenset(facts)
        self._index: dict[tuple[Argument, ...], list[Fact]] = {}
        for fact in sorted(self.all, key=str):
            self._index.setdefault(fact[:1], []).append(fact)
            if len(fact) > 1:
                self._index.setdefault(fact[:2], []).append(fact)
        self._subjects: dict[Body, frozenset[str | int]] = {}

    def subjects(self, body: Body) -> frozenset[str | int]:
        """The objects that can stand for A in `body`."""
        if (found := self._subjects.get(body)) is None:
            found = frozenset(
                thing
                for _, thing in self._index.get(("object",), ())
                if self.satisfy(body, {SUBJECT.name: thing})
            )
            self._subjects[body] = found
        return found

    def satisfy(self, body: Body, given: Binding) -> bool:
        return next(self.bindings(body, given), None) is not None

    def bindings(self, body: Body, given: Binding) -> Iterator[Binding]:
        """Every way to satisfy `body`, read left to right. Aggregates and the like never hold."""
        if not body:
            yield given
            return
        first, rest = body[0], body[1:]
        if isinstance(first, Term) and first.name != "step":
            for extended in self._matches(first, given):
                yield from self.bindings(rest, extended)
        elif self._passes(first, given):
            yield from self.bindings(rest, given)

    def _passes(self, test: Premise, given: Binding) -> bool:
        if isinstance(test, Not):
            return next(self._matches(test.literal, given), None) is None
        if isinstance(test, Comparison):
            left, right = _value(test.left, given), _value(test.right, given)
            return type(left) is type(right) and _OPERATORS[test.operator](left, right)
        return isinstance(test, Term)

    def _matches(self, literal: Term, given: Binding) -> Iterator[Binding]:
        pattern = tuple(_value(part, given) for part in flatten(literal))
        key = pattern[:1] if isinstance(pattern[:2][-1], Variable) else pattern[:2]
        for fact in self._index.get(key, ()):
            if len(fact) != len(pattern):
                continue
            extended = dict(given)
            for wanted, value in zip(pattern, fact, strict=True):
                if isinstance(wanted, Variable) and wanted != ANY:
                    wanted = extended.setdefault(wanted.name, value)
                if wanted not in (value, ANY):
                    break
            else:
                yield extended


def _value(argument: Argument, given: Binding) -> Argument:
    return given.get(argument.name, argument) if isinstance(argument, Variable) else argument
