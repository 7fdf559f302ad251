"""A picture as lines of a terminal: framed on its objects, labelled, and with some of them lit."""

import itertools
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from ....world.frame import Picture
from .cells import GLYPHS, to_cells
from .labels import Box, Label, place_labels

_MARGIN = 0.08  # around the objects, as a share of their span
_CLOSEST = 0.35  # the least share of the picture's width that is shown
_UNLIT = 0.68  # the brightness outside the spotlights
_GLOW = 0.02  # the width of a spotlight's soft edge, as a share of the view's
_LABEL = Style(color="#e6e9f0", bgcolor="#1c202c")
_LIT_LABEL = Style(color="#101218", bgcolor="#ffd866", bold=True)


def bounds(boxes: Iterable[Box]) -> Box | None:
    if not (sides := list(zip(*boxes, strict=True))):
        return None
    return min(sides[0]), min(sides[1]), max(sides[2]), max(sides[3])


def paint(
    picture: Picture,
    subject: Box | None,
    names: Mapping[str, str],
    lit: Collection[str],
    size: tuple[int, int],
) -> list[Strip]:
    """`subject` is the part of the picture that must be in view; `size` is in cells."""
    columns, rows = size
    window = _window(picture, subject, columns / (2 * rows))
    cell = np.tile((window[2:] - window[:2]) / size, 2)
    boxes = {}
    for thing, box in picture.boxes.items():
        left, top, right, bottom = np.round((box - np.tile(window[:2], 2)) / cell).astype(int)
        left, top = min(max(left, 0), columns - 1), min(max(top, 0), rows - 1)
        right, bottom = min(max(right, left + 1), columns), min(max(bottom, top + 1), rows)
        boxes[thing] = (left, top, right, bottom)
    pixels = _sample(picture, window, (2 * columns, 2 * rows))
    if spots := [boxes[thing] for thing in lit if thing in boxes]:
        pixels *= _spotlights(spots, size)[..., None]
    lines = [_line(*row) for row in zip(*to_cells(pixels), strict=True)]
    for label in place_labels(boxes, names, lit, size):
        lines[label.row] = _with_label(lines[label.row], label)
    return lines


def _window(picture: Picture, subject: Box | None, aspect: float) -> NDArray[np.float64]:
    """A box of that aspect around the subject, inside the picture as far as it can be."""
    whole = np.array(picture.color.shape[1::-1], float)
    low, high = np.reshape(subject or (0, 0, *whole), (2, 2))
    padded = np.minimum((high - low) * (1 + 2 * _MARGIN), whole)
    width = max(padded[0], padded[1] * aspect, whole[0] * _CLOSEST)
    span = np.array([width, width / aspect])
    spare = whole - span
    corner = np.where(spare < 0, spare / 2, np.clip((low + high - span) / 2, 0, np.abs(spare)))
    return np.round(np.concatenate([corner, corner + span]))


def _sample(
    picture: Picture, window: NDArray[np.float64], size: tuple[int, int]
) -> NDArray[np.float32]:
    left, top, right, bottom = window.astype(int)
    cropped = Image.new("RGB", (right - left, bottom - top), tuple(picture.color[0, 0]))
    cropped.paste(Image.fromarray(picture.color), (-left, -top))
    return np.asarray(cropped.resize(size, Image.Resampling.NEAREST), np.float32).copy()


def _spotlights(spots: Iterable[Box], size: tuple[int, int]) -> NDArray[np.float32]:
    """The brightness of each pixel: full on the boxes, and fading around them."""
    mask, glow = Image.new("L", (2 * size[0], 2 * size[1])), _GLOW * 2 * size[0]
    for box in spots:
        reach = np.multiply(box, 2) + glow * np.array([-2, -1, 2, 1]) - (0, 0, 1, 1)
        ImageDraw.Draw(mask).ellipse(reach.tolist(), 255)
    blurred = mask.filter(ImageFilter.GaussianBlur((glow, glow / 2)))  # pixels are twice as tall
    return _UNLIT + np.asarray(blurred, np.float32) * np.float32((1 - _UNLIT) / 255)


def _color(packed: int) -> Color:
    return Color.from_rgb(*packed.to_bytes(3))


def _line(glyphs: NDArray[np.intp], inks: NDArray[np.intp], papers: NDArray[np.intp]) -> Strip:
    cells = zip(glyphs.tolist(), inks.tolist(), papers.tolist(), strict=True)
    segments = [
        Segment(GLYPHS[glyph] * len(list(run)), Style.from_color(_color(ink), _color(paper)))
        for (glyph, ink, paper), run in itertools.groupby(cells)
    ]
    return Strip(segments, len(glyphs))


def _with_label(line: Strip, label: Label) -> Strip:
    text = Strip([Segment(label.text, _LIT_LABEL if label.lit else _LABEL)])
    end = label.column + cell_len(label.text)
    return Strip.join([line.crop(0, label.column), text, line.crop(end, line.cell_length)])
