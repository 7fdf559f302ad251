"""What a literal is about, so that rules can be matched without grounding them."""

from collections.abc import Iterable

from ..world.logic import Term

# A predicate, then as much of its fluent and relation as is written out:
# ("-holds/2", "relation", "on").
Topic = tuple[str, ...]

ON: Topic = ("holds/2", "relation", "on")
IN_HAND: Topic = ("holds/2", "in_hand")
HEIGHT: Topic = ("holds/2", "tower_height")
STABLE: Topic = ("holds/2", "stable")
OCCLUDED: Topic = ("holds/2", "occluded")


def topic(literal: Term) -> Topic:
    predicate = f"{'-' * literal.negated}{literal.name}/{len(literal.args)}"
    inner = literal.args[0] if literal.name in ("holds", "occurs") and literal.args else None
    if isinstance(inner, str):
        return predicate, inner
    if not isinstance(inner, Term):
        return (predicate,)
    if inner.name == "relation" and inner.args and isinstance(inner.args[0], str):
        return predicate, inner.name, inner.args[0]
    return predicate, inner.name


def relation_topic(name: str) -> Topic:
    return "holds/2", "relation", name


def opposite(about: Topic) -> Topic:
    predicate, *rest = about
    return predicate[1:] if predicate.startswith("-") else f"-{predicate}", *rest


def overlaps(about: Topic, others: Iterable[Topic]) -> bool:
    """Whether one literal could be about both."""
    return any(about[: len(other)] == other[: len(about)] for other in others)
