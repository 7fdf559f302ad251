"""Scenes that are only imagined. This is geometry alone: the rules judge the result."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from .....world.geometry import free_spots, is_met
from .....world.goals import Condition, Is, Rests
from .....world.logic import Term
from .....world.scene import HAND, TABLE, Scene, Source, make_thing


def stack_on(scene: Scene, thing: str) -> list[str]:
    """Everything above an object, lowest first."""
    above = list(scene.resting_on(thing))
    for each in above:
        above += scene.resting_on(each)
    return above


def without(scene: Scene, absent: Collection[str]) -> Scene:
    """What rested on an absent object comes down to what was beneath it."""
    for thing in absent:
        if any(load not in absent for load in scene.resting_on(thing)):
            lower = next((each for each in scene.beneath(thing) if each not in absent), TABLE)
            for load in scene.resting_on(thing):
                scene = _carried(scene, load, lower, scene.places[thing].position[:2])
    return replace(
        scene,
        things={id: thing for id, thing in scene.things.items() if id not in absent},
        places={id: place for id, place in scene.places.items() if id not in absent},
        grounded={pair: said for pair, said in scene.grounded.items() if not {*pair} & {*absent}},
    )


def ready_to_put(scene: Scene, thing: str, support: str, cleared: bool) -> Scene:
    """With `thing` in the hand and, if `cleared`, nothing on the support."""
    if support in stack_on(scene, thing):
        scene = _lifted_out(scene, thing)
    in_the_way = {*stack_on(scene, thing), *scene.resting_on(HAND)}
    if cleared and support != TABLE:
        in_the_way |= set(stack_on(scene, support))
    if scene.held == support != thing:
        scene = _parked(scene, support)
    lifted = scene if scene.held == thing else scene.moved(thing, HAND, source=Source.SUPPOSED)
    return without(lifted, in_the_way - {thing, support}) if in_the_way - {thing} else lifted


def arranged(scene: Scene, conditions: Iterable[Condition]) -> Scene | None:
    """The scene changed as little as will meet the conditions; None if geometry cannot."""
    wanted = list(conditions)
    for condition in wanted:
        if not is_met(scene, condition):
            scene = _meeting(scene, condition)
    return scene if all(is_met(scene, condition) for condition in wanted) else None


def with_attributes(scene: Scene, attributes: Iterable[Term]) -> Scene:
    things = dict(scene.things)
    for attribute in attributes:
        id, value = map(str, attribute.args)
        old = things[id]
        if attribute.name == "has_property":
            kept = old.properties - {value} if attribute.negated else old.properties | {value}
            things[id] = replace(old, properties=kept)
        elif attribute.name == "has_shape":
            things[id] = replace(old, shape=value, surface=make_thing(id, value).surface)
        else:
            things[id] = replace(old, **{attribute.name.removeprefix("has_"): value})  # type: ignore[arg-type]
    return replace(scene, things=things)


def _meeting(scene: Scene, condition: Condition) -> Scene:
    thing = condition.thing
    if isinstance(condition, Is):
        for load in scene.resting_on(thing) if condition.state == "clear" else ():
            scene = _parked(scene, load)
        return scene
    if not isinstance(condition, Rests):
        tries = (_carried(scene, thing, TABLE, spot) for spot in free_spots(scene, thing))
        return next((each for each in tries if is_met(each, condition)), scene)
    if condition.support == TABLE:
        return _parked(scene, thing)
    if condition.support == thing:
        return scene
    if condition.support in (HAND, *stack_on(scene, thing)):
        scene = _lifted_out(scene, thing)
    for occupant in scene.resting_on(condition.support):
        scene = _parked(scene, occupant)
    return _carried(scene, thing, condition.support)


def _lifted_out(scene: Scene, thing: str) -> Scene:
    """The object alone goes to the table, and its load comes down."""
    place, loads = scene.places[thing], scene.resting_on(thing)
    for load in loads:
        scene = _carried(scene, load, place.support, place.position[:2])
    return _parked(scene, thing) if loads else scene


def _parked(scene: Scene, thing: str) -> Scene:
    return _carried(scene, thing, TABLE, next(free_spots(scene, thing), None))


def _carried(
    scene: Scene, thing: str, support: str, spot: tuple[float, float] | None = None
) -> Scene:
    """An object goes elsewhere with all that is on it."""
    loads = [(load, scene.places[load].support) for load in stack_on(scene, thing)]
    scene = scene.moved(thing, support, spot, Source.SUPPOSED)
    for load, beneath in loads:
        scene = scene.moved(load, beneath, source=Source.SUPPOSED)
    return scene
