"""A detour for when the hand cannot get between an object's neighbours."""

import math

from ....world.devices import Obstructed
from ....world.geometry import free_spots
from ....world.goals import AtSpot, Goal, Plan
from ..session import Session


def plan_making_room(session: Session, goal: Goal, obstruction: Obstructed) -> Plan | None:
    """Take the top off one obstacle and put it far away, if the rules and the goal allow that."""
    scene = session.scene
    crowded = scene.places[obstruction.thing].position[:2]
    for tower in scene.towers():
        top = tower[-1]
        if top == obstruction.thing or not set(tower) & set(obstruction.obstacles):
            continue
        spot = max(free_spots(scene, top), key=lambda s: math.dist(s, crowded), default=None)
        if spot is not None:
            plan = session.plan(Goal((AtSpot(top, spot),), goal.untouched))
            if isinstance(plan, Plan) and plan.actions:
                return plan
    return None
