"""The parts of a description that say where an object is, or how it compares with others."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ....world.requests import AskWhich
from ...grammar.tree import Node, node
from ..context import Context
from . import space, stacks
from .descriptions import SIZES, Found, Search, everything_in, filters, find, selectors

_LEVEL = ("left", "right", "front", "behind", "near", "next_to")
_ROBOT = node("region", "robot")
_SPOT = 0.03  # metres


@filters
def _related(context: Context, search: Search, relation: str, other: Node) -> Sequence[str]:
    return related_to(context, search, relation, find(context, other, "reference"))


def related_to(context: Context, search: Search, relation: str, found: Found) -> list[str]:
    scene, ids = context.scene, search.ids
    references = set(found.ids)
    if found.tower and relation in ("in", "on", "above", "from"):
        if relation == "in" or search.loose or search.plural:
            inside = set(everything_in(context, found))
            return [id for id in ids if id in inside and (relation == "in" or scene.beneath(id))]
        tops = [id for id in ids if id in references and scene.is_clear(id)]
        return [id for id in ids if scene.places[id].support in references] or tops
    if relation in ("on", "above", "from"):
        if search.loose or (search.plural and relation != "on"):
            return [id for id in ids if not references.isdisjoint(scene.beneath(id))]
        resting = [id for id in ids if scene.places[id].support in references]
        # "The red block" is sooner one that stands by itself than one in the middle of a tower.
        low = [id for id in resting if stacks.level(scene, id) == 1 and scene.is_clear(id)]
        return low if len(low) == 1 and not search.plural and found.number == "one" else resting
    if relation in ("under", "below"):
        reach = None if search.loose or search.plural else 1
        under = {id for reference in references for id in scene.beneath(reference)[:reach]}
        return [id for id in ids if id in under]
    context.budget.spend(len(ids) * len(references) // 4)
    gaps = {}
    for id in ids:
        fitting = [r for r in references if space.is_related(scene, relation, id, r, search.loose)]
        if fitting:
            gaps[id] = min(space.level_gap(scene, id, reference) for reference in fitting)
    if search.plural or relation not in _LEVEL or not gaps:
        return list(gaps)
    # One that is much nearer than the rest is the one meant.
    return space.least(list(gaps), gaps.__getitem__, max(min(gaps.values()), 0.02))


@filters
def _between(context: Context, search: Search, one: Node, other: Node) -> list[str]:
    ends = [find(context, end, "reference").ids for end in (one, other)]
    if one is other:
        ends = [ends[0][:1], ends[0][1:]]  # "between the two mugs"
    context.budget.spend(len(search.ids) * len(ends[0]) * len(ends[1]) // 4)
    return [id for id in search.ids if space.is_between(context.scene, id, *ends)]


@filters
def _at_spot(context: Context, search: Search, x: int, y: int, level: int | None) -> list[str]:
    """In centimetres, as the robot names what nothing else tells apart."""
    scene = context.scene
    ids = [id for id in search.ids if stacks.level(scene, id) + 1 == (level or 1)]
    off = {id: math.dist(scene.places[id].position[:2], (x / 100, y / 100)) for id in ids}
    return space.least([id for id in ids if off[id] < _SPOT], off.__getitem__)


@filters
def _beside_mover(context: Context, search: Search, side: str) -> list[str]:
    return related_to(context, search, side, Found(context.movers))


@filters
def _compared(context: Context, search: Search, scale: str, end: str, other: Node) -> list[str]:
    sign = 1 if end == "most" else -1
    others = find(context, other, "reference").ids
    bar = max(sign * _amount(context, search, scale, id) for id in others)
    return [id for id in search.ids if sign * _amount(context, search, scale, id) > bar + 1e-6]


def _amount(context: Context, search: Search, scale: str, id: str) -> float:
    scene = context.scene
    if scale == "level" or search.tower:
        return stacks.level(scene, id)
    thing = scene.things[id]
    return thing.extent[2] if scale == "height" else SIZES.index(thing.size)


@selectors
def _size(context: Context, search: Search, size: str) -> Sequence[str]:
    """ "The big block" may be a medium one, if the other blocks are smaller."""
    exact = [id for id in search.ids if context.scene.things[id].size == size]
    if (exact and not search.tower) or size == "medium":
        return exact
    ranked = _rank(context, search, "size", "most" if size == "large" else "least")
    if len(ranked) < len(search.ids) and (search.tower or not search.plural):
        return ranked
    # "The little pig" sets nothing apart, and any pig on a table is little.
    things = [context.scene.things[id] for id in search.ids]
    harmless = len(things) == 1 and things[0].size == "medium" and search.loose
    return search.ids if harmless or search.tower else []


@selectors
def _rank(context: Context, search: Search, scale: str, end: str) -> Sequence[str]:
    sign = -1 if end == "most" else 1
    return space.least(search.ids, lambda id: sign * _amount(context, search, scale, id), 1e-6)


@selectors
def _leading(context: Context, search: Search, count: int, rank: Node) -> Sequence[str]:
    """ "The top two", "the three biggest". A tie for the last place leaves too many."""
    found: list[str] = []
    while len(found) < count and (rest := [id for id in search.ids if id not in found]):
        found += selectors.of(context, rank, replace(search, ids=rest, plural=False)) or rest
    return found


@selectors
def _storey(context: Context, search: Search, storey: str) -> Sequence[str]:
    """Top, bottom and middle are of a tower; where there is none, they are of the table."""
    scene = context.scene
    if storey == "centre" and len({stacks.top_of(scene, id) for id in search.ids}) > 1:
        return _at(context, search, node("region", "centre"))
    comparing = storey in ("upper", "lower")
    storey = {"upper": "top", "lower": "bottom", "centre": "middle"}.get(storey, storey)
    if not search.tower and (found := stacks.at_storey(scene, search.ids, storey)):
        return found
    if comparing and not search.tower and len({stacks.level(scene, id) for id in search.ids}) > 1:
        return _rank(context, search, "level", "most" if storey == "top" else "least")
    sides = {"top": ("part", "far"), "bottom": ("part", "near"), "middle": ("centre",)}
    return _at(context, search, node("region", *sides[storey]))


@selectors
def _at(context: Context, search: Search, region: Node) -> Sequence[str]:
    if search.plural:
        return space.in_region(context.scene, search.ids, region)
    # "The left block" is the one further left, wherever the two stand.
    relative = region.args[0] == "part" and len(search.ids) > 1
    within = 1e9 if relative else space.zone(context.scene, region)
    found, search.doubtful = space.nearest_region(context.scene, search.ids, region, within)
    return found


@selectors
def _toward(context: Context, search: Search, region: Node) -> Sequence[str]:
    region = _own_back(context, region)
    found = _at(context, search, region)
    return found if found or not search.loose else _nearest(context, search, region)


def _own_back(context: Context, region: Node) -> Node:
    """Nearness to "the back" is to the robot's side: the treebank's writers all mean that.

    Something is nearest to either side, so the scene cannot decide. The reply says which it took.
    """
    if "back" not in region.args:
        return region
    context.taken_as.append(("back", "near side"))
    return node("region", *("near" if part == "back" else part for part in region.args))


def _by_distance(context: Context, search: Search, anchor: Node, away: bool) -> list[str]:
    if anchor.name != "region":
        return _from_objects(context, search.ids, find(context, anchor, "reference").ids, away)
    region = _own_back(context, anchor)
    found, search.doubtful = space.nearest_region(context.scene, search.ids, region, math.inf, away)
    return found


def _from_objects(
    context: Context, ids: Sequence[str], references: Sequence[str], away: bool = False
) -> list[str]:
    scene = context.scene
    ids = [id for id in space.standing(scene, ids) if [id] != list(references)]
    context.budget.spend(len(ids) * len(references) // 4)

    def distance(id: str) -> float:
        nearest = min(space.apart(scene, id, other) for other in references if other != id)
        return -nearest if away else nearest

    return space.least(ids, distance)


@selectors
def _nearest(context: Context, search: Search, anchor: Node | None) -> list[str]:
    """With nothing to be near to, it is the robot, and the reply says so if that matters."""
    if anchor or not context.movers:
        return _by_distance(context, search, anchor or _ROBOT, away=False)
    search.ids = [id for id in search.ids if context.scene.is_clear(id)] or search.ids
    found = _by_distance(context, search, _ROBOT, away=False)
    if found != _neighbouring(context, search):
        context.taken_as.append(("nearest", "nearest to me"))
    return _from_objects(context, found, context.movers)


@selectors
def _neighbouring(context: Context, search: Search) -> list[str]:
    if not context.movers:
        return _by_distance(context, search, _ROBOT, away=False)
    under = context.scene.beneath(context.movers[0])
    others = [id for id in search.ids if id not in under]
    return _from_objects(context, others or search.ids, context.movers)


@selectors
def _farthest(context: Context, search: Search, anchor: Node | None) -> list[str]:
    return _by_distance(context, search, anchor or _ROBOT, away=True)


@selectors
def _nth(context: Context, search: Search, place: int) -> Sequence[str]:
    """Counts along the candidates of the robot's question; 0 is the last."""
    pending = context.discourse.pending
    if pending and isinstance(pending.question, AskWhich):
        offered = pending.question.candidates
        return [id for id in offered[place - 1 :][:1] if id in search.ids]
    search.doubtful = True
    return search.ids if place <= len(search.ids) else []


@selectors
def _nth_from(context: Context, search: Search, place: int, end: str) -> Sequence[str]:
    """ "The second block from the top", or from the left: as the robot itself tells twins apart."""
    scene = context.scene
    if end in ("top", "bottom"):
        towers = (tower[:: -1 if end == "top" else 1] for tower in scene.towers() if tower[1:])
        rows = [[id for id in tower if id in search.ids] for tower in towers]
    else:
        axis, reverse = (
            int(end in ("near", "far", "front", "back")),
            end in ("right", "far", "back"),
        )
        ids = space.standing(scene, search.ids)
        rows = [sorted(ids, key=lambda id: scene.places[id].position[axis], reverse=reverse)]
    return [row[place - 1] for row in rows if 0 < place <= len(row)]
