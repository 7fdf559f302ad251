"""Pictures of what was seen, for people."""

import colorsys
import math
from collections.abc import Mapping
from itertools import product

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..points import Floats, Labels


def boxes_of(labels: Labels, numbers: Mapping[str, int]) -> dict[str, tuple[int, int, int, int]]:
    boxes = {}
    for name, number in numbers.items():
        left, top, width, height = cv2.boundingRect((labels == number).view(np.uint8))
        if width:
            boxes[name] = (left, top, left + width - 1, top + height - 1)
    return boxes


def labelled_picture(
    color: NDArray[np.uint8], labels: Labels, numbers: Mapping[str, int]
) -> Image.Image:
    """Each object tinted, outlined and named."""
    hues = np.arange(labels.max() + 1) * 0.618 % 1
    tints = (np.array([colorsys.hsv_to_rgb(hue, 0.8, 1) for hue in hues]) * 255).astype(np.uint8)
    tinted = cv2.addWeighted(color, 0.7, tints[labels], 0.3, 0)
    pixels = np.where(labels[..., None] > 0, tinted, color)
    spread = cv2.morphologyEx(labels.astype(np.uint16), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    edge = (spread > 0) & (labels > 0)
    pixels[edge] = tints[labels[edge]]
    image = Image.fromarray(pixels)
    height = max(11, image.width // 50)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(height)
    # What it costs to write over each pixel: much for a small object, and most for another name.
    prices = (1 / np.bincount(labels.ravel()).clip(1)).astype(np.float32)
    prices[0] = 0
    cost = prices[labels]
    captions = []
    for name, (left, top, right, bottom) in boxes_of(labels, numbers).items():
        own = np.pad(labels[top : bottom + 1, left : right + 1] == numbers[name], 1)
        # The deepest pixel of the region is inside it, whatever its shape.
        x, y = cv2.minMaxLoc(cv2.distanceTransform(own.view(np.uint8), cv2.DIST_L2, 3))[3]
        anchor = left + x - 1, top + y - 1
        spot = _claim_spot(cost, anchor, int(pen.textlength(name, font)) + 6, height + 4)
        pen.line([anchor, spot], "white")
        captions.append((spot, name))
    for spot, name in captions:
        pen.text(spot, name, "white", font, "mm", stroke_width=2, stroke_fill="black")
    return image


def _claim_spot(cost: Floats, anchor: tuple[int, int], width: int, height: int) -> tuple[int, int]:
    """The centre for a caption: near its anchor, where it hides least."""
    rows, columns = cost.shape

    def window(x: int, y: int) -> Floats:
        return cost[
            max(0, y - height // 2) : y + height // 2, max(0, x - width // 2) : x + width // 2
        ]

    spots = [
        (
            min(max(anchor[0] + across * width // 3, width // 2), columns - width // 2),
            min(max(anchor[1] + down * height // 2, height // 2), rows - height // 2),
        )
        for across, down in product(range(-3, 4), range(-6, 7))
    ]
    best = min(spots, key=lambda spot: window(*spot).sum() + math.dist(spot, anchor) / height / 8)
    window(*best)[:] = 1
    return best
