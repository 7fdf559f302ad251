"""Statements about the scene, as the fluents and statics of the rules."""

from collections import Counter
from collections.abc import Callable
from typing import TypeVar

from ...world.logic import Term, relation
from ...world.requests import Claim, Declined, When
from ...world.scene import TABLE
from ..grammar.tree import Node, Said
from .context import Context, Meanings, Trouble, unknown_word
from .objects import stacks
from .objects.descriptions import defined_by_rules, everything_in
from .objects.matching import has_color, is_called, property_name
from .objects.referents import choose, one

Result = TypeVar("Result")
states: Meanings[Claim] = Meanings()


def when_of(tree: Node | str | None) -> When:
    if not isinstance(tree, Node):
        return "start" if tree in ("start", "earlier") else "end" if tree == "end" else None
    shift = {"step": 0, "step_after": 1, "nth_step": -1}[tree.name]
    return max(0, int(tree.args[0]) + shift)


def in_the_past(
    context: Context,
    when: When,
    read: Callable[[], Result],
    happened: Callable[[Result], bool] = lambda _: True,
) -> Result:
    """Reads descriptions as things stood then, or else as they stand now.

    The robot tells look-alikes apart by where they are now, so for those the present comes first,
    unless that reading asks about something that never `happened`.
    """
    present, earlier = context.scene, context.situation.earlier
    step = when if isinstance(when, int) else -1 if when == "end" else 0
    if step < len(earlier) and earlier and earlier[step].things.keys() == present.things.keys():
        if (now := _of_look_alikes(context, read)) is not None and happened(now):
            return read()
        context.scene = earlier[step]
        mentioned, cost = list(context.mentioned), context.cost
        try:
            return read()
        except Trouble as trouble:
            if trouble.is_question:
                raise
            context.mentioned, context.cost = mentioned, cost
        finally:
            context.scene = present
    return read()


def _of_look_alikes(context: Context, read: Callable[[], Result]) -> Result | None:
    """The present reading if it names an object that has namesakes. It leaves no trace."""
    names = Counter(thing.name for thing in context.scene.things.values())
    mentioned, taken_as, cost = list(context.mentioned), list(context.taken_as), context.cost
    try:
        result = read()
        named = (context.scene.things[id].name for id in context.mentioned[len(mentioned) :])
        return result if any(names[name] > 1 for name in named) else None
    except Trouble:
        return None
    finally:
        context.mentioned, context.taken_as, context.cost = mentioned, taken_as, cost


def claims_of(context: Context, things: Node, state: Node) -> tuple[Claim, ...]:
    found = choose(context, things, "mention")
    ids = everything_in(context, found)
    if found.tower and state.name not in ("fluent", "no", "color", "has_property"):
        ids = found.ids if state.name == "clear" else ids[:1]
    context.movers = ids
    claims = tuple(claim_of(context, id, state) for id in ids)
    if found.tower and not claims[0].true:
        # One unsteady object makes a tower unsteady, and the top is above every cause.
        return claims[-1:]
    return claims


def claim_of(context: Context, thing: str, state: Node) -> Claim:
    if state.name not in states:
        raise Trouble(Declined("out_of_scope"))
    return states.of(context, state, thing)


@states
def _no(context: Context, thing: str, state: Node) -> Claim:
    claim = claim_of(context, thing, state)
    return Claim(claim.fluent, not claim.true)


@states
def _related(context: Context, thing: str, name: str, other: Node) -> Claim:
    found = choose(context, other, "reference")
    if found.tower and name in ("on", "in", "above"):
        column = stacks.column(context.scene, found.ids[0])
        return Claim(relation("above", thing, column[0]))
    return Claim(
        relation(name, thing, found.ids[0] if found.tower else one(context, other, "reference"))
    )


@states
def _on_table(context: Context, thing: str) -> Claim:
    return Claim(relation("on", thing, TABLE))


@states
def _held(context: Context, thing: str) -> Claim:
    return Claim(Term("in_hand", ("robot", thing)))


@states
def _clear(context: Context, thing: str) -> Claim:
    return Claim(Term("clear", (thing,)))


@states
def _fluent(context: Context, thing: str, name: str, truth: str) -> Claim:
    return Claim(Term(name, (thing,)), truth == "yes")


@states
def _color(context: Context, thing: str, word: str) -> Claim:
    color = context.scene.things[thing].color
    if not color or not has_color(context, thing, word, False):
        color = context.vocabulary.lexicon.family(word)
    return Claim(Term("has_color", (thing, color)))


@states
def _size(context: Context, thing: str, size: str) -> Claim:
    return Claim(Term("has_size", (thing, size)))


@states
def _surface(context: Context, thing: str, surface: str) -> Claim:
    return Claim(Term("has_surface", (thing, surface)))


@states
def _shaped(context: Context, thing: str, *shapes: str) -> Claim:
    shape = context.scene.things[thing].shape
    return Claim(Term("has_shape", (thing, shape if shape in shapes else shapes[0])))


@states
def _is_a(context: Context, thing: str, noun: Node) -> Claim:
    word = noun.args[0]
    if is_called(context, thing, word, True):
        return _shaped(context, thing, context.scene.things[thing].shape)
    return _shaped(context, thing, *context.vocabulary.lexicon.kinds.get(word, [word]))


@states
def _has_property(context: Context, thing: str, word: str | Said) -> Claim:
    return Claim(Term("has_property", (thing, property_name(context, word))))


@states
def _own_word(context: Context, thing: str, word: Said) -> Claim:
    defined_by_rules(context, word.text)
    return _has_property(context, thing, word)


@states
def _new(context: Context, thing: str, word: str) -> Claim:
    if not context.learning:
        raise unknown_word(word)
    return _has_property(context, thing, word)
