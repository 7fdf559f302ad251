"""The blocks world without time or added rules: a lower bound, and a plan that often meets it.

Each object that must move does so once, to its goal, or twice, by way of the table. It needs two
moves where its putdown waits, in a cycle, for its own pickup. So the shortest plan is a smallest
set of objects that breaks every such cycle.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from ...world import geometry
from ...world.actions import Action
from ...world.goals import AtSpot, Beside, Is
from ...world.scene import HAND, TABLE
from .cycles import smallest_cycle_cover
from .problem import Problem, support_of

Blockers = Mapping[str, Sequence[str]]  # what has to be moved before an object can be picked up


class Deadlock(Exception):
    """Objects that each wait for the next to be moved."""

    def __init__(self, things: Sequence[str]) -> None:
        self.things = things


@dataclass(frozen=True)
class Outline:
    actions: tuple[Action, ...]  # without spots; no plan is shorter
    must: tuple[str, ...]  # every plan puts these down
    twice: tuple[str, ...]  # and these at least twice


def is_contradictory(problem: Problem) -> bool:
    """Whether no arrangement at all meets the goal."""
    targets, supports = problem.targets, problem.scene.supports
    for condition in problem.goal.conditions:
        if support_of(condition) not in (None, targets.get(condition.thing)):
            return True
        unplaced = (condition.thing, problem.held_at_end)
        if isinstance(condition, Beside) and condition.reference in unplaced:
            return True
    loads: dict[str, str] = {}
    for thing, support in targets.items():
        other = loads.setdefault(support, thing)
        shared_already = supports[thing] == supports[other] == support
        if support in problem.kept_clear or (
            support != TABLE and other != thing and not shared_already
        ):
            return True
    try:
        TopologicalSorter({thing: [support] for thing, support in targets.items()}).prepare()
    except CycleError:
        return True
    return False


def must_move(problem: Problem, blockers: Blockers, also: Sequence[str] = ()) -> list[str]:
    """The objects that every plan puts down."""
    scene, targets, last = problem.scene, problem.targets, problem.held_at_end
    found: dict[str, None] = {}

    def add(things: Sequence[str]) -> None:
        waiting = list(reversed(things))
        while waiting:
            if (thing := waiting.pop()) not in found:
                found[thing] = None
                waiting += (*scene.resting_on(thing), *blockers.get(thing, ()))
                waiting += _in_the_way(problem, thing)

    add(also)
    beside = []
    for condition in problem.goal.conditions:
        thing = condition.thing
        if geometry.is_met(scene, condition) is not False:
            continue
        if isinstance(condition, Is):
            add([load for load in scene.resting_on(thing) if load != last])
        elif thing == last:
            add([*scene.resting_on(thing), *blockers.get(thing, ())])
        elif isinstance(condition, Beside) and scene.supports[thing] == TABLE:
            beside.append(condition)
        else:
            add([thing])
    # "Left of the mug" moves the object and not the mug, unless the mug has to move anyway.
    free_to_place = {thing for thing in (*found, scene.held) if thing not in targets}
    for condition in beside:
        if condition.thing in problem.goal.untouched:
            add([condition.reference])
        elif condition.reference not in free_to_place:
            add([condition.thing])
    if scene.held and (found or scene.held != last):
        add([scene.held])
    return list(found)


def outline(problem: Problem, blockers: Blockers, also: Sequence[str] = ()) -> Outline:
    scene, last = problem.scene, problem.held_at_end
    must = must_move(problem, blockers, also)
    # For each object, the pickups that come before its first pickup and before its last putdown.
    held = [scene.held] if scene.held in must else []
    before_pickup = {
        thing: []
        if thing == scene.held
        else [*scene.resting_on(thing), *blockers.get(thing, ()), *held]
        for thing in must
    }
    before_putdown = {thing: _in_the_way(problem, thing) for thing in must}
    waits = _waits(problem, before_pickup, before_putdown)
    twice = [thing for thing in must if thing in waits[thing]]
    parked = {*twice, *smallest_cycle_cover(waits, twice, problem.check_time)}
    actions = list(_schedule(problem, before_pickup, before_putdown, parked))
    if last and (actions or scene.held != last):
        actions.append(Action(last))
    return Outline(tuple(actions), tuple(must), tuple(twice))


def _destination(problem: Problem, thing: str) -> str:
    target = problem.targets.get(thing, TABLE)
    return TABLE if target == HAND else target


def _in_the_way(problem: Problem, thing: str) -> list[str]:
    """The objects that now take up the place where `thing` is to end."""
    scene = problem.scene
    if (support := _destination(problem, thing)) != TABLE:
        return [load for load in scene.resting_on(support) if load != thing]
    spot = problem.spots.get(thing)
    return [] if spot is None else _occupants(problem, spot)


def _occupants(problem: Problem, wish: AtSpot) -> list[str]:
    scene, (x, y) = problem.scene, wish.spot
    across = geometry.width(scene, wish.thing)
    return [
        other
        for other in scene.resting_on(TABLE)
        if other != wish.thing
        and max(abs(scene.places[other].position[0] - x), abs(scene.places[other].position[1] - y))
        < (across + geometry.width(scene, other)) / 2 - geometry.SPOT_TOLERANCE
    ]


def _waits(
    problem: Problem, before_pickup: Blockers, before_putdown: Blockers
) -> dict[str, set[str]]:
    """Every first pickup that each object's last putdown waits for, however indirectly."""
    earlier: dict[str, set[str]] = {}
    try:
        for thing in TopologicalSorter(before_pickup).static_order():
            direct = before_pickup[thing]
            earlier[thing] = set(direct).union(*(earlier[other] for other in direct))
    except CycleError as error:
        raise Deadlock(error.args[1][::-1]) from error
    beneath = {
        thing: [s] if (s := _destination(problem, thing)) in earlier else []
        for thing in before_pickup
    }
    waits: dict[str, set[str]] = {}
    for thing in TopologicalSorter(beneath).static_order():
        waits[thing] = earlier[thing].union(
            *({other, *earlier[other]} for other in before_putdown[thing]),
            *({support, *waits[support]} for support in beneath[thing]),
        )
    return {thing: waits[thing] for thing in before_pickup}


def _schedule(
    problem: Problem, before_pickup: Blockers, before_putdown: Blockers, parked: set[str]
) -> Iterator[Action]:
    """Finish objects as early as can be, which keeps the most room on the table."""
    conditions, held = problem.goal.conditions, problem.scene.held
    follows = {c.thing: c.reference for c in conditions if isinstance(c, Beside)}
    unmoved = dict.fromkeys(before_pickup)
    unfinished = dict(unmoved)

    def can_start(thing: str) -> bool:
        return thing not in unmoved or not any(t in unmoved for t in before_pickup[thing])

    def can_finish(thing: str) -> bool:
        if _destination(problem, thing) in unfinished:
            return False
        return not any(other in unmoved for other in before_putdown[thing])

    while unfinished:
        ready = [thing for thing in unfinished if can_finish(thing) and can_start(thing)]
        if ready:
            thing = next((t for t in ready if follows.get(t) not in unfinished), ready[0])
            support = _destination(problem, thing)
            del unfinished[thing]
        else:
            thing, support = next(t for t in unmoved if t in parked and can_start(t)), TABLE
        if thing != held or thing not in unmoved:
            yield Action(thing)
        yield Action(thing, support)
        unmoved.pop(thing, None)
