"""The arguments of the typed lines that begin with a slash."""

import re
import shlex

from ...world.errors import BadInput
from ...world.goals import Beside, Condition, Goal, Is, Rests
from ...world.scene import HAND, TABLE, Scene
from ...world.suggest import find_name, hint

_NAME = r"""\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,()"](?:[^,()"]*[^\s,()"])?))\s*"""
_CONDITION = re.compile(rf"\s*(\w+)\s*\({_NAME}(?:,{_NAME})?\)\s*(?:[,;.]|$)?")
_STATES = ("clear", "uncovered", "stable")
_SIDES = ("left", "right", "front", "behind", "next_to")
_ARITY = {"on": 2, "in_hand": 1, "untouched": 1} | dict.fromkeys(_STATES, 1)
_ARITY |= dict.fromkeys(_SIDES, 2)


def parse_goal(text: str, scene: Scene) -> Goal:
    """`on(a,b), in_hand(c)`. An id with brackets, commas or quotes goes in double quotes."""
    conditions: list[Condition] = []
    untouched: set[str] = set()
    position, text = 0, text.strip()
    while position < len(text) or not (conditions or untouched):
        if not (found := _CONDITION.match(text, position)):
            trouble = text[position:].strip()[:30]
            raise BadInput(f"expected a condition such as on(a,b) at '{trouble}'")
        position = found.end()
        word = found[1].lower()
        typed = [
            bare or re.sub(r"\\(.)", r"\1", quoted)
            for quoted, bare in (found.group(2, 3), found.group(4, 5))
            if quoted or bare
        ]
        if word not in _ARITY:
            raise BadInput(f"'{found[1]}' is not a kind of goal; {hint(word, _ARITY)}")
        if len(typed) != _ARITY[word]:
            raise BadInput(f"'{word}' takes {'two ids' if _ARITY[word] == 2 else 'one id'}")
        thing = _object(typed[0], scene)
        if word == "untouched":
            untouched.add(thing)
        else:
            conditions.append(_condition(word, thing, typed[-1], scene))
    return Goal(tuple(dict.fromkeys(conditions)), frozenset(untouched))


def parse_move(text: str, scene: Scene) -> tuple[str, str]:
    """A person's move, checked only for what no hand could do."""
    try:
        typed_thing, typed_support = shlex.split(text)
    except ValueError as error:
        raise BadInput("say /move ID SUPPORT, where the support is an id or 'table'") from error
    thing, support = _object(typed_thing, scene), _support(typed_support, scene)
    if thing == support:
        raise BadInput("an object cannot go on itself")
    return thing, support


def _condition(word: str, thing: str, other: str, scene: Scene) -> Condition:
    match word:
        case "on":
            return Rests(thing, _support(other, scene))
        case "clear" | "uncovered" | "stable":
            return Is(thing, word)
        case "left" | "right" | "front" | "behind" | "next_to":
            return Beside(thing, word, _object(other, scene))
    return Rests(thing, HAND)


def _object(typed: str, scene: Scene) -> str:
    if found := find_name(typed, scene.things):
        return found
    raise BadInput(f"there is no object '{typed}'; {hint(typed, scene.things)}")


def _support(typed: str, scene: Scene) -> str:
    return TABLE if typed.lower() == TABLE else _object(typed, scene)
