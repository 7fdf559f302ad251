"""From segments to a scene of things that no catalogue lists."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np

from ....world.colors import UNPAINTED, Rgb
from ....world.scene import PROPORTIONS, TABLE, Placement, Point, Scene, Thing, make_thing
from ..points import Floats, spread
from ..recognition.proposals import outline, reaches
from ..regions import Region, regions_of
from ..segmentation.segment import Segmentation
from ..segmentation.surfaces import smoothed
from .appearance import LARGEST_BLOCK, color_of, has_flat_top, shape_of, size_of, stands_square
from .supports import Body, find_supports

VESSELS = ("mug", "bowl")
GRIP_DEPTH = 0.02


@dataclass(frozen=True, slots=True)
class Grasp:
    """From above: the fingers meet at `position`, closing along `yaw` over `width` metres."""

    position: Point
    yaw: float
    width: float


@dataclass(frozen=True, eq=False)
class Description:
    scene: Scene  # without its pairwise relations
    labels: Mapping[str, int]  # each thing's label in the segmentation
    points: Mapping[str, Floats]


def grasp_of(thing: Thing, place: Placement) -> Grasp:
    (x, y, z), (long, wide, high) = place.position, thing.extent
    across = math.remainder(place.yaw + (math.pi / 2 if wide <= long else 0), math.pi)
    return Grasp((x, y, z + max(0.0, high / 2 - GRIP_DEPTH)), across, min(long, wide))


def describe(found: Segmentation, calibrated: bool = False) -> Description:
    """Unless the frame was calibrated, the origin is the near left corner of the visible table."""
    view = replace(found.view, depth=smoothed(found.view.depth, 0.008).astype(np.float32))
    regions = regions_of(view, found.view_labels, found.table.pose, 1000, 128)
    everything = np.vstack([found.table.outline, *(region.points[::8, :2] for region in regions)])
    corner = np.append(np.zeros(2) if calibrated else everything.min(0), 0)
    width, depth = np.maximum(everything.max(0) - corner[:2], 0.1).round(3).tolist()
    if not regions:
        return Description(Scene({}, {}, (width, depth)), {}, {})

    points = {region.label: region.points - corner for region in regions}
    white = max(0.5, float(np.quantile(view.color[::4, ::4].max(2), 0.98)) / 255)
    boxes = {label: _box(cloud) for label, cloud in points.items()}
    among_blocks = median(extent.max() for _, extent, _ in boxes.values()) < LARGEST_BLOCK
    shapes = {r.label: shape_of(r.samples, r.normals, boxes[r.label][1]) for r in regions}
    bodies = {label: Body(points[label], shape in VESSELS) for label, shape in shapes.items()}
    supports = find_supports(bodies)
    things, centres = {}, {}
    for region in regions:
        label, some = region.label, spread(len(region.rows), 300)
        (centre, sides, _), support = boxes[label], supports[label]
        bottom, top = bodies[label].heights
        bottom = 0.0 if support is None else min(bottom, bodies[support].heights[1])
        extent = np.maximum([*sides[:2], top - bottom], 0.005).round(4)
        color, rgb = color_of(view.color[region.rows[some], region.columns[some]], white)
        size = size_of(extent, shapes[label], among_blocks)
        surface = _surface(region, shapes[label], loaded=label in supports.values())
        thing = _thing(shapes[label], color, rgb, size, surface)
        things[label] = replace(thing, extent=tuple(extent.tolist()))
        centres[label] = np.round([*centre, (top + bottom) / 2], 4).tolist()

    ids = _ids(things, {label: centre[0] for label, centre in centres.items()})
    entries, places = {}, {}
    for label, name in ids.items():
        support, yaw = supports[label], boxes[label][2]
        entries[name] = replace(things[label], id=name)
        places[name] = Placement(
            TABLE if support is None else ids[support], tuple(centres[label]), yaw
        )
    return Description(
        Scene(entries, places, (width, depth)),
        {name: label for label, name in ids.items()},
        {name: points[label] for label, name in ids.items()},
    )


def _surface(region: Region, shape: str, loaded: bool) -> str:
    flat = has_flat_top(region.samples, region.normals) or (
        loaded and stands_square(region.normals)
    )
    return "flat" if flat and shape not in VESSELS else "irregular"


def _thing(shape: str, color: str, rgb: Rgb, size: str, surface: str) -> Thing:
    named = None if rgb == UNPAINTED else color  # a cloud may have no colours
    if shape in PROPORTIONS:
        return make_thing("", shape, named, size, None, surface, rgb=rgb)
    name = f"{named} {shape}" if named else shape
    return replace(make_thing("", "mesh", named, size, name, rgb=rgb), shape=shape)


def _box(points: Floats) -> tuple[Floats, Floats, float]:
    """The centre (x, y), extent and yaw of an upright box around the points, long side first."""
    yaw, _, _ = outline(reaches(points[:, :2]), None, None)
    turn = cv2.getRotationMatrix2D((0, 0), math.degrees(yaw), 1)[:, :2]
    local = np.sort(np.column_stack([points[:, :2] @ turn.T, points[:, 2]]), axis=0)
    low, high = local[len(local) // 200], local[-1 - len(local) // 200]
    extent = high - low
    if extent[1] > extent[0]:
        extent, yaw = extent[[1, 0, 2]], yaw + math.pi / 2
    return (low + high)[:2] / 2 @ turn, extent, round(math.remainder(yaw, math.pi), 3)


def _ids(things: Mapping[int, Thing], across: Mapping[int, float]) -> dict[int, str]:
    """Namesakes are numbered from the left."""
    totals, counts = Counter(thing.name for thing in things.values()), Counter[str]()
    ids = {}
    for label in sorted(things, key=across.__getitem__):
        counts[name := things[label].name] += 1
        ids[label] = name.replace(" ", "_") + (f"_{counts[name]}" if totals[name] > 1 else "")
    return ids
