"""Reads `.grammar` files. docs/talking.md describes the notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, TypeAlias

from ...world.errors import BadFile
from ...world.limits import read_text

MAX_BRACKETS = 20
_TOKEN = re.compile(r"=>|\.\.|~-?\d+(?:\.\d+)?|<\w+>|-?[\w'][\w'=]*!?|\S")
_HEADING = re.compile(r"([A-Z][A-Za-z]*):")


@dataclass(frozen=True, slots=True)
class Words:
    """Any one of these words."""

    words: frozenset[str]


@dataclass(frozen=True, slots=True)
class Symbol:
    """A category such as Thing, or a terminal such as <noun>. Thing2 labels a second Thing."""

    name: str
    label: str


@dataclass(frozen=True, slots=True)
class Series:
    parts: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class Choice:
    options: tuple["Pattern", ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    part: "Pattern"
    optional: bool
    many: bool


Pattern: TypeAlias = Words | Symbol | Series | Choice | Repeat


@dataclass(frozen=True, slots=True)
class Meaning:
    """A call when it has `args`; else a label, `*label` for all of its matches, or a constant."""

    name: str
    args: tuple["Meaning", ...] | None = None
    label: str | None = None


@dataclass(frozen=True, slots=True)
class Rule:
    category: str
    pattern: Pattern
    meaning: Meaning | None  # None passes on the meaning of its one meaningful part
    cost: float
    path: Path
    line: int

    def fault(self, cause: str) -> BadFile:
        return BadFile(self.path, cause, self.line)


def symbols(pattern: Pattern) -> Iterator[Symbol]:
    match pattern:
        case Symbol():
            yield pattern
        case Series(parts) | Choice(parts):
            for part in parts:
                yield from symbols(part)
        case Repeat(part):
            yield from symbols(part)


def read_rules(path: Path) -> list[Rule]:
    """A heading starts a line; its rules are indented; a deeper line continues the rule above."""
    entries: list[tuple[str, int, list[str]]] = []
    category, depth = "", 0
    for number, whole in enumerate(read_text(path).split("\n"), 1):
        line = whole.partition("#")[0].rstrip().expandtabs(4)
        indent = len(line) - len(line.lstrip())
        if heading := _HEADING.fullmatch(line.strip()):
            category, depth = heading[1], 0
        elif line and not (category and indent):
            cause = "expected a heading such as 'Lift:', or an indented rule under one"
            raise BadFile(path, cause, number)
        elif line and depth and indent > depth:
            entries[-1][2].extend(_TOKEN.findall(line))
        elif line:
            entries.append((category, number, _TOKEN.findall(line)))
            depth = indent
    return [_RuleReader(path, line, tokens).rule(name) for name, line, tokens in entries]


class _RuleReader:
    def __init__(self, path: Path, line: int, tokens: list[str]) -> None:
        self._path, self._line = path, line
        self._ahead = ["", *reversed(tokens)]

    def rule(self, category: str) -> Rule:
        pattern = self._choice(0)
        meaning = self._meaning(0) if self._take("=>") else None
        costed = self._ahead[-1].startswith("~") and len(self._ahead[-1]) > 1
        cost = float(self._ahead.pop()[1:]) if costed else 0.0
        if self._ahead[-1]:
            self._fail("the end of the rule")
        return Rule(category, pattern, meaning, cost, self._path, self._line)

    def _take(self, token: str) -> bool:
        return self._ahead[-1] == token and bool(self._ahead.pop())

    def _fail(self, expected: str) -> NoReturn:
        found = f"'{self._ahead[-1]}'" if self._ahead[-1] else "the end of the rule"
        raise BadFile(self._path, f"expected {expected}, but found {found}", self._line)

    def _choice(self, depth: int) -> Pattern:
        options = [self._series(depth)]
        while self._take("|"):
            options.append(self._series(depth))
        if words := [option.words for option in options if isinstance(option, Words)]:
            others = [option for option in options if not isinstance(option, Words)]
            options = [Words(frozenset().union(*words)), *others]
        return options[0] if len(options) == 1 else Choice(tuple(options))

    def _series(self, depth: int) -> Pattern:
        parts = [self._part(depth)]
        while self._ahead[-1][:1] not in "|)]=~":
            parts.append(self._part(depth))
        return parts[0] if len(parts) == 1 else Series(tuple(parts))

    def _part(self, depth: int) -> Pattern:
        token = self._ahead[-1]
        part: Pattern
        if token in ("(", "[") and depth < MAX_BRACKETS:
            self._ahead.pop()
            part = self._choice(depth + 1)
            closing = ")" if token == "(" else "]"
            if not self._take(closing):
                self._fail(f"'{closing}'")
            part = part if token == "(" else Repeat(part, optional=True, many=False)
        elif self._take(".."):
            return Repeat(Symbol("<gap>", "<gap>"), optional=True, many=False)
        elif token[:1].isupper() or (token[1:].endswith(">") and token[0] == "<"):
            part = Symbol(token.rstrip("0123456789"), self._ahead.pop())
        elif token[:1].isalnum() or token[:1] == "'":
            word = self._ahead.pop()
            part = Words(frozenset({word[1:-1] if word == "'='" else word}))
        else:
            self._fail("a word, a category or a bracket")
        if self._ahead[-1] in ("*", "+"):
            return Repeat(part, optional=self._ahead.pop() == "*", many=True)
        return part

    def _meaning(self, depth: int) -> Meaning:
        star = "*" if depth and self._take("*") else ""
        if not re.fullmatch(r"-?\w+|<\w+>", self._ahead[-1]) or depth > MAX_BRACKETS:
            self._fail("a meaning")
        name = star + self._ahead.pop()
        if not self._take("("):
            label = name.removeprefix("*")
            return Meaning(name, label=label if label[0] == "<" or label[0].isupper() else None)
        args: list[Meaning] = []
        while not self._take(")"):
            if args and not self._take(","):
                self._fail("',' or ')'")
            args.append(self._meaning(depth + 1))
        return Meaning(name, tuple(args))
