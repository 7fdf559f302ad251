"""What one verb and its objects ask for."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from ...world.goals import Condition, Is, Rests
from ...world.logic import relation
from ...world.requests import AskWhere, AskWhich, Claim, Declined, Whether
from ...world.scene import HAND, TABLE
from ..grammar.tree import Node
from .context import Context, Meanings, Trouble
from .objects import stacks
from .objects.descriptions import Found, everything_in, find, said_of
from .objects.referents import choose, from_source, one, settle, several
from .places import conditions_for, put_at

ALREADY_SO = 2.0  # people seldom ask for what they can see is done


@dataclass(frozen=True, slots=True)
class Deed:
    verb: Literal["pickup", "putdown", "move", "arrange"]
    things: tuple[str, ...]
    conditions: tuple[Condition, ...] = ()
    # "Take it off" ends on the table, unless the next clause says where it goes.
    provisional: bool = False
    unplaced: Node | None = None  # the description of things that were given no place


deeds: Meanings[Deed] = Meanings()


def _movers(context: Context, things: Node, place: Node | None = None) -> Found:
    context.movers = ()
    scene = context.scene
    if things.name != "taken_from":
        to_table = place is not None and place.name == "onto_table"
        found = choose(
            context, things, "mover", lambda id: not to_table or scene.supports[id] != TABLE
        )
    elif things.args[1] is None or things.args[1].name == "onto_table":
        found = choose(context, things.args[0], "mover")
    else:
        found = _taken_from(context, *things.args)
    context.movers = found.ids
    return found


def _taken_from(context: Context, things: Node, source: Node) -> Found:
    if things.name == "together" and things.args[-1].name != "alternative":
        parts = (_taken_from(context, part, source).ids for part in things.args)
        return Found(tuple(id for ids in parts for id in ids), "all")
    found = from_source(context, things, source)
    if found.ids:
        return settle(context, things, "mover", found)
    # The person is mistaken about where it is: say where it is instead of moving it.
    thing, base = one(context, things), one(context, source)
    context.cost += 3
    raise Trouble(Whether((Claim(relation("on", thing, base)),)))


def _placed(context: Context, found: Found, place: Node) -> Deed:
    scene = context.scene
    if found.tower and place.name != "onto_table":
        columns = [stacks.column(scene, top) for top in found.ids]
        conditions = conditions_for(context, tuple(column[0] for column in columns), place)
        conditions += [Rests(upper, lower) for c in columns for lower, upper in pairwise(c)]
        return Deed("arrange", everything_in(context, found), tuple(conditions))
    things = everything_in(context, found)
    conditions = conditions_for(context, things, place)
    if found.number == "all" and len(things) > 1:
        # "Put all the blocks on the red one" leaves the red one out.
        conditions = [c for c in conditions if not (isinstance(c, Rests) and c.thing == c.support)]
    if all(isinstance(c, Rests) and scene.supports[c.thing] == c.support for c in conditions):
        context.cost += ALREADY_SO
    return Deed("putdown", things, tuple(conditions))


@deeds
def put(context: Context, things: Node, place: Node) -> Deed:
    found = _movers(context, things, place)
    answered = context.answers.get(things)
    try:
        return _placed(context, found, answered if isinstance(answered, Node) else place)
    except Trouble as trouble:
        if isinstance(trouble.request, AskWhere):
            trouble.slot = things
        raise


@deeds
def _put_unsaid(context: Context, pronoun: Node, place: Node) -> Deed:
    """ "Place on the mug" needs something in hand: "move to the corner" may be for wheels."""
    pending = context.discourse.pending
    if not (context.moved or context.scene.held or (pending and pending.slot is not None)):
        raise Trouble(Declined("no_referent"))
    return put(context, pronoun, place)


@deeds
def _put_too(context: Context, things: Node, place: Node) -> Deed:
    return put(context, things, place)


@deeds
def _move(context: Context, things: Node) -> Deed:
    if isinstance(answered := context.answers.get(things), Node):
        return put(context, things, answered)
    found = _movers(context, things)
    return Deed("move", everything_in(context, found), provisional=True, unplaced=things)


@deeds
def _put_nowhere(context: Context, things: Node) -> Deed:
    """Like "move", but "never put the mug ..." is no ban on moving it."""
    return _move(context, things)


@deeds
def _touch(context: Context, things: Node) -> Deed:
    return Deed("move", several(context, things))


@deeds
def _lift(context: Context, things: Node) -> Deed:
    if context.answers.get(things) is None and things.name == "it" and context.scene.held:
        things = _not_the_held_one(context, things)
    ids = everything_in(context, _movers(context, things))
    return Deed("pickup", ids, tuple(Rests(id, HAND) for id in ids), provisional=True)


def _not_the_held_one(context: Context, pronoun: Node) -> Node:
    ids = find(context, pronoun, "mover").ids
    return Node("known", (ids[-1:], said_of(pronoun)))


def _to_table(verb: Literal["putdown", "move"], ids: tuple[str, ...]) -> Deed:
    return Deed(verb, ids, tuple(Rests(id, TABLE) for id in ids), provisional=True)


@deeds
def _take_off(context: Context, things: Node, source: Node | None) -> Deed:
    if source and source.name == "onto_table":
        return _lift(context, things)
    if source and things.name == "thing" and _is_everything(things):
        base = choose(context, source, "mention")
        if base.tower:
            return _to_table("move", everything_in(context, base)[1:])
        loads = tuple(id for under in base.ids for id in stacks.above(context.scene, under))
        clear = tuple(Is(id, "clear") for id in base.ids)
        return Deed("move", loads, clear, provisional=True)
    ids = everything_in(context, _movers(context, Node("taken_from", (things, source))))
    if all(context.scene.supports[id] == TABLE and id not in context.moved for id in ids):
        return _move(context, things)
    return _to_table("move", ids)


def _is_everything(things: Node) -> bool:
    det, mods, head, posts, _ = things.args
    return bool(det and det.name == "every" and head.name == "any_kind" and not (mods or posts))


@deeds
def _set_aside(context: Context, things: Node) -> Deed:
    return _take_off(context, things, None)


@deeds
def _put_down(context: Context, things: Node | None) -> Deed:
    held = context.scene.held
    if held and (things is None or things.name == "it") and not context.moved:
        context.mentioned.append(held)
        return replace(_to_table("putdown", (held,)), provisional=False)
    if things is None and not context.moved:
        raise Trouble(Declined("no_referent", "it"))
    ids = everything_in(context, _movers(context, things)) if things else (context.moved[-1],)
    return replace(_to_table("putdown", ids), provisional=False)


def _in_state(
    context: Context, things: Node, state: Literal["clear", "uncovered", "stable"]
) -> Deed:
    ids = several(context, things)
    return Deed("arrange", ids, tuple(Is(id, state) for id in ids))


@deeds
def _clear_off(context: Context, things: Node) -> Deed:
    return _in_state(context, things, "clear")


@deeds
def _steady(context: Context, things: Node) -> Deed:
    return _in_state(context, things, "stable")


@deeds
def _uncover(context: Context, things: Node) -> Deed:
    """To uncover something that has things on it is to take them off."""
    deed = _in_state(context, things, "uncovered")
    loaded = (Is(id, "clear") for id in deed.things if not context.scene.is_clear(id))
    return replace(deed, conditions=(*deed.conditions, *loaded))


@deeds
def _tidy(context: Context) -> Deed:
    ids = tuple(context.scene.things)
    stable = (Is(id, "stable") for id in ids)
    return Deed("arrange", (), (*stable, *(Is(id, "uncovered") for id in ids)))


@deeds
def _unstack(context: Context, things: Node) -> Deed:
    return replace(_to_table("move", several(context, things)), verb="arrange", provisional=False)


@deeds
def _invert(context: Context, things: Node) -> Deed:
    found = choose(context, things, "mention")
    if not found.tower or len(found.ids) > 1:
        raise Trouble(Declined("out_of_scope"))
    order = (TABLE, *reversed(everything_in(context, found)))
    return Deed("arrange", order[1:], tuple(Rests(up, down) for down, up in pairwise(order)))


@deeds
def _swap(context: Context, first: Node, second: Node | None) -> Deed:
    scene = context.scene
    ids = several(context, first, "mover") + (several(context, second, "mover") if second else ())
    if len(ids) > 2:
        raise Trouble(AskWhich(ids), said_of(first))
    if len(set(ids)) < 2:
        raise Trouble(Declined("too_few", said_of(first).text))
    context.group = ids
    other = {ids[0]: ids[1], ids[1]: ids[0]}
    tower = stacks.column(scene, stacks.top_of(scene, ids[0]))
    if ids[1] not in tower:
        return Deed("arrange", ids, tuple(put_at(id, scene.places[other[id]]) for id in ids))
    order = [TABLE, *(other.get(id, id) for id in tower)]
    return Deed("arrange", ids, tuple(Rests(upper, lower) for lower, upper in pairwise(order)))


@deeds
def _swap_both(context: Context, first: Node, second: Node, *back: Node) -> Deed:
    """ "Put the mug where the pig is and the pig where the mug is"."""
    deed = _swap(context, first, second)
    if tuple(one(context, thing) for thing in back) != deed.things[::-1]:
        raise Trouble(Declined("ambiguous"))
    return deed
