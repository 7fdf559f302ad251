"""Random tables of towers, and how a believed scene compares with the simulator's true one."""

import math
import random
from dataclasses import replace

from whybot.world.colors import PALETTE
from whybot.world.scene import PROPORTIONS, TABLE, WIDTHS, Placement, Scene, make_thing

SHAPES = [shape for shape in PROPORTIONS if shape != "mesh"]
BLOCKS = ["cube", "cube", "cube", "box", "cylinder"]


def random_table(seed, count, colors=None, flush=0.35, spacing=0.08):
    """Towers of up to five. With chance `flush`, a block repeats the one beneath it exactly."""
    chance = random.Random(seed)
    colors = colors or [color for color in PALETTE if color != "grey"]
    things, places, spots, below = {}, {}, [], None
    for number in range(count):
        name = f"thing_{number}"
        stacks = below and things[below].surface == "flat" and chance.random() < 0.6
        stacks = stacks and len(Scene(things, places).beneath(below)) < 4
        shape = chance.choice(chance.choice([SHAPES, BLOCKS]))
        thing = make_thing(name, shape, chance.choice(colors), chance.choice(list(WIDTHS)))
        yaw = chance.uniform(-math.pi, math.pi)
        if stacks:
            (x, y, z), base = places[below].position, things[below]
            if chance.random() < flush:
                thing, yaw = replace(base, id=name), places[below].yaw
            else:
                x, y = x + chance.uniform(-0.003, 0.003), y + chance.uniform(-0.003, 0.003)
            support, bottom = below, z + base.extent[2] / 2
        else:
            x, y = _free_spot(chance, spots, spacing)
            support, bottom = TABLE, 0.0
        things[name] = thing
        places[name] = Placement(support, (x, y, bottom + thing.extent[2] / 2), yaw)
        below = name
    return Scene(things, places)


def _free_spot(chance, spots, spacing):
    while True:
        spot = chance.uniform(0.04, 0.56), chance.uniform(0.04, 0.36)
        if all(math.dist(spot, other) > spacing for other in spots):
            spots.append(spot)
            return spot
        spacing *= 0.999


def twin_of(believed, truth, catalogue):
    """For a look with no prior, the true id of each believed one: look-alikes go by position."""

    def looks(name):
        thing = catalogue[name]
        return thing.shape, thing.extent, thing.rgb, thing.surface

    pairs = [(a, b) for a in truth.things for b in truth.things if looks(a) == looks(b)]
    pairs.sort(key=lambda p: math.dist(believed.places[p[0]].position, truth.places[p[1]].position))
    twins = {}
    for name, true_name in pairs:
        if name not in twins and true_name not in twins.values():
            twins[name] = true_name
    return twins


def wrong_supports(believed, truth, twins=None):
    """The things whose support is wrong, or that were taken for a thing somewhere else."""
    twins = twins or {name: name for name in truth.things}
    return [
        name
        for name, true_name in twins.items()
        if twins.get(believed.supports[name], believed.supports[name]) != truth.supports[true_name]
        or (
            truth.supports[true_name] != "floor"
            and math.dist(believed.places[name].position, truth.places[true_name].position) > 0.015
        )
    ]
