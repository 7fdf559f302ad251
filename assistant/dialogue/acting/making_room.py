"""A detour for when the hand cannot get between an object's neighbours."""

import functools
import math
from dataclasses import dataclass

from ....world.devices import Obstructed
from ....world.geometry import free_spots
from ....world.goals import AtSpot, Goal, Plan
from ....world.scene import Scene
from ..session import Session


@dataclass(frozen=True, slots=True)
class Detour:
    """A plan for the whole goal, whose first `steps` only make room around `crowded`."""

    plan: Plan
    steps: int
    crowded: str


def plan_detour(session: Session, goal: Goal, obstruction: Obstructed) -> Detour | None:
    """Take the top off one obstacle and put it far away, if the rules and the goal allow that."""
    scene, crowded = session.scene, obstruction.thing
    in_the_way = set(obstruction.obstacles)
    for tower in scene.towers():
        top = tower[-1]
        if top == crowded or in_the_way.isdisjoint(tower):
            continue
        here = scene.places[top].position[:2]
        spot = max(free_spots(scene, top), key=lambda s: math.dist(s, here), default=None)
        if spot is None:
            continue
        clearing = session.plan(Goal((AtSpot(top, spot),), goal.untouched))
        if not (isinstance(clearing, Plan) and clearing.actions):
            continue
        rest = session.plan(goal, functools.reduce(Scene.after, clearing.actions, scene))
        if isinstance(rest, Plan):
            return Detour(_joined(clearing, rest), len(clearing.actions), crowded)
    return None


def _joined(first: Plan, second: Plan) -> Plan:
    later = tuple((len(first.actions) + step, effect) for step, effect in second.side_effects)
    return Plan(
        first.actions + second.actions,
        first.exceptions + second.exceptions,
        first.side_effects + later,
        first.proven and second.proven,
    )
