"""Goals that put things back as they were."""

import math

from ....world.goals import AtSpot, Condition, Goal, Rests
from ....world.scene import FLOOR, TABLE, Scene

_SAME_SPOT = 0.015


def restoring(now: Scene, then: Scene) -> Goal:
    """What has changed goes back, and the stacks that have not stay as they are."""
    conditions: list[Condition] = []
    for thing, was in then.places.items():
        if thing not in now.places or FLOOR in (was.support, now.places[thing].support):
            continue
        if was.support != TABLE:
            conditions.append(Rests(thing, was.support))
        elif _has_moved(thing, now, then):
            conditions.append(AtSpot(thing, was.position[:2]))
    return Goal(tuple(conditions))


def corrected(meant: Goal, now: Scene, before_mistake: Scene) -> Goal:
    """The meant goal, with the mistake taken back wherever that does not get in its way."""
    named = {condition.thing for condition in meant.conditions} | meant.untouched
    supports = {c.support for c in meant.conditions if isinstance(c, Rests)} - {TABLE}
    # A stack is not rebuilt over something that the meant goal moves or builds on.
    needed = named | supports
    taken_back = tuple(
        condition
        for condition in restoring(now, before_mistake).conditions
        if condition.thing not in named
        and _has_moved(condition.thing, now, before_mistake)
        and needed.isdisjoint(before_mistake.beneath(condition.thing))
        and before_mistake.supports[condition.thing] not in supports
    )
    return Goal((*meant.conditions, *taken_back), meant.untouched)


def _has_moved(thing: str, now: Scene, then: Scene) -> bool:
    here, there = now.places[thing], then.places[thing]
    return here.support != there.support or math.dist(here.position, there.position) > _SAME_SPOT
