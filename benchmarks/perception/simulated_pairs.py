"""Pairs of household-sized objects and furniture, posed in one relation and seen by a camera."""

import math
import random
from dataclasses import replace

import numpy as np
from whybot.models.grounding.pairs import Cloud, Pair
from whybot.models.perception.points import points_at, spread
from whybot.sim.camera import SimCamera, Viewpoint
from whybot.world.scene import PROPORTIONS, Scene, make_thing

SHAPES = [shape for shape in PROPORTIONS if shape != "mesh"]
BEARINGS = {"right": 0, "behind": 90, "left": 180, "front": 270}
WEDGE = 30  # degrees to either side: nearer to a diagonal, two words would fit
BOARD = 0.012
LEAST_PIXELS = 30
TABLE = (3.0, 3.0)

# An object is a list of parts: (shape, extent, centre, yaw).


def _item(chance, x=0.0, y=0.0, bottom=0.0, widths=(0.05, 0.14), shapes=SHAPES):
    shape, width = chance.choice(shapes), chance.uniform(*widths)
    extent = tuple(width * share for share in PROPORTIONS[shape])
    return [(shape, extent, (x, y, bottom + extent[2] / 2), chance.uniform(-math.pi, math.pi))]


def _boards(*boards):
    return [("box", extent, centre, 0.0) for extent, centre in boards]


def _stool(wide, deep, high):
    corners = [(x * (wide - 0.02) / 2, y * (deep - 0.02) / 2) for x in (-1, 1) for y in (-1, 1)]
    legs = (((0.02, 0.02, high), (x, y, high / 2)) for x, y in corners)
    return _boards(((wide, deep, BOARD), (0, 0, high - BOARD / 2)), *legs)


def _shelf(wide, deep, high):
    """One compartment, open at the front."""
    return _boards(
        *(((wide, deep, BOARD), (0, 0, z)) for z in (BOARD / 2, high - BOARD / 2)),
        *(((BOARD, deep, high), (side * wide / 2, 0, high / 2)) for side in (-1, 1)),
        ((wide, BOARD, high), (0, deep / 2, high / 2)),
    )


def _crate(wide, deep, high):
    return _boards(
        ((wide, deep, BOARD), (0, 0, BOARD / 2)),
        *(((BOARD, deep, high), (side * wide / 2, 0, high / 2)) for side in (-1, 1)),
        *(((wide, BOARD, high), (0, side * deep / 2, high / 2)) for side in (-1, 1)),
    )


def _posed(relation, chance):
    """The thing and its reference. About half of the references are furniture."""
    wide, deep, high = (chance.uniform(*span) for span in ((0.3, 0.45), (0.22, 0.3), (0.22, 0.32)))
    x, y = chance.uniform(-0.4, 0.4) * (wide - 0.14), chance.uniform(-0.4, 0.4) * (deep - 0.14)
    furniture = chance.random() < 0.5
    if relation == "in":
        holder = _shelf(wide, deep, high) if furniture else _crate(wide, deep, 0.6 * high)
        return _item(chance, x, y, BOARD, (0.05, 0.11)), holder
    if relation in BEARINGS:
        angle = math.radians(BEARINGS[relation] + chance.uniform(-WEDGE, WEDGE))
        away = chance.uniform(0.13, 0.4)
        x, y = away * math.cos(angle), away * math.sin(angle)
        if not furniture:
            return _item(chance, x, y), _item(chance)
        side = math.radians(BEARINGS[relation])
        x, y = x + wide / 2 * math.cos(side), y + deep / 2 * math.sin(side)
        return _item(chance, x, y), chance.choice([_stool, _shelf, _crate])(wide, deep, high)
    if furniture and relation == "below":
        return _item(chance, x, y), _stool(wide, deep, high)
    if furniture:
        return _item(chance, x, y, high), chance.choice([_stool, _shelf])(wide, deep, high)
    base = _item(chance, shapes=["cube", "box", "cylinder"], widths=(0.08, 0.16))
    load = _item(chance, x / 5, y / 5, base[0][1][2])
    return (load, base) if relation == "above" else (base, load)


def _seen(world, objects, chance):
    """Each object's visible points, from a camera somewhere before them. None if one is hidden."""
    world.reset(Scene({}, {}, TABLE))
    middle = np.array([*TABLE, 0]) / 2
    for owner, parts in enumerate(objects):
        for number, (shape, extent, centre, yaw) in enumerate(parts):
            part = replace(make_thing(f"{owner} {number}", shape), extent=extent)
            world.add(part, middle + centre, yaw)
    eye = middle + np.array([chance.uniform(-0.3, 0.3), -1.2, chance.uniform(0.5, 1.1)])
    view = Viewpoint(tuple(eye), (*middle[:2], 0.1), 45)
    camera = SimCamera(world, (240, 180), [view], noise=0.002, seed=chance.randrange(2**32))
    frame, masks, clouds = camera.capture(), camera.true_masks(), []
    for owner, parts in enumerate(objects):
        rows, columns = np.nonzero(sum(masks[f"{owner} {n}"] for n in range(len(parts))))
        if len(rows) < LEAST_PIXELS:
            return None
        some = spread(len(rows), 1000)
        clouds.append(Cloud(points_at(frame, rows[some], columns[some], frame.pose)))
    return Pair(*clouds)


def simulated_pairs(world, relation, count, seed):
    chance, pairs = random.Random(f"{relation} {seed}"), []
    while len(pairs) < count:
        if pair := _seen(world, _posed(relation, chance), chance):
            pairs.append(pair)
    return pairs
