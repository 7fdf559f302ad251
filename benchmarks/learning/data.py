"""The scenes that the learning benchmarks share."""

import argparse
import io
import pickle
import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from whybot.assistant.learning.observations import Observation, observe, simulate
from whybot.models.learning.examples import TASKS, Cases
from whybot.world.frame import Intrinsics

SEEDS = (101, 102, 103)
TRAINING_SCENES = 1000
HELD_OUT_SEED, HELD_OUT_SCENES = 200, 600


@dataclass(frozen=True, eq=False)
class Photo:
    """An observation, with the picture that the thesis's networks are given."""

    seen: Observation
    png: bytes
    pose: np.ndarray
    lens: Intrinsics
    slots: tuple[str, ...] = ()  # the true objects in the order of the networks' outputs

    def pixel(self, point):
        x, y, z = (np.asarray(point) - self.pose[:3, 3]) @ self.pose[:3, :3]
        return self.lens.fx * x / z + self.lens.cx, self.lens.fy * y / z + self.lens.cy, z

    def ordered(self, scene, things):
        """Stacks from left to right in the picture, and each from the bottom."""

        def place(thing):
            stack = (thing, *scene.beneath(thing))
            return self.pixel(scene.places[stack[-1]].position)[0], len(stack)

        return tuple(sorted(things, key=place))


def photograph(sample):
    file = io.BytesIO()
    Image.fromarray(sample.frame.color).save(file, "PNG", compress_level=1)
    photo = Photo(observe(sample), file.getvalue(), sample.frame.pose, sample.frame.intrinsics)
    return replace(photo, slots=photo.ordered(sample.truth, sample.truth.things))


@cache
def folder():
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("folder", type=Path, help="where the scenes are kept between runs")
    return parser.parse_args().folder


@cache
def photos(seed, count=TRAINING_SCENES):
    file = folder() / f"{count}-scenes-of-seed-{seed}.pickle"
    if not file.exists():
        folder().mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(list(simulate(count, seed, photograph))))
    return pickle.loads(file.read_bytes())


def held_out():
    return photos(HELD_OUT_SEED, HELD_OUT_SCENES)


@cache
def held_out_cases():
    return {task: Cases([photo.seen.example for photo in held_out()], task) for task in TASKS}
