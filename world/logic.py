"""Terms and axioms as plain values. `str()` of a term is its clingo text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TypeAlias

_IDENTIFIER = re.compile(r"(?!not\Z)[a-z][A-Za-z0-9_]*")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Verbatim:
    """Part of a rule that has no structure here, such as arithmetic or an aggregate."""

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
