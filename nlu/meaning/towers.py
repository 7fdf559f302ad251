"""The order of a tower that is to be built."""

from itertools import pairwise

from ...world.goals import Rests
from ...world.requests import Declined
from ...world.scene import TABLE
from ..grammar.tree import Node, members
from .context import Context, Trouble
from .deeds import Deed, deeds
from .objects import stacks
from .objects.descriptions import SIZES, find, said_of
from .objects.matching import color_words
from .objects.referents import one, settle, several

USUAL_HEIGHT = 3


@deeds
def _build(context: Context, storeys: Node | None, base: Node | None) -> Deed:
    bottom = one(context, base, "support") if base else TABLE
    if storeys:
        order = _ordered(context, *storeys.args)
    else:
        flat = [id for id, thing in context.scene.things.items() if thing.surface == "flat"]
        order = _steadiest_first(context, flat)[:USUAL_HEIGHT]
    order = [id for id in order if id != bottom]
    if len(order) < 2 and not (base and order):
        raise Trouble(Declined("too_few", "objects"))
    context.group = tuple(order)
    conditions = (Rests(upper, lower) for lower, upper in pairwise((bottom, *order)))
    return Deed("arrange", tuple(order), tuple(conditions))


@deeds
def _build_of(context: Context, things: Node, storeys: Node) -> Deed:
    """ "Stack the blocks with red on top": where only the ends are given, the rest go between."""
    heading, *tiers = storeys.args
    if all(tier.args[1] in ("top", "bottom") for tier in tiers):
        tiers.insert(1, Node("storey_of", (things, "middle")))
    return _build(context, Node("storeys", (heading, *tiers)), None)


def _ordered(context: Context, heading: str | None, *storeys: Node) -> list[str]:
    heights = [storey.args[1] for storey in storeys]
    groups = [_group(context, storey.args[0]) for storey in storeys]
    downward = heading == "down" or "lower" in heights or heights[0] == "top"
    if downward or (heights[-1] == "bottom" and len(heights) > 1):
        heights, groups = (
            heights[::-1],
            [group[::-1] if heading else group for group in groups[::-1]],
        )
    # In "green, blue and red, with green at the bottom", the last word on each object counts.
    named = {group[0] for group in groups if len(group) == 1}
    places = {"bottom": 0, "top": 2}
    by_height = sorted(zip(heights, groups, strict=True), key=lambda pair: places.get(pair[0], 1))
    placed = {group[0] for height, group in by_height if height and len(group) == 1}
    order = (
        id
        for height, group in by_height
        for id in group
        if id not in (named if len(group) > 1 else () if height else placed)
    )
    return list(dict.fromkeys(order))


def _group(context: Context, things: Node) -> list[str]:
    if things.name == "thing" and things.args[2].name in ("headless", "any_kind"):
        # In "red, then blue", red is the red block sooner than the red apple.
        found = find(context, things, "mover")
        flat = tuple(id for id in found.ids if context.scene.things[id].surface == "flat")
        if len(flat) == 1 and found.number == "one" and said_of(things) not in context.answers:
            return list(settle(context, things, "mover", type(found)(flat)).ids)
    ids = list(several(context, things, "mover"))
    listed = things.name == "thing" and len(color_words(members(things.args[1]))) == len(ids)
    return ids if listed else _steadiest_first(context, ids)


def _steadiest_first(context: Context, ids: list[str]) -> list[str]:
    """Large and flat things go low; among equals, what is already stacked stays so."""
    scene = context.scene

    def height(id: str) -> tuple[int, ...]:
        thing, tower = scene.things[id], stacks.level(scene, stacks.top_of(scene, id))
        return thing.surface != "flat", -SIZES.index(thing.size), -tower, stacks.level(scene, id)

    return sorted(ids, key=height)
