"""Pictures of what was seen, for people."""

import colorsys
from collections.abc import Mapping

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ..points import Labels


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
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(max(11, image.width // 50))
    for name, number in numbers.items():
        # The deepest pixel of the region is inside it, whatever its shape.
        depth = cv2.distanceTransform(np.pad(labels == number, 1).view(np.uint8), cv2.DIST_L2, 3)
        x, y = cv2.minMaxLoc(depth)[3]
        half = pen.textlength(name, font) / 2
        spot = min(max(x, half), image.width - half), y
        pen.text(spot, name, "white", font, "mm", stroke_width=2, stroke_fill="black")
    return image
