"""Changes to a labelled frame, as another camera or another day might make them."""

from dataclasses import replace

import cv2
import numpy as np


def _resampled(frame, truth, change, lens):
    color, depth, labels = (
        np.ascontiguousarray(change(a)) for a in (frame.color, frame.depth, truth)
    )
    return replace(frame, color=color, depth=depth, intrinsics=lens), labels


def mirrored(frame, truth):
    lens = replace(frame.intrinsics, cx=frame.depth.shape[1] - 1 - frame.intrinsics.cx)
    return _resampled(frame, truth, np.fliplr, lens)


def shifted(frame, truth):
    """Thinning then keeps the very pixels that it would have dropped."""
    lens = replace(frame.intrinsics, cx=frame.intrinsics.cx - 1, cy=frame.intrinsics.cy - 1)
    return _resampled(frame, truth, lambda image: image[1:, 1:], lens)


def rolled(frame, truth, degrees=12):
    lens, (height, width) = frame.intrinsics, frame.depth.shape
    turn = cv2.getRotationMatrix2D((lens.cx, lens.cy), degrees, 1)

    def change(image):
        empty = np.nan if image is frame.depth else 0
        pixels = image.astype(np.uint8) if image is truth else image
        return cv2.warpAffine(
            pixels, turn, (width, height), flags=cv2.INTER_NEAREST, borderValue=empty
        )

    return _resampled(frame, truth, change, lens)


def noisier(frame, truth):
    """1 mm more noise at one metre, and one pixel in fifty lost."""
    random, shape = np.random.default_rng(0), frame.depth.shape
    depth = frame.depth + 0.001 * frame.depth**2 * random.standard_normal(shape, np.float32)
    depth[random.random(shape) < 0.02] = np.nan
    return replace(frame, depth=depth), truth


def lamplit(frame, truth):
    return replace(frame, color=(frame.color * (0.85, 0.75, 0.6)).astype(np.uint8)), truth


DISTURBANCES = (mirrored, shifted, rolled, noisier, lamplit)
