"""Where and how turned the hand takes an object and lets it go, from beliefs alone."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ....world.actions import Action
from ....world.arm import ArmSpec, HandPose
from ....world.devices import Obstructed
from ....world.geometry import free_spots
from ....world.scene import FLAT_SHAPES, FLOOR, HAND, TABLE, Scene
from .clearance import Footprint, Solid, hand_solids, obstacles, room, solid_of

LEAST_ROOM = 0.001
AMPLE_ROOM = 0.006  # more than this is no better
SLACKS = (0.012, 0.007, 0.003)  # between each open finger and the object, the best first
LOWEST_TIPS = 0.004  # above whatever the object rests on
DROP = 0.001  # an object is let go this far above its support
_EVERY_WAY = tuple(math.radians(degrees) for degrees in range(0, 180, 15))


@dataclass(frozen=True, slots=True)
class Hold:
    """How an object sits in the fingers."""

    hang: float  # how far its bottom is below the tips
    footprint: Footprint  # with the hand at the origin and at yaw 0


@dataclass(frozen=True, slots=True)
class Stance:
    """The hand at the bottom of its stroke, with the fingers `gap` apart when open."""

    pose: HandPose
    gap: float
    hold: Hold
    penalty: float = 0.0  # the metres of room that it is worth giving up to avoid this stance


def ungraspable(scene: Scene, spec: ArmSpec) -> dict[str, str]:
    """What the arm cannot take, however the things around it are cleared away."""
    found = {}
    for thing, place in scene.places.items():
        if place.support == HAND:
            continue
        if min(scene.things[thing].extent[:2]) + 2 * SLACKS[-1] > spec.hand.opening:
            found[thing] = "too_wide"
        elif place.support == FLOOR or not spec.reaches(*place.position):
            found[thing] = "out_of_reach"
    return found


def choose_grasp(scene: Scene, thing: str, spec: ArmSpec) -> Stance:
    if thing in ungraspable(scene, spec):
        raise Obstructed(thing)
    around = obstacles(scene, but=(thing, *scene.beneath(thing)))
    return _roomiest(thing, _grasps(scene, thing, spec), around, spec, carrying=False)


def choose_release(scene: Scene, action: Action, hold: Hold, gap: float, spec: ArmSpec) -> Stance:
    """On the table, a spot that the hand cannot get to gives way to the nearest that it can."""
    thing, support = action.thing, action.support
    if support != TABLE and support is not None:
        base = solid_of(scene, support)
        around = obstacles(scene, but=(thing, support, *scene.beneath(support)))
        stances = _releases(base.footprint, base.top, hold, gap, spec)
        return _roomiest(thing, stances, around, spec)
    around, first_failure = obstacles(scene, but=(thing,)), None
    for spot in _spots(replace(scene, reach=spec.reach), action):
        try:
            return _roomiest(thing, _releases(Footprint(*spot), 0.0, hold, gap, spec), around, spec)
        except Obstructed as failure:
            first_failure = first_failure or failure
    raise first_failure or Obstructed(thing)


def usual_hold(scene: Scene, thing: str) -> Hold:
    """For an object that was in the hand before the conversation began."""
    length, width, height = scene.things[thing].extent
    return Hold(0.2 * height, Footprint(0, 0, math.pi / 2, length / 2, width / 2))


def _grasps(scene: Scene, thing: str, spec: ArmSpec) -> Iterator[Stance]:
    solid, entry = solid_of(scene, thing), scene.things[thing]
    outline, height = solid.footprint, solid.top - solid.bottom
    # Upright sides are taken high, which leaves the most room; others below their widest part.
    hang = (
        height - 0.024 if entry.shape in FLAT_SHAPES and entry.surface == "flat" else 0.2 * height
    )
    hang = max(hang, LOWEST_TIPS, height - spec.hand.finger_length + 0.008)
    yaws = _EVERY_WAY if outline.radius else (outline.yaw + math.pi / 2, outline.yaw)
    narrowest = min(outline.half_span(yaw) for yaw in yaws)
    for yaw in map(spec.wrist_yaw, yaws):
        half = outline.half_span(yaw)
        pose = HandPose(outline.x, outline.y, solid.bottom + hang, yaw)
        hold = Hold(hang, replace(outline, x=0.0, y=0.0, yaw=outline.yaw - yaw))
        # End to end, the fingers would meet a beak, a snout or a handle.
        awkward = 0.004 if half > 1.1 * narrowest else 0.0
        for rank, slack in enumerate(SLACKS):
            if 2 * (half + slack) <= spec.hand.opening:
                yield Stance(pose, 2 * (half + slack), hold, awkward + 0.001 * rank + _turn(yaw))


def _releases(
    target: Footprint, top: float, hold: Hold, gap: float, spec: ArmSpec
) -> Iterator[Stance]:
    """Square to the support if there is room, and otherwise turned any way."""
    symmetry = 1 if hold.footprint.half_length > 1.1 * hold.footprint.half_width else 2
    for turn in _EVERY_WAY:
        yaw = spec.wrist_yaw(target.yaw - hold.footprint.yaw + turn)
        pose = HandPose(target.x, target.y, top + DROP + hold.hang, yaw)
        askew = 0.001 if abs(math.sin(symmetry * turn)) > 0.1 else 0.0
        for rank, slack in enumerate(SLACKS[1:]):
            opened = min(gap + 2 * slack, spec.hand.opening)
            yield Stance(pose, opened, hold, askew + 0.001 * rank + _turn(yaw))


def _turn(yaw: float) -> float:
    """Breaks ties in favour of a straight wrist."""
    return 1e-5 * abs(yaw)


def _spots(scene: Scene, action: Action) -> Iterator[tuple[float, float]]:
    if action.spot:
        yield action.spot
    wanted = action.spot or scene.places[action.thing].position[:2]
    yield from sorted(free_spots(scene, action.thing), key=lambda spot: math.dist(spot, wanted))


def _roomiest(
    thing: str,
    stances: Iterable[Stance],
    around: Mapping[str, Solid],
    spec: ArmSpec,
    carrying: bool = True,
) -> Stance:
    best: tuple[float, Stance] | None = None
    fewest: tuple[str, ...] = ()
    for stance in sorted(stances, key=lambda stance: stance.penalty):
        pose = stance.pose
        if not spec.reaches(*pose.point):
            raise Obstructed(thing)
        if best and best[0] >= AMPLE_ROOM - stance.penalty:
            break
        parts = hand_solids(spec.hand, pose, stance.gap)
        gaps = {name: room(parts, solid) for name, solid in around.items()}
        if carrying:  # a load may come flush against its neighbours, as in a packed row
            outline = stance.hold.footprint
            outline = replace(outline, x=pose.x, y=pose.y, yaw=outline.yaw + pose.yaw)
            load = [Solid(outline, pose.z - stance.hold.hang + 0.004)]
            gaps = {name: min(gaps[name], room(load, around[name]) + 0.002) for name in gaps}
        if blocking := tuple(
            sorted((n for n in gaps if gaps[n] < LEAST_ROOM), key=gaps.__getitem__)
        ):
            fewest = min(fewest or blocking, blocking, key=len)
            continue
        score = min([AMPLE_ROOM, *gaps.values()]) - stance.penalty
        if best is None or score > best[0]:
            best = score, stance
    if best is None:
        raise Obstructed(thing, fewest)
    return best[1]
