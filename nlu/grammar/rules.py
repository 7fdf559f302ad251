"""The grammar as a whole: its rules checked, and indexed by the words that can begin them."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...world.suggest import hint
from .notation import (
    Choice,
    Meaning,
    Pattern,
    Repeat,
    Rule,
    Series,
    Symbol,
    Words,
    read_rules,
    symbols,
)

TERMINALS = frozenset(
    f"<{name}>"
    for name in "noun name color label property number ordinal new title any gap".split()  # noqa: SIM905
)


class Grammar:
    def __init__(self, bundled: Iterable[Path], added: Iterable[Path] = ()) -> None:
        known = [rule for path in bundled for rule in read_rules(path)]
        extra = [rule for path in added for rule in read_rules(path)]
        self._rules: dict[str, list[Rule]] = {}
        for rule in (*known, *extra):
            self._rules.setdefault(rule.category, []).append(rule)
        for rule in (*known, *extra):
            self._check_names(rule)
        if extra:
            _check_meanings(extra, known)
        self.starts: dict[str, frozenset[str]] = {name: frozenset({name}) for name in TERMINALS}
        self.indexed: dict[str, list[tuple[frozenset[str], Rule]]] = {}
        for category in self._rules:
            self._index(category, ())
        used = (word for rule in (*known, *extra) for word in _words(rule.pattern))
        self.words = frozenset(word.removesuffix("!") for word in used)

    def _check_names(self, rule: Rule) -> None:
        labels = set()
        for symbol in symbols(rule.pattern):
            labels.add(symbol.label)
            if symbol.name not in self._rules and symbol.name not in TERMINALS:
                advice = hint(symbol.name, [*self._rules, *TERMINALS])
                raise rule.fault(f"there is no category '{symbol.name}': {advice}")
        for part in _parts(rule.meaning):
            if part.label and part.label not in labels:
                raise rule.fault(f"the meaning uses '{part.label}', which the pattern lacks")

    def _index(self, category: str, entered: tuple[Rule, ...]) -> frozenset[str]:
        if category in self.starts:
            return self.starts[category]
        if any(rule.category == category for rule in entered):
            # Bundled rules never loop, so the blame goes to one that was added.
            added = (rule for rule in entered if rule.path != self._rules[rule.category][0].path)
            raise next(added, entered[-1]).fault(f"'{category}' can begin with itself")
        indexed = []
        for rule in self._rules[category]:
            words, empty = self._first(rule.pattern, (*entered, rule))
            if empty:
                raise rule.fault("a rule needs at least one part that is not optional")
            indexed.append((words, rule))
        self.indexed[category] = indexed
        self.starts[category] = frozenset().union(*(words for words, _ in indexed))
        return self.starts[category]

    def _first(self, pattern: Pattern, entered: tuple[Rule, ...]) -> tuple[frozenset[str], bool]:
        """The words that can begin a pattern, and whether it can match nothing."""
        match pattern:
            case Words(words):
                return words, False
            case Symbol(name):
                return self._index(name, entered), False
            case Repeat(part, optional):
                words, empty = self._first(part, entered)
                return words, empty or optional
            case Choice(options):
                firsts = [self._first(option, entered) for option in options]
                return frozenset().union(*(w for w, _ in firsts)), any(e for _, e in firsts)
            case Series(parts):
                words = frozenset()
                for part in parts:
                    more, empty = self._first(part, entered)
                    words |= more
                    if not empty:
                        return words, False
                return words, True


def _words(pattern: Pattern) -> Iterator[str]:
    match pattern:
        case Words(words):
            yield from words
        case Series(parts) | Choice(parts):
            for part in parts:
                yield from _words(part)
        case Repeat(part):
            yield from _words(part)


def _parts(meaning: Meaning | None) -> Iterator[Meaning]:
    if meaning:
        yield meaning
        for argument in meaning.args or ():
            yield from _parts(argument)


def _shape(meaning: Meaning) -> str:
    if meaning.args is not None:
        return f"{meaning.name}(...)"
    return meaning.name.rstrip("0123456789") if meaning.label else meaning.name


def _uses(rule: Rule, meaningful: set[str]) -> Iterator[tuple[str, str]]:
    """Each place that a rule fills, and what it fills it with."""
    whole = f"the meaning of a {rule.category} rule"
    if rule.meaning:
        yield whole, _shape(rule.meaning)
    else:
        passed = {symbol.name for symbol in symbols(rule.pattern)} & meaningful
        yield from ((whole, name) for name in sorted(passed) or ["nothing"])
    for part in _parts(rule.meaning):
        if part.args is not None:
            yield f"the number of parts of {part.name}(...)", str(len(part.args))
            for place, argument in enumerate(part.args, 1):
                yield f"part {place} of {part.name}(...)", _shape(argument)


def _check_meanings(added: Sequence[Rule], known: Sequence[Rule]) -> None:
    """An added rule may fill a place only as some bundled rule does, so its meaning can be read."""
    meaningful = {*TERMINALS, *(rule.category for rule in known if rule.meaning)}
    while passing := {
        rule.category
        for rule in known
        if rule.category not in meaningful
        and any(symbol.name in meaningful for symbol in symbols(rule.pattern))
    }:
        meaningful |= passing
    allowed: dict[str, set[str]] = {}
    for rule in known:
        for place, filler in _uses(rule, meaningful):
            allowed.setdefault(place, set()).add(filler)
    categories = {rule.category for rule in known}
    used = {symbol.name for rule in added for symbol in symbols(rule.pattern)}
    for rule in added:
        if rule.category not in categories | used:
            raise rule.fault(f"nothing uses '{rule.category}': {hint(rule.category, categories)}")
        for place, filler in _uses(rule, meaningful):
            valid = sorted(allowed.get(place, {"nothing"}))
            if filler not in valid:
                raise rule.fault(f"{place} cannot be {filler}: {hint(filler, valid)}")
