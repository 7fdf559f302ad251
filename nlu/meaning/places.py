"""Where things are to go, as conditions of a goal."""

from ...world.goals import AtSpot, Beside, Condition, InRegion, Rests
from ...world.requests import AskWhere, AskWhich, Declined
from ...world.scene import HAND, TABLE, Placement
from ..grammar.tree import Node
from .context import Context, Meanings, Trouble
from .objects import stacks
from .objects.descriptions import said_of
from .objects.referents import choose, one, several
from .objects.space import region_goal

places: Meanings[list[Condition]] = Meanings()


def conditions_for(context: Context, things: tuple[str, ...], place: Node) -> list[Condition]:
    context.movers = things
    return places.of(context, place)


def put_at(thing: str, place: Placement) -> Condition:
    if place.support == TABLE:
        return AtSpot(thing, place.position[:2])
    return Rests(thing, place.support)


def _all_on(context: Context, support: str) -> list[Condition]:
    return [Rests(thing, support) for thing in context.movers]


@places
def _onto(context: Context, support: Node) -> list[Condition]:
    bases = choose(context, support, "support").ids
    if len(bases) == 1:
        return _all_on(context, bases[0])
    if len(bases) != len(context.movers) or not set(bases).isdisjoint(context.movers):
        raise Trouble(AskWhich(bases), said_of(support))
    return [Rests(*pair) for pair in zip(context.movers, bases, strict=True)]


@places
def _onto_table(context: Context) -> list[Condition]:
    return _all_on(context, TABLE)


@places
def _into_hand(context: Context) -> list[Condition]:
    return _all_on(context, HAND)


@places
def _beneath(context: Context, upper: Node) -> list[Condition]:
    found = choose(context, upper, "support")
    uppers = [stacks.column(context.scene, id)[0] if found.tower else id for id in found.ids]
    return [Rests(load, thing) for thing in context.movers for load in uppers]


@places
def _beside(context: Context, relation: str, reference: Node) -> list[Condition]:
    base = one(context, reference, "support")
    if base in context.movers:
        raise Trouble(AskWhere(base))
    return [Beside(thing, relation, base) for thing in context.movers]  # type: ignore[arg-type]


@places
def _within(context: Context, area: Node) -> list[Condition]:
    if not (region := region_goal(area)):
        raise Trouble(AskWhere(context.movers[0]))
    return [InRegion(thing, region) for thing in context.movers]


@places
def _inside(context: Context, container: Node) -> list[Condition]:
    """The arm has no way to put one thing into another."""
    one(context, container, "support")
    raise Trouble(Declined("no_inside"))


@places
def _midway(context: Context, pair: Node) -> list[Condition]:
    """Between two in a tower is a storey of its own; between two others, a spot on the table."""
    scene, thing = context.scene, context.movers[0]
    ends = sorted(several(context, pair), key=lambda id: stacks.level(scene, id))
    if context.movers[1:] or len(ends) != 2 or thing in ends or scene.held in ends:
        raise Trouble(AskWhere(thing))
    if ends[0] in scene.beneath(ends[1]):
        return [Rests(thing, ends[0]), Rests(ends[1], thing)]
    (x1, y1, _), (x2, y2, _) = (scene.places[id].position for id in ends)
    return [AtSpot(thing, ((x1 + x2) / 2, (y1 + y2) / 2))]


@places
def _on_top(context: Context) -> list[Condition]:
    """On what was last placed or spoken of, or else on the only tower."""
    scene = context.scene
    tops = [tower[-1] for tower in scene.towers() if len(tower) > 1]
    spoken_of = [
        stacks.top_of(scene, id) for id in context.discourse.salient[:1] if id in scene.things
    ]
    for base in (
        *reversed(context.moved),
        *reversed(context.mentioned),
        *spoken_of,
        *tops * (len(tops) == 1),
    ):
        if base not in context.movers and base != scene.held:
            return _all_on(context, base)
    raise Trouble(AskWhere(context.movers[0]))


@places
def _there(context: Context) -> list[Condition]:
    """The place that the turn before named."""
    named = [id for id in context.mentioned if id not in (*context.movers, *context.moved)]
    command = context.discourse.command
    if not named and command and command is context.discourse.last:
        last = command.goals[-1].conditions[-1:]
        named = [part.support for part in last if isinstance(part, Rests) and part.support != HAND]
    if not named:
        named = [id for id in context.discourse.salient[-1:] if id not in context.movers]
    if not named:
        raise Trouble(AskWhere(context.movers[0]))
    return _all_on(context, named[-1])


@places
def _back(context: Context) -> list[Condition]:
    scene, former = context.scene, context.discourse.former_places
    conditions = []
    for thing in context.movers:
        place = scene.places[thing] if thing in context.moved else former.get(thing)
        if place is None or place.support == HAND:
            raise Trouble(Declined("no_earlier_place"))
        conditions.append(put_at(thing, place))
    return conditions


@places
def _instead_of(context: Context, other: Node) -> list[Condition]:
    """ "Where the mug was" is free; "where the mug is" is not, unless this sentence moves it."""
    occupant = one(context, other)
    former = context.discourse.former_places
    place = context.scene.places[occupant] if occupant in context.moved else former.get(occupant)
    if place is None:
        raise Trouble(AskWhere(context.movers[0]))
    return [put_at(thing, place) for thing in context.movers]
