"""A person who moves things on the simulated table without telling the robot."""

import math
from dataclasses import replace

from ..world.errors import BadInput
from ..world.geometry import free_spots
from ..world.scene import FLOOR, TABLE, Scene
from .table import TableWorld


def move_by_hand(world: TableWorld, thing: str, support: str) -> None:
    """Stand `thing` upright on `support`. What stood on it goes along."""
    scene = replace(world.true_scene(), things=dict(world.things))
    stack = [thing]
    while not scene.is_clear(stack[-1]):
        stack.append(scene.resting_on(stack[-1])[0])
    if support == TABLE:
        spot, top = _spot(scene, thing), 0.0
    elif scene.supports[support] == FLOOR:
        raise BadInput(f"'{support}' is not on the table")
    else:
        x, y, z = scene.places[support].position
        spot, top = (x, y), z + world.true_scene().things[support].extent[2] / 2
    before = world.bullet.saveState()
    try:
        for name in stack:
            height = scene.things[name].extent[2]
            world.put(name, (*spot, top + height / 2), scene.places[name].yaw)
            top += height
        bodies = [world.bodies[name] for name in stack]
        if world.arm and any(world.bullet.getClosestPoints(world.arm, b, 0) for b in bodies):
            world.bullet.restoreState(before)
            raise BadInput("the arm is in the way")
    finally:
        world.bullet.removeState(before)
    world.step(96)  # fingers that were robbed close on nothing
    world.settle()


def _spot(scene: Scene, thing: str) -> tuple[float, float]:
    """A free spot about a hand's breadth from where it was."""
    here = scene.places[thing].position[:2]
    spots = sorted(free_spots(scene, thing), key=lambda spot: abs(math.dist(spot, here) - 0.12))
    if not spots:
        raise BadInput("there is no free spot on the table")
    return spots[0]
