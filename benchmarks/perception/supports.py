"""What rests on what: in random simulated scenes, and in the real frames if their folder is given.

python benchmarks/perception/supports.py [--scenes N] [--real DATA/rgbd]
"""

import argparse
import math
import sys
from pathlib import Path

import numpy as np
from frames import frames_in, ids_by_true_label, labelled_supports
from whybot.assistant.body.sight import CameraEyes, survey_capture
from whybot.assistant.memory import Memory
from whybot.sim.camera import SimCamera
from whybot.sim.table import TableWorld

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.random_tables import random_table, twin_of, wrong_supports

FIRST_SEED = 10_000  # lower seeds were used in development
NOISE = 0.002  # metres at one metre
SETTINGS = {
    "5 to 9 objects": (lambda seed: random_table(seed, 5 + seed % 5), 1),
    "5 to 9, all red or white": (
        lambda seed: random_table(seed, 5 + seed % 5, ["red", "white"]),
        3,
    ),
    "20 objects": (lambda seed: random_table(seed, 20, spacing=0.07), 6),
}


def simulated(title, make, scenes, world):
    """Each scene is seen once knowing only the catalogue, and once expecting what it sees."""
    wrong, total, errors = np.zeros(2, int), 0, []
    for seed in range(FIRST_SEED, FIRST_SEED + scenes):
        world.reset(scene := make(seed))
        world.settle(0.5)
        truth, camera = world.true_scene(), SimCamera(world, noise=NOISE, seed=seed)
        with Memory(None) as memory:
            blind = CameraEyes(camera, scene.things, scene.table, memory).look(None)
            tracked = CameraEyes(camera, scene.things, scene.table, memory).look(scene)
        twins = twin_of(blind, truth, scene.things)
        wrong += len(wrong_supports(blind, truth, twins)), len(wrong_supports(tracked, truth))
        total += len(scene.things)
        errors += [
            1000 * math.dist(tracked.places[name].position, place.position)
            for name, place in truth.places.items()
            if truth.is_clear(name) and place.support != "floor"
        ]
    blind, tracked = 100 * (1 - wrong / total)
    median, high = np.quantile(errors, (0.5, 0.99))
    print(
        f"{title}: {scenes} scenes, {total} objects; right with no prior {blind:.1f}%, tracked "
        f"{tracked:.1f}%; position error of clear objects {median:.1f} mm, 99% within {high:.1f} mm"
    )


def real(data):
    right = total = 0
    with Memory(None) as memory:
        for frame in frames_in(data):
            survey = survey_capture(frame, memory)
            ids = ids_by_true_label(survey, frame)
            for label, acceptable in labelled_supports(frame).items():
                found = survey.scene.supports.get(ids.get(label), "missed")
                right += found in map(ids.get, acceptable)
                total += 1
    print(f"real frames, against model-labelled supports: {right} of {total}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=240)
    parser.add_argument("--real", type=Path)
    arguments = parser.parse_args()
    with TableWorld() as table:
        for name, (maker, fewer) in SETTINGS.items():
            simulated(name, maker, max(1, arguments.scenes // fewer), table)
    if arguments.real:
        real(arguments.real)
