"""What `whybot see` makes of toys 3 to 5 cm across, with no catalogue, from random viewpoints.

python benchmarks/perception/toys.py [--scenes N]
"""

import argparse
import random
import sys
from collections import Counter
from pathlib import Path

from frames import counts, matches, score
from whybot.assistant.body.sight import survey_frame
from whybot.models.grounding.control import Grounding

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.captures import photographed, shoot, viewpoint
from support.random_tables import random_table

FIRST_SEED = 10_000  # lower seeds were used in development
LEAST_PIXELS = 150
ATTRIBUTES = ("color", "shape", "size", "surface")


def trial(seed, right):
    chance, scene = random.Random(seed), random_table(seed, 5 + seed % 5, flush=0)
    view = viewpoint(chance.uniform(0, 360), chance.uniform(25, 60), chance.uniform(0.6, 1))
    frame, masks = shoot(scene, view, noise=0.001)
    names = [name for name, mask in masks.items() if mask.sum() > LEAST_PIXELS]
    truth = sum(masks[name] * number for number, name in enumerate(names, 1))
    survey = survey_frame(photographed(frame), Grounding())
    ids = {number: id for id, number in survey.numbers.items()}
    found = {names[true - 1]: ids[own] for true, own in matches(survey.labels, truth).items()}
    for name, id in found.items():
        true, seen = scene.things[name], survey.scene.things[id]
        right.update(key for key in ATTRIBUTES if getattr(true, key) == getattr(seen, key))
        support = {**found, "table": "table"}.get(scene.supports[name])
        right["support"] += survey.scene.supports[id] == support
    return counts(survey.labels, truth)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=60)
    right = Counter()
    rows = [trial(FIRST_SEED + n, right) for n in range(parser.parse_args().scenes)]
    print(score(rows), *(f"{key} {count / sum(rows)[0]:.0%}" for key, count in right.items()))
