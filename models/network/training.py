"""Trains the small network and exports it to ONNX. The one place where torch is imported."""

import io
import warnings
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...world.errors import import_extra
from .guessing import INPUT
from .planes import CHANNELS, SIDE, Planes

STEPS = 500
_BATCH = 48
_RATE = 4e-3
_WIDTHS = (CHANNELS, 12, 24, 32)
_SMOOTHING = 0.01  # a drop test is not a certainty, so the network should never claim one


def require_training() -> Any:
    """Torch, or an error that names the missing extra."""
    import_extra("onnx", "learn")
    return import_extra("torch", "learn")


def train(
    planes: Planes,
    labels: NDArray[np.bool_],
    seed: int,
    steps: int = STEPS,
    on_step: Callable[[], object] = lambda: None,
) -> bytes:
    """The weights of a network that gives the probability of a true label."""
    torch = require_training()
    torch.set_num_threads(1)  # the same seed then gives the same weights
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = _network(torch.nn).to(memory_format=torch.channels_last)  # twice as fast on a CPU
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, total_steps=steps)
    targets = np.where(labels, 1 - _SMOOTHING, _SMOOTHING).astype(np.float32)[:, None]
    for _ in range(steps):
        rows = random.integers(len(labels), size=_BATCH)
        batch = torch.from_numpy(_augmented(planes[rows]))
        scores = network(batch.contiguous(memory_format=torch.channels_last))
        wanted = torch.from_numpy(targets[rows])
        optimizer.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(scores, wanted).backward()
        optimizer.step()
        schedule.step()
        on_step()
    return _exported(torch, torch.nn.Sequential(network, torch.nn.Sigmoid()).eval())


def _network(nn: Any) -> Any:
    layers = []
    for inputs, outputs in pairwise(_WIDTHS):
        layers += [nn.Conv2d(inputs, outputs, 3, padding=1), nn.MaxPool2d(2), nn.ReLU()]
    features = _WIDTHS[-1] * (SIDE // 8) ** 2
    return nn.Sequential(*layers, nn.Flatten(), nn.Dropout(0.2), nn.Linear(features, 1))


def _augmented(batch: Planes) -> Planes:
    """Turns and mirror images, which change neither balance nor overlap."""
    parts = np.array_split(batch, 8)
    turned = [np.rot90(part, turn, (2, 3)) for turn, part in enumerate(parts)]
    return np.concatenate([*turned[:4], *(part[..., ::-1] for part in turned[4:])])


def _exported(torch: Any, network: Any) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # the newer exporter needs one more package
        torch.onnx.export(
            network,
            (torch.zeros(1, CHANNELS, SIDE, SIDE),),
            file,
            input_names=[INPUT],
            dynamic_axes={INPUT: {0: "regions"}},
            dynamo=False,
        )
    return file.getvalue()
