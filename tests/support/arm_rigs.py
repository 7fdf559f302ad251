"""Scenes and simulated robots for the arm's tests."""

import math
from contextlib import closing, contextmanager

from whybot.assistant.body.physical import open_physical
from whybot.assistant.memory import Memory
from whybot.assistant.settings import Settings
from whybot.world.actions import Action
from whybot.world.scene import TABLE, Placement, Scene, make_thing


def cubes(prefix, count, size="medium"):
    return [make_thing(f"{prefix}{level}", "cube", "red", size) for level in range(count)]


def towers(stacks, table=(0.6, 0.4)):
    """`stacks` maps (x, y) or (x, y, yaw) to the things there, bottom first."""
    things, places = {}, {}
    for (x, y, *yaw), stack in stacks.items():
        support, top = TABLE, 0.0
        for thing in stack:
            things[thing.id] = thing
            places[thing.id] = Placement(support, (x, y, top + thing.extent[2] / 2), *yaw)
            support, top = thing.id, top + thing.extent[2]
    return Scene(things, places, table)


@contextmanager
def robot_at(scene, perception="truth", **options):
    settings = Settings(perception=perception, memory=None, **options)
    with Memory(None) as memory, closing(open_physical(settings, scene, memory)) as robot:
        yield robot


def carry(robot, thing, support, spot=None):
    """Pick it up and put it down, looking before each."""
    assert robot.act(Action(thing), robot.look())
    assert robot.true_supports()[thing] == "hand"
    assert robot.act(Action(thing, support, spot), robot.look())


def shifted(before, after, limit=0.001):
    """The things that are further than `limit` from where they were."""
    return {
        name
        for name, place in before.places.items()
        if math.dist(place.position, after.places[name].position) > limit
    }
