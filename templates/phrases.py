"""Which template says an action, a condition or a goal."""

import math
from typing import Final

from ..world.actions import Action
from ..world.answers import Message, Ref, message
from ..world.goals import AtSpot, Beside, Condition, Goal, InRegion, Is, Region, Rests
from ..world.scene import HAND, TABLE, Scene

_MOST_CONDITIONS_LISTED = 6
_SAME_SPOT = 0.01
_TIDY: Final = ("stable", "uncovered")


def action_message(action: Action, form: str) -> Message:
    return condition_message(Rests(action.thing, action.support or HAND), form)


def condition_message(condition: Condition, form: str, scene: Scene | None = None) -> Message:
    thing = Ref(condition.thing)
    match condition:
        case Rests(support=support) if support == HAND:
            return message(f"doing.pickup.{form}", thing=thing)
        case Is(state=state):
            return message(f"doing.{state}.{form}", thing=thing)
        case Rests(support=support):
            place = message("place.on", reference=Ref(support))
        case Beside(relation=relation, reference=reference):
            place = message(f"place.{relation}", reference=Ref(reference))
        case InRegion(region=region):
            place = _region_message(region)
        case AtSpot():
            place = _spot_message(condition, scene)
    return message(f"doing.put.{form}", thing=thing, place=place)


def goal_message(goal: Goal, form: str, scene: Scene) -> Message:
    if _is_tidying(goal):
        parts = message(f"doing.tidy.{form}")
    elif len(goal.conditions) > _MOST_CONDITIONS_LISTED:
        count = len({condition.thing for condition in goal.conditions})
        parts = message(f"doing.arrange.{form}", count=count)
    else:
        parts = message(
            "doing.all", parts=tuple(condition_message(c, form, scene) for c in goal.conditions)
        )
    if not goal.untouched or form == "state":
        return parts
    return message("doing.without", goal=parts, things=tuple(map(Ref, sorted(goal.untouched))))


def _is_tidying(goal: Goal) -> bool:
    things = {condition.thing for condition in goal.conditions}
    tidy = {Is(thing, state) for thing in things for state in _TIDY}
    return len(things) > 1 and set(goal.conditions) == tidy


def _spot_message(wanted: AtSpot, scene: Scene | None) -> Message:
    for other, place in scene.places.items() if scene else ():
        stands_there = math.dist(place.position[:2], wanted.spot) < _SAME_SPOT
        if stands_there and place.support == TABLE and other != wanted.thing:
            return message("place.spot_of", reference=Ref(other))
    return message("place.spot")


def _region_message(region: Region) -> Message:
    sides = " ".join(filter(None, (region.along, region.across)))
    if region.kind == "centre" or not sides:
        return message(f"place.any_{region.kind}")
    exact = region.kind == "edge" or (region.along and region.across)
    return message(f"place.{region.kind}" if exact else "place.side_corner", sides=sides)
