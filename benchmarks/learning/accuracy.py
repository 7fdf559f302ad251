"""Stability and occlusion on held-out scenes: whybot beside the thesis's networks."""

from collections import defaultdict
from functools import cache

import data
import numpy as np
from baselines import Attention, labels_by, whole_picture
from whybot.asp.analysis.analyzer import Analyzer
from whybot.asp.program import built_in, bundled_learned
from whybot.assistant.learning.course import cycles
from whybot.assistant.learning.labelling import Labeller, score, train_networks
from whybot.assistant.learning.reasoning import ruled_labels
from whybot.models.learning.examples import TASKS
from whybot.models.network.guessing import Network, bundled_weights

SIZES = (100, 200, 1000)


def by_whybot(axioms, weights):
    labeller = Labeller(axioms, {task: Network(task, each) for task, each in weights.items()})
    return [labeller(photo.seen) for photo in data.held_out()]


def defaults_first(axioms, answers):
    """As in conversation, where a default gives the verdict and the network may only dissent."""
    analyzer = Analyzer(axioms)
    for photo, labels in zip(data.held_out(), answers, strict=True):
        ruled = {task: ruled_labels(analyzer, photo.seen.scene, task) for task in TASKS}
        yield {
            task: labels[task] | {name: said for name, said in found.items() if said is not None}
            for task, found in ruled.items()
        }


def print_bundled():
    axioms = (*built_in(), *bundled_learned())
    answers = by_whybot(axioms, {task: bundled_weights(task).read_bytes() for task in TASKS})
    print_row("As bundled", "", [answers])
    print_row("As bundled, defaults first", "", [list(defaults_first(axioms, answers))])
    print_row("As bundled, rules alone", "", [by_whybot(axioms, {})])


def systems(training, seed):
    """Each system's name and its labels for the held-out scenes."""
    seen = [photo.seen for photo in training]
    axioms = (*built_in(), *list(cycles(seen, built_in(), (), seed))[-1][1].axioms)
    yield "whybot", by_whybot(axioms, train_networks(seen, axioms, seed))
    attention, testing = cache(Attention(axioms)), data.held_out()
    yield "LeNet with attention", labels_by("LeNet", training, testing, attention, seed)
    if len(training) == max(SIZES):
        yield "LeNet", labels_by("LeNet", training, testing, whole_picture, seed)


def print_size(size):
    results = defaultdict(list)
    for seed in data.SEEDS:
        for name, answers in systems(data.photos(seed)[:size], seed):
            results[name].append(answers)
    for name, runs in results.items():
        print_row(name, size, runs)


def print_alexnets():
    """On one seed, as they are the slowest by far."""
    seed, attention = data.SEEDS[0], Attention((*built_in(), *bundled_learned()))
    for name, ask in (("AlexNet with attention", attention), ("AlexNet", whole_picture)):
        answers = labels_by("AlexNet", data.photos(seed), data.held_out(), ask, seed)
        print_row(name, data.TRAINING_SCENES, [answers])


def print_row(name, size, runs):
    """The mean and standard deviation over the runs, in per cent."""
    scores = [score([photo.seen for photo in data.held_out()], answers) for answers in runs]
    columns = (["stable"], ["occluded"], TASKS)
    shares = ([100 * each.accuracy(*tasks) for each in scores] for tasks in columns)
    cells = (f"{np.mean(each):.1f}" + f" ± {np.std(each):.1f}" * (len(runs) > 1) for each in shares)
    print(f"| {name} | {size} | {' | '.join(cells)} |", flush=True)


def main():
    testing = [photo.seen for photo in data.held_out()]
    labels = [seen.example.labels for seen in testing]
    found = sum(
        thing in seen.scene.things for seen in testing for thing in seen.example.labels["stable"]
    )
    print(f"Perception found {found} of {sum(len(each['stable']) for each in labels)} objects.")
    print("| System | Scenes | Stability | Occlusion | Both |\n|---|---|---|---|---|")
    usual = [{"stable": {}, "occluded": dict.fromkeys(each["occluded"], False)} for each in labels]
    print_row("Majority: stable, not occluded", "", [usual])
    for size in SIZES:
        print_size(size)
    print_alexnets()
    print_bundled()


if __name__ == "__main__":
    main()
