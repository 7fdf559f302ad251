"""Lets objects that have come to rest sleep until something comes near them.

Awake, a resting stack costs as much as a moving one, and over minutes the solver's errors walk it
apart or flick a light object off it.
"""

import math

from .table import TableWorld

TREMBLING = 0.03  # metres a second; a top-heavy stack never gets much stiller


def settle_and_sleep(world: TableWorld) -> None:
    bullet = world.bullet
    asleep = bullet.ACTIVATION_STATE_ENABLE_SLEEPING | bullet.ACTIVATION_STATE_SLEEP
    keep_awake(world)
    world.settle()
    for body in world.bodies.values():
        if _speed(world, body) < TREMBLING:
            bullet.resetBaseVelocity(body, (0, 0, 0), (0, 0, 0))
            bullet.changeDynamics(body, -1, activationState=asleep)


def keep_awake(world: TableWorld, everything: bool = False) -> None:
    """Call before time passes: Bullet by itself would freeze a thing that topples slowly."""
    awake = world.bullet.ACTIVATION_STATE_DISABLE_SLEEPING
    for body in world.bodies.values():
        if everything or _speed(world, body) > 0:
            world.bullet.changeDynamics(body, -1, activationState=awake)


def _speed(world: TableWorld, body: int) -> float:
    return math.hypot(*world.bullet.getBaseVelocity(body)[0])
