"""The simulated arm tries actions at random, sensible or not, and notes what came of each."""

import contextlib
import itertools
import math
from collections.abc import Iterator

import numpy as np

from ...asp.state import resting
from ...models.learning.action_laws import Trial
from ...sim.scene_layout import lay_out
from ...world.actions import Action
from ...world.child import ChildLost
from ...world.errors import DeviceError
from ...world.geometry import free_spots
from ...world.logic import Term
from ...world.scene import DEFAULT_TABLE, FLOOR, HAND, TABLE, Scene, make_thing
from ..body.simulated import SimulatedRobot
from ..memory import Memory
from ..settings import Settings
from .reasoning import facts_of

_OBJECTS = 4
_TRIALS_A_SCENE = 30
_DISTURBED = 0.005
# How often the verb, and a putdown's object, suit the hand. Drawn evenly, few would work.
_SENSIBLE = 0.72


def try_actions(count: int, seed: int) -> Iterator[Trial]:
    random = np.random.default_rng(seed)
    while count > 0:
        with Memory(None) as memory:
            robot = SimulatedRobot(Settings(perception="truth"), _random_stacks(random), memory)
            with contextlib.closing(robot):
                for trial in itertools.islice(_trials(robot, random), min(count, _TRIALS_A_SCENE)):
                    count -= 1
                    yield trial


def _trials(robot: SimulatedRobot, random: np.random.Generator) -> Iterator[Trial]:
    """Until an action leaves a mess, after which nothing more would be a fair test."""
    after, tidy = robot.look(), True
    while tidy:
        before, action = after, _random_action(after, random)
        try:
            robot.act(action, before)
        except ChildLost:
            raise
        except DeviceError:
            pass  # the arm found no way to do it, which is a result
        after = robot.look()
        moved = {
            thing
            for thing, place in before.places.items()
            if math.dist(place.position, after.places[thing].position) > _DISTURBED
            and (place.support, after.places[thing].support) != (HAND, HAND)
        }
        arrived = after.supports[action.thing] == (action.support or HAND)
        worked = arrived and moved == {action.thing}
        old, new = _fluents(before), _fluents(after)
        yield Trial(action.term, facts_of(before), worked, new - old, old - new)
        tidy = (worked or moved <= {before.held}) and FLOOR not in after.supports.values()


def _fluents(scene: Scene) -> frozenset[Term]:
    return frozenset(resting(thing, support) for thing, support in scene.supports.items())


def _random_action(scene: Scene, random: np.random.Generator) -> Action:
    names = list(scene.things)
    thing = str(random.choice(names))
    if (random.random() < _SENSIBLE) == (scene.held is None):
        return Action(thing)
    if scene.held and random.random() < _SENSIBLE:
        thing = scene.held
    support = str(random.choice([TABLE, *(n for n in names if n not in (thing, scene.held))]))
    spots = list(free_spots(scene, thing)) if support == TABLE else []
    return Action(thing, support, spots[random.integers(len(spots))] if spots else None)


def _random_stacks(random: np.random.Generator) -> Scene:
    things, supports, below = {}, {}, TABLE
    for name in (f"block{index}" for index in range(_OBJECTS)):
        shape, size = random.choice(["cube", "cylinder"]), random.choice(["medium", "large"])
        things[name] = make_thing(name, str(shape), size=str(size))
        supports[name], below = below if random.random() < 0.5 else TABLE, name
    return Scene(things, lay_out(things, supports, {}, DEFAULT_TABLE))
