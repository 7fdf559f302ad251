"""Uses the trained networks, through onnxruntime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...world.scene import Point, Scene
from ..learning.examples import Task
from .planes import Planes, contact_planes, view_planes

INPUT = "planes"


def bundled_weights(task: Task) -> Path:
    return Path(__file__).with_name(f"{task}.onnx")


def planes_for(task: Task, scene: Scene, thing: str, region: Sequence[str], eye: Point) -> Planes:
    if task == "stable":
        return contact_planes(scene, thing, region)
    return view_planes(scene, thing, region, eye)


class Network:
    def __init__(self, task: Task, weights: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # too small to gain from more
        self._task = task
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])

    def chance(self, scene: Scene, thing: str, region: Sequence[str], eye: Point) -> float:
        """The probability that the label is true. To be stable, every contact below must hold."""
        judged = (thing, *scene.beneath(thing)) if self._task == "stable" else (thing,)
        planes = np.stack([planes_for(self._task, scene, name, region, eye) for name in judged])
        return float(np.prod(self._session.run(None, {INPUT: planes})[0]))
