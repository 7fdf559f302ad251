"""Facts as parts of a sentence, with what they share said once."""

from collections.abc import Sequence
from typing import Literal

from .....templates.logic_literals import statement_of
from .....world.answers import Message, Slot, message
from .....world.logic import ANY, Argument, Not, Term

Tense = Literal["present", "past", "would"]
Fact = Term | Not

MOST_FACTS_SAID = 8
# For each kind of fact that can speak of several things at once, the argument that names them.
_REFERENCES = {"relation": 2}
_SUBJECTS = {"relation": 1} | dict.fromkeys(
    ("stable", "occluded", "clear", "has_size", "has_color", "has_property", "has_surface"), 0
)


def tensed(what: Slot, tense: Tense) -> Message:
    return message(f"tense.{tense}", what=what)


def at_step(what: Message, step: int) -> Message:
    return message("tense.at_step", what=what, step=step)


def is_lasting(fact: Fact) -> bool:
    """Whether it is a static, and so the same at every step."""
    return statement_of(fact).step is None


def things_in(literal: Term) -> list[str]:
    """The constants that can be objects, the subject first. An attribute's value is none."""
    said = statement_of(literal)
    arguments = said.arguments[: 1 if said.core.name.startswith("has_") else None]
    return [each for each in arguments if isinstance(each, str)]


def facts_phrase(facts: Sequence[Fact], tense: Tense) -> Message:
    """ "The mug is small and was below the pig and the ball", cut short where there are many."""
    said = merged(facts[:MOST_FACTS_SAID])
    clauses = [tensed(each, tense) for each in said]
    # In a longer list, or after a list of references, a bare predicate is hard to place.
    is_simple_pair = len(said) == 2 and not _lists_references(said[0])
    if is_simple_pair and _subject(said[0]) == _subject(said[1]) is not None:
        clauses[1] = message(f"tense.predicate.{tense}", what=said[1])
    return message("fact.list", facts=(*clauses, *unsaid(facts)))


def unsaid(facts: Sequence[Fact]) -> list[Message]:
    count = len(facts) - MOST_FACTS_SAID
    return [message("fact.more", count=count)] * (count > 0)


def merged(facts: Sequence[Fact]) -> list[Fact]:
    """Facts that differ only in their reference, or else only in their subject, become one."""
    return _merged_at(_merged_at(facts, _REFERENCES), _SUBJECTS)


def _merged_at(facts: Sequence[Fact], places: dict[str, int]) -> list[Fact]:
    groups: dict[Fact, list[Argument]] = {}
    for fact in facts:
        core = statement_of(fact).core
        place = places.get(core.name, len(core.args))
        can_merge = isinstance(fact, Term) and not (fact.negated and places is _REFERENCES)
        if can_merge and place < len(core.args) and not _lists_references(fact):
            groups.setdefault(_with(fact, place, ANY), []).append(core.args[place])
        else:
            groups[fact] = []
    return [
        _with(fact, places[statement_of(fact).core.name], _together(values)) if values else fact
        for fact, values in groups.items()
    ]


def _together(values: list[Argument]) -> Argument:
    return Term("", tuple(values)) if values[1:] else values[0]


def _with(fact: Fact, place: int, value: Argument) -> Term:
    assert isinstance(fact, Term)
    if fact.name == "holds" and isinstance(fluent := fact.args[0], Term):
        return Term("holds", (_with(fluent, place, value), *fact.args[1:]), fact.negated)
    return Term(fact.name, (*fact.args[:place], value, *fact.args[place + 1 :]), fact.negated)


def _subject(fact: Fact) -> str | None:
    said = statement_of(fact)
    subject = None if said.is_action else next(iter(said.arguments), None)
    return subject if isinstance(subject, str) else None


def _lists_references(fact: Fact) -> bool:
    return any(isinstance(each, Term) for each in statement_of(fact).arguments[1:])
