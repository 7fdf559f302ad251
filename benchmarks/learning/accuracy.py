"""Stability and occlusion on held-out scenes: whybot beside the thesis's networks."""

from collections import defaultdict

import data
import numpy as np
from baselines import Attention, labels_by, whole_picture
from whybot.asp.program import built_in, bundled_learned
from whybot.assistant.learning.course import cycles
from whybot.assistant.learning.labelling import Labeller, score, train_networks
from whybot.models.learning.examples import TASKS
from whybot.models.network.guessing import Network, bundled_weights

SIZES = (30, 100, 200, 1000)
BASELINE_SIZES = {"LeNet": (100, 200, 1000), "AlexNet": (1000,)}


def by_whybot(axioms, weights):
    labeller = Labeller(axioms, {task: Network(task, each) for task, each in weights.items()})
    return [labeller(photo.seen) for photo in data.held_out()]


def systems(training, seed):
    """Each system's name and its labels for the held-out scenes."""
    seen = [photo.seen for photo in training]
    axioms = (*built_in(), *list(cycles(seen, built_in(), (), seed))[-1][1].axioms)
    yield "whybot", by_whybot(axioms, train_networks(seen, axioms, seed))
    yield "whybot's rules alone", by_whybot(axioms, {})
    for name, sizes in BASELINE_SIZES.items():
        if len(training) in sizes:
            for suffix, ask in (("", whole_picture), (" with attention", Attention(axioms))):
                yield name + suffix, labels_by(name, training, data.held_out(), ask, seed)


def main():
    testing = [photo.seen for photo in data.held_out()]
    labels = [seen.example.labels for seen in testing]
    found = sum(
        thing in seen.scene.things for seen in testing for thing in seen.example.labels["stable"]
    )
    print(f"Perception found {found} of {sum(len(each['stable']) for each in labels)} objects.")
    usual = [{"stable": {}, "occluded": dict.fromkeys(each["occluded"], False)} for each in labels]
    bundled = {task: bundled_weights(task).read_bytes() for task in TASKS}
    results = defaultdict(list)
    results["majority: stable, not occluded", 0].append(score(testing, usual))
    results["as bundled", 0].append(
        score(testing, by_whybot((*built_in(), *bundled_learned()), bundled))
    )
    for size in SIZES:
        for seed in data.SEEDS:
            for name, answers in systems(data.photos(seed)[:size], seed):
                results[name, size].append(score(testing, answers))
    print("| System | Scenes | Stability | Occlusion | Both |\n|---|---|---|---|---|")
    for (name, size), scores in results.items():
        shares = (
            [100 * s.accuracy(*tasks) for s in scores]
            for tasks in (["stable"], ["occluded"], TASKS)
        )
        cells = (f"{np.mean(each):.1f} ± {np.std(each):.1f}" for each in shares)
        print(f"| {name} | {size or ''} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
