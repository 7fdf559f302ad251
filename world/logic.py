"""Terms and axioms as plain values. `str()` of a term is its clingo text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

_IDENTIFIER = re.compile(r"(?!not\Z)[a-z][A-Za-z0-9_]*")
STEPPED = frozenset({("holds", 2), ("occurs", 2), ("step", 1)})  # their last argument is a step


@dataclass(frozen=True, slots=True)
class Variable:
    name: str

    def __str__(self) -> str:
        return self.name


ANY = Variable("_")  # in a pattern, it matches anything


class Step(int):
    """A number known to be a step, which English leaves out of a helper predicate's arguments."""


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Part of a rule kept as clingo text. Subclasses add the structure of some such parts."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Term:
    """A function term or a literal. `negated` is classical negation, the leading minus."""

    name: str
    args: tuple["Argument", ...] = ()
    negated: bool = False

    def __str__(self) -> str:
        inside = f"({','.join(map(argument_text, self.args))})" if self.args else ""
        return f"{'-' * self.negated}{self.name}{inside}"

    def complement(self) -> "Term":
        return replace(self, negated=not self.negated)

    def constants(self) -> Iterator[str]:
        for argument in self.args:
            if isinstance(argument, str):
                yield argument
            elif isinstance(argument, Term):
                yield from argument.constants()


# A `str` is a constant, such as an object's id.
Argument: TypeAlias = str | int | Variable | Verbatim | Term


def argument_text(argument: Argument) -> str:
    """Clingo text. A constant that is no identifier is quoted, so users' text stays text."""
    if isinstance(argument, str) and not _IDENTIFIER.fullmatch(argument):
        escaped = argument.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
        return f'"{escaped}"'
    return str(argument)


def relation(name: str, thing: Argument, reference: Argument) -> Term:
    return Term("relation", (name, thing, reference))


def holds(fluent: Term, step: Argument, true: bool = True) -> Term:
    return Term("holds", (fluent, step), negated=not true)


def occurs(action: Term, step: Argument, true: bool = True) -> Term:
    return Term("occurs", (action, step), negated=not true)


@dataclass(frozen=True, slots=True)
class Not:
    """Default negation: the literal is not believed."""

    literal: Term

    def __str__(self) -> str:
        return f"not {self.literal}"


@dataclass(frozen=True, slots=True)
class Comparison:
    left: Argument
    operator: str
    right: Argument

    def __str__(self) -> str:
        return f"{argument_text(self.left)} {self.operator} {argument_text(self.right)}"


Premise: TypeAlias = Term | Not | Comparison | Verbatim


@dataclass(frozen=True, slots=True)
class Operation(Verbatim):
    """Arithmetic or an interval. The operator is clingo's; "|" is the absolute value."""

    operator: str
    operands: tuple[Argument, ...]


@dataclass(frozen=True, slots=True)
class Element:
    """What an aggregate ranges over: these terms, wherever the conditions hold."""

    terms: tuple[Argument, ...]
    conditions: tuple[Premise, ...]


@dataclass(frozen=True, slots=True)
class Aggregate(Verbatim):
    """Each guard is (operator, bound), read with the aggregate's value on its left.

    In a head, the function is "choice" or "either", and each element's term is a literal.
    """

    function: str  # count, sum, sum+, min or max
    elements: tuple[Element, ...]
    guards: tuple[tuple[str, Argument], ...] = ()
    denied: bool = False


@dataclass(frozen=True, slots=True)
class ForAll(Verbatim):
    """A conditional literal: `claim` holds wherever the conditions do."""

    claim: Premise
    conditions: tuple[Premise, ...]


@dataclass(frozen=True, slots=True)
class NotNot(Verbatim):
    literal: Term


def parts(item: Argument | Premise | None) -> Iterator[Argument | Premise]:
    """An item and everything inside it, outermost first."""
    if item is None:
        return
    yield item
    inside: tuple[Argument | Premise, ...] = ()
    match item:
        case Term(args=inside) | Operation(operands=inside):
            pass
        case Not(literal) | NotNot(literal=literal):
            inside = (literal,)
        case Comparison(left, _, right):
            inside = (left, right)
        case ForAll(claim=claim, conditions=conditions):
            inside = (claim, *conditions)
        case Aggregate(elements=elements, guards=guards):
            inside = tuple(part for each in elements for part in (*each.terms, *each.conditions))
            inside += tuple(bound for _, bound in guards)
    for part in inside:
        yield from parts(part)


def literals_of(part: Premise | None) -> Iterator[Term]:
    """Every literal that a premise or a head mentions, whatever its default negation."""
    match part:
        case Term():
            yield part
        case Not(literal) | NotNot(literal=literal):
            yield literal
        case ForAll(claim=claim, conditions=conditions):
            for inner in (claim, *conditions):
                yield from literals_of(inner)
        case Aggregate(elements=elements):
            for element in elements:
                for inner in element.conditions:
                    yield from literals_of(inner)


def conclusions_of(head: Term | Verbatim | None) -> tuple[Term, ...]:
    """The literals that a head may make true."""
    if isinstance(head, Aggregate):
        return tuple(t for each in head.elements for t in each.terms if isinstance(t, Term))
    return (head,) if isinstance(head, Term) else ()


class Origin(StrEnum):
    BUILT_IN = "built in"
    LEARNED = "learned"
    TAUGHT = "taught"
    FILE = "file"


@dataclass(frozen=True, slots=True)
class Evidence:
    """Of `cases` examples where a learned axiom's body held, its head held in `agreeing`."""

    agreeing: int
    cases: int
    own_actions: bool = False  # the examples are the robot's own placements


@dataclass(frozen=True, slots=True)
class Axiom:
    """One rule. A constraint has no head.

    A default is written as in the thesis: its body ends with `not` and the head's complement.
    """

    head: Term | Verbatim | None
    body: tuple[Premise, ...] = ()
    origin: Origin = Origin.BUILT_IN
    source: str = ""  # "file:line", or the sentence that taught it
    strength: float = 1.0
    decay: float = 1.0  # the alpha of thesis section 4.2.4
    age: int = 0  # learning cycles since it was last reinforced
    evidence: Evidence | None = None

    @property
    def is_default(self) -> bool:
        return isinstance(self.head, Term) and Not(self.head.complement()) in self.body

    def __str__(self) -> str:
        # Semicolons end a conditional literal, which commas would extend.
        separator = "; " if any(isinstance(part, Verbatim) for part in self.body) else ", "
        body = f" :- {separator.join(map(str, self.body))}" if self.body else ""
        return f"{self.head or ''}{body}.".strip()


def step_variables(axiom: Axiom) -> set[Variable]:
    """The variables that stand where `holds`, `occurs` or `step` have their step."""
    return {
        inner
        for premise in (axiom.head, *axiom.body)
        for part in parts(premise)
        if isinstance(part, Term) and (part.name, len(part.args)) in STEPPED
        for inner in parts(part.args[-1])
        if isinstance(inner, Variable) and inner.name != "_"
    }
