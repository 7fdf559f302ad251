"""Messages in English.

A slot's value is worded by its type, and a format after a colon picks the form:

| Slot | Forms |
|---|---|
| Ref, str | none: "the red block"; `a`: "a red block" |
| Action | none: "pick up ..."; `past`; `ing` |
| Condition, Goal | none: "put ... on ..."; `past`; `ing`; `state`: "... is on ..." |
| Term, Not | none: present tense; `past`; `would`; `bare` |
| int | none: "three"; `digits`; `ordinal`, where 0 is "first" |
| tuple | `and` (the default), `or`, `then` or `sentences`, then a comma and the items' form |

A template may be a table with `one` and `other`; the slot `count` chooses between them.
"""

from collections.abc import Iterable
from string import Formatter
from typing import Any

from ..world.actions import Action
from ..world.answers import Message, Ref, Slot
from ..world.goals import Goal
from ..world.logic import Axiom, Not, Term
from ..world.scene import Scene
from .catalog import join, number_word, templates, with_article
from .logic import describe_axiom, describe_literal
from .naming import Naming
from .phrases import action_message, condition_message, goal_message


class Wording(Formatter):
    """Words messages about one scene."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.name = Naming(scene)

    def say(self, message: Message) -> str:
        """A whole sentence, or several."""
        return _capitalized(self.phrase(message))

    def say_all(self, messages: Iterable[Message]) -> str:
        return " ".join(map(self.say, messages))

    def phrase(self, slot: Slot, form: str = "") -> str:
        match slot:
            case str():
                return with_article(slot) if form == "a" else slot
            case int():
                if form == "digits":
                    return str(slot)
                return number_word(slot, "ordinals" if form == "ordinal" else "cardinals")
            case Message(key, slots):
                if key not in templates():
                    key += ".one" if slots["count"] == 1 else ".other"
                return self.vformat(templates()[key], (), slots)
            case Ref(thing):
                return self.name.indefinite(thing) if form == "a" else self.name(thing)
            case tuple():
                return self._list(slot, form)
            case Term() | Not():
                return describe_literal(slot, self.name, form)
            case Axiom():
                return describe_axiom(slot, self.name, form)
            case Action():
                return self.phrase(action_message(slot, form or "base"))
            case Goal():
                return self.phrase(goal_message(slot, form or "base", self._scene))
        return self.phrase(condition_message(slot, form or "base", self._scene))

    def format_field(self, value: Any, format_spec: str) -> str:
        return self.phrase(value, format_spec)

    def _list(self, items: tuple[Slot, ...], form: str) -> str:
        joiner, _, item_form = form.partition(",")
        if joiner not in ("and", "or", "then", "sentences"):
            joiner, item_form = "and", form
        parts = [self.phrase(item, item_form) for item in items]
        if joiner == "sentences":
            return " ".join(map(_capitalized, parts))
        return ", then ".join(parts) if joiner == "then" else join(parts, joiner)


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
