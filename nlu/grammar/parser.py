"""A top-down chart parser that finds every reading of a sentence, within a budget."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeAlias

from .notation import Choice, Meaning, Pattern, Repeat, Series, Symbol, Words
from .rules import Grammar
from .tree import Node, Said

MAX_DEPTH = 80  # categories within categories: about fourteen nested descriptions
MAX_STEPS = 120_000
ORDINARY = 400  # characters
FEW_EDGES = 24
BEAM = 2.0  # among many readings of the same words, those this much costlier are dropped

Edge: TypeAlias = tuple[int, Any, float]  # where a match ends, what it means, what it costs
_Captures: TypeAlias = tuple[tuple[str, Any], ...]
_State: TypeAlias = tuple[int, _Captures, float]


class TooComplex(Exception):
    """The sentence nests too deeply, or has too many readings."""


class Sentence(Protocol):
    @property
    def keys(self) -> Sequence[frozenset[str]]:
        """For each position and the end: the words and terminals that can match there."""

    def edges(self, terminal: str, start: int) -> Sequence[Edge]: ...

    def said(self, start: int, end: int) -> Said: ...


class Budget:
    """The work left for one turn, shared by all attempts to read it."""

    def __init__(self, characters: int) -> None:
        # A step takes longer in a long sentence, since each match carries more with it.
        self.steps = MAX_STEPS * ORDINARY // max(characters, ORDINARY)

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise TooComplex


def _likely(edges: list[Edge]) -> list[Edge]:
    cheapest: dict[int, float] = {}
    for end, _, cost in edges:
        cheapest[end] = min(cost, cheapest.get(end, cost))
    return [edge for edge in edges if edge[2] <= cheapest[edge[0]] + BEAM]


class Chart:
    def __init__(self, grammar: Grammar, sentence: Sentence, budget: Budget) -> None:
        self._grammar, self._sentence, self._budget = grammar, sentence, budget
        self._keys = sentence.keys
        self._found: dict[tuple[str, int], Sequence[Edge]] = {}
        self._nodes: dict[tuple[str, tuple[Any, ...]], Node] = {}
        self._depth = 0
        self.reached = 0  # the first position that no rule got past
        self._matchers: dict[type, Callable[[Any, list[_State]], list[_State]]] = {
            Words: self._words,
            Symbol: self._symbol,
            Series: self._series,
            Choice: self._choice,
            Repeat: self._repeat,
        }

    def parses(self, category: str) -> list[tuple[Node, float]]:
        """The meanings of the whole sentence as a `category`, cheapest first."""
        length = len(self._keys) - 1
        whole = [(tree, cost) for end, tree, cost in self._edges(category, 0) if end == length]
        return sorted(whole, key=lambda parse: parse[1])

    def longest(self, category: str, start: int) -> int:
        """Where the longest `category` that begins here ends, or `start` if there is none."""
        return max((end for end, _, _ in self._edges(category, start)), default=start)

    def _edges(self, category: str, start: int) -> Sequence[Edge]:
        if (edges := self._found.get((category, start))) is None:
            terminal = category[0] == "<"
            edges = (self._sentence.edges if terminal else self._expand)(category, start)
            if terminal and category not in ("<any>", "<title>", "<gap>"):
                self.reached = max([self.reached, *(end for end, _, _ in edges)])
            self._found[category, start] = edges
        return edges

    def _expand(self, category: str, start: int) -> list[Edge]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TooComplex
        here = self._keys[start]
        best: dict[tuple[int, Any], float] = {}
        for first, rule in self._grammar.indexed[category]:
            if first.isdisjoint(here):
                continue
            for end, captures, cost in self._match(rule.pattern, [(start, (), rule.cost)]):
                if rule.meaning:
                    value = self._build(rule.meaning, captures, start, end)
                else:
                    value = captures[0][1] if captures else None
                if cost < best.get((end, value), cost + 1):
                    best[end, value] = cost
        self._depth -= 1
        self._budget.spend(1 + len(best))
        edges = [(end, value, cost) for (end, value), cost in best.items()]
        return _likely(edges) if len(edges) > FEW_EDGES else edges

    def _match(self, pattern: Pattern, states: list[_State]) -> list[_State]:
        return self._matchers[type(pattern)](pattern, states)

    def _words(self, pattern: Words, states: list[_State]) -> list[_State]:
        matched = []
        for at, captures, cost in states:
            if not pattern.words.isdisjoint(self._keys[at]):
                matched.append((at + 1, captures, cost))
                self.reached = max(self.reached, at + 1)
        return matched

    def _symbol(self, symbol: Symbol, states: list[_State]) -> list[_State]:
        first = self._grammar.starts[symbol.name]
        matched = []
        for at, captures, cost in states:
            if not first.isdisjoint(self._keys[at]):
                edges = self._edges(symbol.name, at)
                self._budget.spend(len(edges))
                for end, value, more in edges:
                    kept = captures if value is None else (*captures, (symbol.label, value))
                    matched.append((end, kept, cost + more))
        return matched

    def _series(self, series: Series, states: list[_State]) -> list[_State]:
        matchers = self._matchers
        for part in series.parts:
            if not (states := matchers[type(part)](part, states)):
                break
        return states

    def _choice(self, choice: Choice, states: list[_State]) -> list[_State]:
        matchers = self._matchers
        matched = []
        for option in choice.options:
            matched += matchers[type(option)](option, states)
        return matched

    def _repeat(self, repeat: Repeat, states: list[_State]) -> list[_State]:
        if not repeat.many:
            return states + self._match(repeat.part, states)
        best = {(at, captures): cost for at, captures, cost in states if repeat.optional}
        while states:
            longer, states = self._match(repeat.part, states), []
            for at, captures, cost in longer:
                if cost < best.get((at, captures), cost + 1) - 1e-6:
                    best[at, captures] = cost
                    states.append((at, captures, cost))
        return [(at, captures, cost) for (at, captures), cost in best.items()]

    def _build(self, meaning: Meaning, captures: _Captures, start: int, end: int) -> Any:
        name = meaning.name
        if meaning.args is None:
            if meaning.label:
                for label, value in captures:
                    if label == name:
                        return value
                return None
            if name == "words":
                return self._sentence.said(start, end)
            return None if name == "none" else int(name) if name[-1].isdigit() else name
        args: list[Any] = []
        for argument in meaning.args:
            if argument.name[0] == "*":
                args += [value for label, value in captures if label == argument.label]
            else:
                args.append(self._build(argument, captures, start, end))
        if name == "either":
            return next((value for value in args if value is not None), None)
        if name == "all_of":
            groups = (part.args if part.name == name else (part,) for part in args if part)
            if not (args := [member for group in groups for member in group]):
                return None
        key = (name, tuple(args))
        return self._nodes.get(key) or self._nodes.setdefault(key, Node(*key))
