"""The fixed grounding (thesis section 3.2.2): a bounding box, six pyramids and three distances."""

from collections.abc import Collection

import numpy as np

from ...world.geometry import FAR, TOUCHING
from .pairs import BORNE, POSITIONS, Pair

# On an exact diagonal, measuring noise must not choose between "left" and "behind".
_SIDEWAYS_BIAS = np.array([0.002, 0.002, 0, 0, 0, 0])
_SUNK = 0.015  # below a vessel's rim


def position(pair: Pair, allowed: Collection[str] = POSITIONS) -> str:
    """The region that holds most of the thing: the reference's box, or a pyramid on one face.

    The pyramids widen at 45 degrees from the box's faces, so a point is in the pyramid of the face
    that it is furthest beyond.
    """
    points, box = pair.thing.sample, pair.reference
    if allowed == BORNE:  # a bottle is in a bowl although most of it sticks out
        return "in" if pair.thing.low[2] < box.high[2] - _SUNK else "above"
    beyond = np.empty((len(points), 6))
    beyond[:, 0::2], beyond[:, 1::2] = box.low - points, points - box.high
    if "in" in allowed and (beyond.max(1) <= 0).mean() > 0.5:
        return "in"
    beyond += _SIDEWAYS_BIAS - [0 if name in allowed else np.inf for name in POSITIONS[:6]]
    return POSITIONS[int(np.bincount(beyond.argmax(1)).argmax())]


def distance(pair: Pair) -> str:
    """Equation 3.4, on the low end of the closest distances."""
    if TOUCHING < pair.box_gap < FAR / 2:
        return "not_touching"
    least = pair.closest[len(pair.closest) // 10]
    return "touching" if least <= TOUCHING else "not_touching" if least < FAR else "far"
