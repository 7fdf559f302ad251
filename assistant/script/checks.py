"""The checks that a script can make on a turn. Making one raises ValueError for a bad value."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, get_args

from ...world.answers import Kind, Status
from ...world.scene import HAND
from ..events import Turn
from .notation import Item, quote, read_items, squeeze, tokens, unquote, write_actions, write_list

_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


@dataclass(frozen=True)
class Outcome:
    """A turn, and what every object really rested on before and after it."""

    turn: Turn
    before: Mapping[str, str]
    after: Mapping[str, str]


class Check(ABC):
    # A check that states an intention, not a recording, is never rewritten by `--update`.
    updatable: ClassVar[bool] = True

    def __init__(self, value: str) -> None:
        self.value = value

    @abstractmethod
    def found(self, outcome: Outcome) -> str:
        """What happened, written as this check's value."""

    def passes(self, outcome: Outcome) -> bool:
        return self.value == self.found(outcome)


class Reply(Check):
    def __init__(self, value: str) -> None:
        super().__init__(squeeze(value))

    def found(self, outcome: Outcome) -> str:
        return squeeze(outcome.turn.reply)


def _folded(text: str) -> str:
    """Without letter case, or the curly quotes and one-character dots that editors put in."""
    return unicodedata.normalize("NFKC", text).translate(_STRAIGHT_QUOTES).casefold()


class Says(Reply):
    updatable = False

    def __init__(self, value: str) -> None:
        super().__init__(value)
        self._parts = [squeeze(part) for part in _folded(value).split("...") if part.strip()]
        if not self._parts:
            raise ValueError("there are no words to look for")

    def passes(self, outcome: Outcome) -> bool:
        rest = _folded(self.found(outcome))
        for part in self._parts:
            _, present, rest = rest.partition(part)
            if not present:
                return False
        return True


class NeverSays(Says):
    def passes(self, outcome: Outcome) -> bool:
        return not super().passes(outcome)


class Heard(Check):
    def found(self, outcome: Outcome) -> str:
        return squeeze(outcome.turn.heard)

    def passes(self, outcome: Outcome) -> bool:
        expected, heard = (text.casefold() for text in (self.value, outcome.turn.heard))
        return re.findall(r"\w+", expected) == re.findall(r"\w+", heard)


class _Choice(Check):
    choices: ClassVar[tuple[str, ...]]

    def __init__(self, value: str) -> None:
        super().__init__(value.casefold().replace(" ", "_"))
        if self.value not in self.choices:
            raise ValueError(f"'{value}' is not one of {', '.join(self.choices)}")


class KindIs(_Choice):
    choices = get_args(Kind)

    def found(self, outcome: Outcome) -> str:
        return outcome.turn.kind


class StatusIs(_Choice):
    choices = get_args(Status)

    def found(self, outcome: Outcome) -> str:
        return outcome.turn.status


class Actions(Check):
    def __init__(self, value: str) -> None:
        actions = [(verb.casefold(), *map(unquote, ids)) for verb, *ids in read_items(value)]
        for action in actions:
            if (action[0], len(action)) not in (("pickup", 2), ("putdown", 3)):
                raise ValueError(f"'{' '.join(action)}' is not 'pickup ID' or 'putdown ID SUPPORT'")
        super().__init__(write_actions(actions))

    def found(self, outcome: Outcome) -> str:
        return write_actions(outcome.turn.actions)


class Literals(Check):
    def __init__(self, value: str) -> None:
        super().__init__(value)
        self._patterns = read_items(value)

    def found(self, outcome: Outcome) -> str:
        return write_list(outcome.turn.literals)

    def passes(self, outcome: Outcome) -> bool:
        cited = [tokens(literal) for literal in outcome.turn.literals]
        if not self._patterns:
            return not cited
        return all(any(_fits(pattern, each) for each in cited) for pattern in self._patterns)


def _fits(pattern: Item, literal: Item) -> bool:
    return len(pattern) == len(literal) and all(
        wanted in ("_", token) for wanted, token in zip(pattern, literal, strict=True)
    )


class Highlight(Check):
    def __init__(self, value: str) -> None:
        super().__init__(value)
        self._ids = {unquote(token) for item in read_items(value) for token in item}

    def found(self, outcome: Outcome) -> str:
        return write_list(map(quote, outcome.turn.highlight))

    def passes(self, outcome: Outcome) -> bool:
        lit = set(outcome.turn.highlight)
        return self._ids <= lit if self._ids else not lit


def write_place(thing: str, support: str) -> str:
    return f"{quote(thing)} in hand" if support == HAND else f"{quote(thing)} on {quote(support)}"


class World(Check):
    def __init__(self, value: str) -> None:
        super().__init__(value)
        self._facts = [self._read_fact(item) for item in read_items(value)]
        if not self._facts:
            raise ValueError("it names no object")

    @staticmethod
    def _read_fact(item: Item) -> tuple[str, str | None]:
        """An object and its support, or None for "clear"."""
        match [token.casefold() for token in item[1:]]:
            case ["on", _]:
                return unquote(item[0]), unquote(item[2])
            case ["in", "hand"]:
                return unquote(item[0]), HAND
            case ["clear"]:
                return unquote(item[0]), None
        raise ValueError(f"'{' '.join(item)}' is not 'ID on SUPPORT', 'ID in hand' or 'ID clear'")

    def _views(self, outcome: Outcome) -> tuple[Mapping[str, str], ...]:
        return (outcome.after,)

    def _holds(self, supports: Mapping[str, str]) -> bool:
        covered = set(supports.values())
        return all(
            thing in supports and (supports[thing] == support if support else thing not in covered)
            for thing, support in self._facts
        )

    def _describe(self, supports: Mapping[str, str]) -> str:
        loads = {support: thing for thing, support in supports.items()}
        facts = []
        for thing, support in self._facts:
            if thing not in supports:
                facts.append(f"no object has the id {quote(thing)}")
            elif support is not None:
                facts.append(write_place(thing, supports[thing]))
            elif thing in loads:
                facts.append(write_place(loads[thing], thing))
            else:
                facts.append(f"{quote(thing)} clear")
        return write_list(facts)

    def passes(self, outcome: Outcome) -> bool:
        return all(map(self._holds, self._views(outcome)))

    def found(self, outcome: Outcome) -> str:
        views = dict.fromkeys(map(self._describe, self._views(outcome)))
        return "; but the robot believes ".join(views)


class Believed(World):
    def _views(self, outcome: Outcome) -> tuple[Mapping[str, str], ...]:
        return (outcome.turn.believed,)


class State(World):
    def _views(self, outcome: Outcome) -> tuple[Mapping[str, str], ...]:
        return outcome.after, outcome.turn.believed


class NothingMoved(Check):
    updatable = False

    def __init__(self, value: str) -> None:
        if value:
            raise ValueError("nothing may follow these words")
        super().__init__("nothing moved")

    def found(self, outcome: Outcome) -> str:
        if outcome.turn.actions:
            return write_actions(outcome.turn.actions)
        moved = [place for place in outcome.after.items() if place not in outcome.before.items()]
        return write_list(write_place(*place) for place in moved) if moved else self.value


CHECKS: dict[str, type[Check]] = {
    "robot": Reply,
    "says": Says,
    "never says": NeverSays,
    "heard": Heard,
    "kind": KindIs,
    "status": StatusIs,
    "actions": Actions,
    "literals": Literals,
    "highlight": Highlight,
    "state": State,
    "world": World,
    "believed": Believed,
    "nothing moved": NothingMoved,
}
