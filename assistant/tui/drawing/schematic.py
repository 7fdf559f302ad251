"""A picture of a believed scene, for when no camera looks at it."""

import numpy as np
from PIL import Image, ImageDraw

from ....world.colors import Rgb
from ....world.frame import Picture
from ....world.scene import FLOOR, HAND, Scene, Thing
from .labels import Box as PixelBox

_SIZE = (640, 480)
_DEPTH = 0.55  # how far up the picture a metre away from the robot goes, against a metre of height
_MOSTLY = 0.75
_BACKDROP, _TABLE, _TABLE_EDGE, _GRIPPER = (
    (68, 72, 86),
    (170, 154, 128),
    (120, 104, 82),
    (220, 222, 228),
)

Box = tuple[float, float, float, float]
# Outlines as seen from the side, in a unit square whose origin is its top left.
_SILHOUETTES: dict[str, tuple[tuple[float, float], ...]] = {
    "pyramid": ((0, 1), (0.5, 0), (1, 1)),
    "mug": ((0, 0), (0.72, 0), (0.72, 0.2), (1, 0.25), (1, 0.7), (0.72, 0.78), (0.72, 1), (0, 1)),
    "pitcher": ((0, 0), (0.7, 0), (0.7, 0.2), (1, 0.25), (1, 0.65), (0.8, 0.7), (0.75, 1),
                (0.1, 1), (0.05, 0.6), (0.2, 0.25)),
    "duck": ((0, 0.25), (0.2, 0), (0.5, 0), (0.55, 0.45), (1, 0.35), (0.85, 1), (0.2, 1),
             (0.1, 0.65), (0.2, 0.4)),
    "animal": ((0, 0.25), (0.2, 0), (0.9, 0.05), (1, 0.35), (0.9, 1), (0.7, 1), (0.7, 0.75),
               (0.4, 0.75), (0.4, 1), (0.2, 1), (0.2, 0.65), (0, 0.55)),
}  # fmt: skip


def draw_scene(scene: Scene) -> Picture:
    """The table from the robot's side and a little above, to scale."""
    outlines = _outlines(scene)
    table = (0.0, -scene.table[1] * _DEPTH, scene.table[0], 0.0)
    corners = np.array([table, *outlines.values()]).reshape(-1, 2)
    low, high = corners.min(axis=0), corners.max(axis=0)
    scale = 0.86 * float(min(_SIZE / (high - low)))
    shift = np.tile(np.divide(_SIZE, 2) - (low + high) / 2 * scale, 2)

    def in_pixels(box: Box) -> PixelBox:
        left, top, right, bottom = (round(side) for side in np.multiply(box, scale) + shift)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    image = Image.new("RGB", _SIZE, _BACKDROP)
    pen = ImageDraw.Draw(image)
    left, top, right, bottom = in_pixels(table)
    pen.rectangle((left, top, right, bottom + 10), _TABLE_EDGE)
    pen.rectangle((left, top, right, bottom), _TABLE)
    boxes = {thing: in_pixels(outline) for thing, outline in outlines.items()}
    for thing, box in boxes.items():
        if scene.supports[thing] == HAND:
            _draw_gripper(pen, box)
        _draw_thing(pen, scene.things[thing], box)
    return Picture(np.asarray(image), _in_sight(boxes))


def _in_sight(boxes: dict[str, PixelBox]) -> dict[str, PixelBox]:
    """A label on an object that nearer ones hide would seem to name one of those."""
    hidden = np.zeros(_SIZE[::-1], bool)
    seen = set()
    for thing, (left, top, right, bottom) in reversed(boxes.items()):
        if hidden[top:bottom, left:right].mean() < _MOSTLY:
            seen.add(thing)
        hidden[top:bottom, left:right] = True
    return {thing: box for thing, box in boxes.items() if thing in seen}


def _outlines(scene: Scene) -> dict[str, Box]:
    """Each object's box in metres, y downwards, farthest first."""
    outlines = {}
    standing = [thing for thing, on in scene.supports.items() if on not in (HAND, FLOOR)]
    for thing in sorted(standing, key=lambda thing: -scene.places[thing].position[1]):
        (x, y, z), (width, _, height) = scene.places[thing].position, scene.things[thing].extent
        middle = -(y * _DEPTH + z)
        outlines[thing] = (x - width / 2, middle - height / 2, x + width / 2, middle + height / 2)
    if held := scene.held:
        # Just over everything else, which keeps the picture's scale.
        x, (width, _, height) = scene.places[held].position[0], scene.things[held].extent
        bottom = min((box[1] for box in outlines.values()), default=0.0) - height / 2
        outlines[held] = (x - width / 2, bottom - height, x + width / 2, bottom)
    return outlines


def _draw_thing(pen: ImageDraw.ImageDraw, thing: Thing, box: Box) -> None:
    left, top, right, bottom = box
    width, height = right - left, bottom - top
    red, green, blue = thing.rgb
    shade: Rgb = (red * 3 // 5, green * 3 // 5, blue * 3 // 5)
    if points := _SILHOUETTES.get(thing.shape):
        pen.polygon([(left + x * width, top + y * height) for x, y in points], thing.rgb, shade)
    elif thing.shape in ("ball", "fruit"):
        pen.ellipse(box, thing.rgb, shade)
    elif thing.shape in ("cube", "box"):
        pen.rectangle(box, thing.rgb, shade, width=round(width / 20))
    else:
        pen.rounded_rectangle(box, width / 4, thing.rgb, shade)


def _draw_gripper(pen: ImageDraw.ImageDraw, box: Box) -> None:
    left, top, right, bottom = box
    bar, middle = (right - left) / 4, (left + right) / 2
    pen.rectangle((middle - bar, 0, middle + bar, max(top - bar, 0)), _GRIPPER)
    pen.rectangle((left - bar, top - 2 * bar, right + bar, top - bar), _GRIPPER)
    for finger in (left - bar, right):
        pen.rectangle((finger, top - bar, finger + bar, (top + bottom) / 2), _GRIPPER)
