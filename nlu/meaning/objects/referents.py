"""Settles which of the objects that fit a description are meant, or asks."""

from collections.abc import Callable, Sequence

from rapidfuzz.distance import OSA

from ....world.requests import AskWhich, Declined
from ...grammar.tree import Node, members
from ..context import Context, Trouble
from . import positions, stacks
from .descriptions import SIZES, Found, Role, Search, everything_in, find, said_of

GUESS = 0.4  # the cost of settling a description by preference


def choose(
    context: Context, tree: Node, role: Role, useful: Callable[[str], bool] | None = None
) -> Found:
    """The objects meant. Given a free choice ("a block"), `useful` ones are taken first."""
    if tree.name == "alternative":
        return choose(context, tree.args[0], role)
    if tree.name == "together" and tree.args[-1].name == "alternative" and role != "mention":
        # "The mug or the pig" leaves the choice open, so the robot asks.
        answered = said_of(tree) in context.answers
        ids = find(context, tree.args[0] if answered else tree, role).ids
        return settle(context, tree, role, Found(ids, "all" if answered else "one", doubtful=True))
    if tree.name == "together":
        parts = [everything_in(context, choose(context, part, role)) for part in tree.args]
        context.group = tuple(dict.fromkeys(id for ids in parts for id in ids))
        return Found(context.group, "all")
    found = find(context, tree, role)
    return settle(context, tree, role, found, useful)


def settle(
    context: Context,
    tree: Node,
    role: Role,
    found: Found,
    useful: Callable[[str], bool] | None = None,
) -> Found:
    ids, said = found.ids, said_of(tree)
    if found.count > len(ids) or found.count < 1:
        raise Trouble(Declined("too_few", said.text))
    if found.number == "any":
        ids = _free_choice(context, ids, role, useful)[: found.count]
    elif found.number == "one" or 1 < found.count < len(ids):
        ids = _the_one(context, tree, role, found)
    if len(ids) > 1 or found.tower:
        context.group = everything_in(context, Found(ids, tower=found.tower))
    context.mentioned += ids
    return Found(ids, found.number, tower=found.tower)


def one(context: Context, tree: Node, role: Role = "mention") -> str:
    found = choose(context, tree, role)
    if len(found.ids) > 1:
        raise Trouble(AskWhich(found.ids), said_of(tree))
    return found.ids[0]


def several(context: Context, tree: Node, role: Role = "mention") -> tuple[str, ...]:
    return everything_in(context, choose(context, tree, role))


def from_source(context: Context, tree: Node, source: Node) -> Found:
    """What a description fits among the objects on `source`; no ids if none of them is there."""
    cost = context.cost
    found = find(context, tree, "mover")
    reference = find(context, source, "reference")
    if tree.name == "thing" and said_of(tree) not in context.answers:
        context.cost = cost
        det, mods, head, posts, said = tree.args
        there = Node("all_of", (*members(posts), Node("related", ("from", source))))
        try:
            return find(context, Node("thing", (det, mods, head, there, said)), "mover")
        except Trouble:
            return Found(())
    search = Search(list(found.ids), loose=True, plural=False, tower=False)
    return Found(tuple(positions.related_to(context, search, "from", reference)), found.number)


def _the_one(context: Context, tree: Node, role: Role, found: Found) -> tuple[str, ...]:
    ids = (*found.ids, *_misheard(context, tree, found))
    if len(ids) == 1:
        return ids
    pointed = tree.name == "it"
    if not (found.doubtful or pointed or found.count > 1 or len(ids) > len(found.ids)):
        for preferred in _preferences(context, tree, role):
            fitting = [id for id in ids if id in preferred]
            if len(fitting) == 1:
                context.cost += GUESS
                context.rivals = tuple(id for id in ids if id not in fitting)
                return tuple(fitting)
    raise Trouble(AskWhich(ids), said_of(tree))


def _preferences(context: Context, tree: Node, role: Role) -> list[Sequence[str]]:
    scene, salient = context.scene, context.discourse.salient
    # "That block" is the one just spoken of.
    pointing = said_of(tree).text.split()[0] in ("that", "this") or "same" in said_of(tree).text
    recent = [stacks.top_of(scene, id) for id in salient] if "tower" in str(tree) else salient
    first = [context.moved if role == "mover" else (), recent[:1] * pointing, recent * pointing]
    clear = [id for id in scene.things if scene.is_clear(id)]
    if role == "mover":
        return [*first, [scene.held or ""], clear, *_of_a_kind_in_play(context, tree, clear)]
    if role == "support":
        free = [id for id in clear if id != scene.held]
        return [*first, free, *_of_a_kind_in_play(context, tree, free)]
    return [*first, [action.thing for action in context.situation.actions], recent]


def _of_a_kind_in_play(context: Context, tree: Node, ids: Sequence[str]) -> list[list[str]]:
    """In "put the red block on the pink one", the pink one is a block."""
    if tree.name != "thing" or "one" not in said_of(tree).text.split():
        return []
    wordings = context.vocabulary.wordings
    groups = context.movers, context.mentioned, context.discourse.salient
    kinds = ({wordings[id].head for id in group if id in wordings} for group in groups)
    return [[id for id in ids if wordings[id].head in heads] for heads in kinds]


def _misheard(context: Context, tree: Node, found: Found) -> list[str]:
    """ "The big" lacks its noun, so it may as well be "the pig"."""
    if tree.name != "thing" or tree.args[2].name != "headless" or tree.args[3]:
        return []
    word, wordings = said_of(tree).text.split()[-1], context.vocabulary.wordings
    if word in context.vocabulary.lexicon.colors or said_of(tree) in context.answers:
        return []
    return [
        id
        for id in context.scene.things
        if id not in found.ids and OSA.distance(word, wordings[id].head) == 1
    ]


def _free_choice(
    context: Context, ids: Sequence[str], role: Role, useful: Callable[[str], bool] | None
) -> tuple[str, ...]:
    scene = context.scene

    def awkwardness(id: str) -> tuple[int, ...]:
        thing = scene.things[id]
        spoken_for = id in context.mentioned or bool(useful and not useful(id))
        loads = len(stacks.above(scene, id))
        if role == "support":
            return spoken_for, thing.surface != "flat", loads, -SIZES.index(thing.size)
        return spoken_for, id in scene.ungraspable, id != scene.held, loads

    return tuple(sorted(ids, key=awkwardness))
