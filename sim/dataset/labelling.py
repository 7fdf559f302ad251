"""A photograph of a random scene, with labels from physics and from the renderer."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...world.frame import Frame
from ...world.scene import Scene
from ..camera import SimCamera, Viewpoint
from ..table import TableWorld
from .arrangements import CENTRE, KINDS, Kind, random_scene

IMAGE_SIZE = (240, 240)
HIDDEN_SHARE = 0.05  # an object is occluded when other stacks hide more of it than this
FALL = 0.01  # an object has fallen when its centre ends this much lower

# A drop test lets go as an arm does: a little off, a little high and not quite still.
_JITTER, _DROP, _NUDGE = 0.001, 0.001, 0.02
_SECONDS = 1.5
_MAJORITY = 2
_DEPTH_NOISE = 0.002
_OUT_OF_SIGHT = (0.0, -5.0, 0.0)


@dataclass(frozen=True, eq=False)
class Sample:
    kind: Kind
    truth: Scene
    frame: Frame
    stable: Mapping[str, bool]
    occluded: Mapping[str, bool]


def make_sample(world: TableWorld, seed: int, index: int) -> Sample:
    """The same seed and index give the same sample, whatever was made before."""
    random = np.random.default_rng([seed, index])
    kind = KINDS[index % len(KINDS)]
    scene = random_scene(kind, random)
    world.reset(scene)
    table_color = random.uniform(0.25, 0.9) + random.uniform(-0.1, 0.1, 3)
    world.paint(table_color.tolist(), random.uniform(0, 1, 3).tolist())
    camera = _random_camera(world, scene, random)
    frame = camera.capture()
    occluded = occlusion_labels(world, camera, scene)
    return Sample(kind, scene, frame, stability_labels(world, scene, random), occluded)


def stability_labels(
    world: TableWorld, scene: Scene, random: np.random.Generator
) -> dict[str, bool]:
    """Whether each object stays up in the best of three perturbed drop tests."""
    held = dict.fromkeys(scene.places, 0)
    trials = 0
    while any(max(count, trials - count) < _MAJORITY for count in held.values()):
        for name, place in scene.places.items():
            lift = _DROP * len(scene.beneath(name))
            x, y, z = np.add(place.position, (*random.normal(0, _JITTER, 2), lift))
            world.put(name, (x, y, z), place.yaw)
            heading = random.uniform(0, math.tau)
            world.push(name, (_NUDGE * math.cos(heading), _NUDGE * math.sin(heading), 0))
        world.settle(_SECONDS)
        for name, place in scene.places.items():
            held[name] += bool(world.pose(name)[0][2] > place.position[2] - FALL)
        trials += 1
    return {name: count >= _MAJORITY for name, count in held.items()}


def occlusion_labels(world: TableWorld, camera: SimCamera, scene: Scene) -> dict[str, bool]:
    """Take the stacks away, nearest first, and see how much more of each object then shows."""
    eye = camera.viewpoints[0].eye
    seen = camera.true_masks()
    stacks = sorted(scene.towers(), key=lambda s: math.dist(scene.places[s[0]].position, eye))
    labels = {}
    for stack in stacks:
        whole = camera.true_masks()
        for name in stack:
            labels[name] = bool(seen[name].sum() < (1 - HIDDEN_SHARE) * whole[name].sum())
            world.put(name, _OUT_OF_SIGHT)
    return labels


def _random_camera(world: TableWorld, scene: Scene, random: np.random.Generator) -> SimCamera:
    """Somewhere on the robot's side, with the whole scene in view."""
    top = max(place.position[2] for place in scene.places.values())
    target = np.array([*CENTRE, top / 2])
    azimuth, elevation = np.radians(random.uniform((-20, 15), (20, 35)))
    toward = np.array([math.sin(azimuth), -math.cos(azimuth), math.tan(elevation)])
    distance = random.uniform(0.5, 0.8)
    eye = target + distance * toward / np.linalg.norm(toward)
    radius = max(math.dist(place.position, target) for place in scene.places.values()) + 0.05
    fov = 2 * math.degrees(math.asin(max(radius, 0.14) / distance))
    x, y = random.uniform(-1, 1, 2)
    return SimCamera(
        world,
        IMAGE_SIZE,
        [Viewpoint(tuple(eye), tuple(target), fov)],
        light=(x, y, 1.0),
        ambient=random.uniform(0.45, 0.75),
        noise=_DEPTH_NOISE,
        seed=int(random.integers(2**31)),
    )
