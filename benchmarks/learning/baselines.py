"""The thesis's LeNet and AlexNet (section 4.2.3), with and without attention.

Each has six sigmoid outputs: the structure's stability, and the occlusion of five objects.
"""

import io
import sys

import numpy as np
import torch
from PIL import Image
from torch import nn
from whybot.asp.analysis.analyzer import Analyzer
from whybot.assistant.learning.labelling import Labeller
from whybot.assistant.learning.reasoning import ruled_labels
from whybot.models.learning.examples import TASKS, conclusion

OUTPUTS, BATCH = 6, 32


def lenet():
    """LeNet-5's layers, on the thesis's 56 x 56 colour input."""
    return nn.Sequential(
        nn.Conv2d(3, 6, 5), nn.MaxPool2d(2), nn.ReLU(),
        nn.Conv2d(6, 16, 5), nn.MaxPool2d(2), nn.ReLU(),
        nn.Flatten(), nn.Linear(16 * 11 * 11, 120), nn.ReLU(), nn.Linear(120, OUTPUTS),
    )  # fmt: skip


def alexnet():
    """AlexNet's layers at a quarter of the channels, on 99 x 99 pixels in place of 227 x 227.

    Without batch normalisation it hardly starts to learn in the steps that it is given.
    """

    def convolution(inputs, outputs, side, **options):
        return nn.Conv2d(inputs, outputs, side, **options), nn.BatchNorm2d(outputs), nn.ReLU()

    return nn.Sequential(
        *convolution(3, 24, 11, stride=4), nn.MaxPool2d(3, 2),
        *convolution(24, 64, 5, padding=2), nn.MaxPool2d(3, 2),
        *convolution(64, 96, 3, padding=1),
        *convolution(96, 96, 3, padding=1),
        *convolution(96, 64, 3, padding=1), nn.MaxPool2d(3, 2),
        nn.Flatten(), nn.Dropout(), nn.Linear(256, 256), nn.ReLU(),
        nn.Dropout(), nn.Linear(256, 256), nn.ReLU(), nn.Linear(256, OUTPUTS),
    )  # fmt: skip


# Layers, the input's side, training steps and Adam's rate.
NETWORKS = {"LeNet": (lenet, 56, 1000, 1e-3), "AlexNet": (alexnet, 99, 800, 1e-3)}


def whole_picture(photo):
    """The labels known in advance (none), and one question: a box and what each output is for."""
    slots = {1 + index: ("occluded", thing) for index, thing in enumerate(photo.slots)}
    return {"stable": {}, "occluded": {}}, [(None, {0: ("stable", "structure"), **slots})]


class Attention:
    """The same normal axioms and regions as whybot's own network is given."""

    def __init__(self, axioms):
        self.regions = Labeller(axioms, {})
        self.rules = Analyzer(tuple(a for a in axioms if not (a.is_default and conclusion(a))))

    def __call__(self, photo):
        seen, known, questions = photo.seen, {}, []
        for task in TASKS:
            ruled = ruled_labels(self.rules, seen.scene, task)
            truth = seen.example.labels[task]
            known[task] = {thing: ruled.get(thing) is not False for thing in truth}
            left = [thing for thing in truth if ruled.get(thing, True) is None]
            if not left or (task == "stable" and False in ruled.values()):
                continue
            region = {name for thing in left for name in self.regions.region(seen, task, thing)}
            order = photo.ordered(seen.scene, sorted(region))[: OUTPUTS - 1]
            slots = {1 + i: (task, thing) for i, thing in enumerate(order) if thing in left}
            outputs = {0: (task, "structure")} if task == "stable" else slots
            questions.append((_box(photo, region), outputs))
        return known, questions


def labels_by(name, training, testing, ask, seed):
    """Train a network on the questions that `ask` poses, and label the testing photos with it."""
    layers, side, steps, rate = NETWORKS[name]
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    images, wanted = [], []
    for photo in training:
        truth = photo.seen.example.labels
        for box, outputs in ask(photo)[1]:
            images.append(_image(photo, box, side))
            wanted.append(np.full(OUTPUTS, np.nan, np.float32))
            for index, (task, thing) in outputs.items():
                wanted[-1][index] = truth[task].get(thing, all(truth[task].values()))
    images, wanted = torch.stack(images), torch.from_numpy(np.array(wanted))
    network = layers().to(memory_format=torch.channels_last)
    optimizer = torch.optim.Adam(network.parameters(), rate)
    for _ in range(steps):
        rows = torch.randint(len(images), (BATCH,))
        asked = ~wanted[rows].isnan()
        scores = network(images[rows].contiguous(memory_format=torch.channels_last))
        optimizer.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(
            scores[asked], wanted[rows][asked]
        ).backward()
        optimizer.step()
    network.eval()
    _print_fit(name, network, images, wanted)
    answers = []
    for photo in testing:
        ruled, questions = ask(photo)
        known = {task: dict(labels) for task, labels in ruled.items()}
        for box, outputs in questions:
            scores = network(_image(photo, box, side)[None])[0].tolist()
            for index, (task, thing) in outputs.items():
                known[task][thing] = scores[index] > 0
        answers.append(known)
    return answers


def _print_fit(name, network, images, wanted):
    """A baseline that cannot fit its own training set was stopped too early."""
    with torch.no_grad():
        scores = torch.cat([network(batch) for batch in images.split(100)])
    asked = ~wanted.isnan()
    fit = ((scores > 0) == (wanted > 0.5))[asked].float().mean()
    print(f"{name} fits {fit:.1%} of its labels for {len(images)} pictures", file=sys.stderr)


def _box(photo, region):
    """A square around the region's objects."""
    scene, corners = photo.seen.scene, []
    for thing in region:
        u, v, depth = photo.pixel(scene.places[thing].position)
        reach = 0.7 * max(scene.things[thing].extent) * photo.lens.fx / depth
        corners += [(u - reach, v - reach), (u + reach, v + reach)]
    low, high = np.min(corners, axis=0), np.max(corners, axis=0)
    centre, half = (low + high) / 2, (high - low).max() / 2
    return tuple(round(value) for value in (*(centre - half), *(centre + half)))


def _image(photo, box, side):
    picture = Image.open(io.BytesIO(photo.png)).crop(box).resize((side, side))
    return torch.from_numpy(np.array(picture)).permute(2, 0, 1) / 127.5 - 1
