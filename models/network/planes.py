"""A region of interest as the network sees it: small images of masks and depth.

They are redrawn from the scene that perception reported, not cut from a frame. So light, colour
and background are gone, and a remembered or supposed scene can be judged like a seen one.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...world.scene import Point, Scene
from .solids import Array, crossing

SIDE = 24
CHANNELS = 4
Planes = NDArray[np.float32]

_CONTACT_WINDOW = 0.06  # metres across
_SLICE = 0.002  # of a top or a base: what lies within this of the contact
_DEPTH_SCALE = 0.1
_STEPS = (np.arange(SIDE) + 0.5) / SIDE - 0.5
_ACROSS, _DOWN = (axis.reshape(-1, 1) for axis in np.meshgrid(_STEPS, _STEPS))
_UP = np.array([[0.0, 0.0, 1.0]])


def contact_planes(scene: Scene, thing: str, region: Sequence[str]) -> Planes:
    """Where `thing` meets its support, seen from below and centred on all that rests there.

    The planes: the support's top, the thing's base, the depth of the load, and an irregular top.
    """
    load = [name for name in region if name == thing or thing in scene.beneath(name)]
    bulk = [math.prod(scene.things[name].extent) for name in load]
    x, y, _ = np.average([scene.places[name].position for name in load], axis=0, weights=bulk)
    starts = np.hstack([x + _ACROSS * _CONTACT_WINDOW, y + _DOWN * _CONTACT_WINDOW, 0 * _DOWN])

    def slice_of(name: str, side: int) -> Array:
        enters, leaves = crossing(scene, name, starts, _UP)
        face = scene.places[name].position[2] + side * scene.things[name].extent[2] / 2
        inside = np.minimum(leaves, face + _SLICE) - np.maximum(enters, face - _SLICE)
        return np.asarray(np.clip(inside / _SLICE, 0, 1))

    support = scene.things.get(scene.places[thing].support)
    top = slice_of(support.id, 1) if support else np.ones(len(starts))
    irregular = np.full(len(starts), support is not None and support.surface != "flat")
    spans = (crossing(scene, name, starts, _UP) for name in load)
    depth = np.sum([np.maximum(leaves - enters, 0) for enters, leaves in spans], axis=0)
    return _stacked(top, slice_of(thing, -1), np.tanh(depth / _DEPTH_SCALE), irregular)


def view_planes(scene: Scene, thing: str, region: Sequence[str], eye: Point) -> Planes:
    """`thing` as seen from `eye`, among the other stacks of its region.

    The planes: its mask, the mask of what is nearer, their overlap, and how much nearer that is.
    """
    forward = np.subtract(scene.places[thing].position, eye)
    right = np.cross(forward, _UP[0] if forward[:2].any() else (0, 1, 0))
    down = np.cross(forward, right)
    window = 1.1 * math.hypot(*scene.things[thing].extent)
    offsets = _ACROSS * right / np.linalg.norm(right) + _DOWN * down / np.linalg.norm(down)
    distance = float(np.linalg.norm(forward))
    rays, start = (forward + window * offsets) / distance, np.array([eye])
    enters, leaves = crossing(scene, thing, start, rays)
    own = enters < leaves
    lead = np.zeros(len(rays))
    for name in region:
        if not {name, *scene.beneath(name)} & {thing, *scene.beneath(thing)}:
            enters, leaves = crossing(scene, name, start, rays)
            hit = (enters > 0) & (enters < leaves)
            lead = np.maximum(lead, np.where(hit, distance - enters, 0))
    return _stacked(own, lead > 0, own & (lead > 0), np.tanh(lead / _DEPTH_SCALE))


def _stacked(*planes: NDArray[np.generic]) -> Planes:
    return np.array(planes, dtype=np.float32).reshape(CHANNELS, SIDE, SIDE)
