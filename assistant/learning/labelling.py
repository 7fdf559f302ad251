"""The whole system of thesis section 4.2: rules label what they can, and networks the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...asp.analysis.analyzer import Analyzer
from ...models.learning.examples import HAZARD, TASKS, Task, conclusion
from ...models.network.attention import region_of, relations_of_interest
from ...models.network.guessing import Network, planes_for
from ...models.network.training import train
from ...world.logic import Axiom
from .observations import Observation
from .reasoning import ruled_labels

Labels = dict[Task, dict[str, bool]]

_PLAIN_SHARE = 0.1  # of the objects on the table or in the open, which are many and all alike


@dataclass(frozen=True)
class Score:
    """Right answers: one for each scene's structures, and one for each object's occlusion."""

    right: Mapping[Task, int]
    asked: Mapping[Task, int]

    def accuracy(self, *tasks: Task) -> float:
        return sum(self.right[task] for task in tasks) / sum(self.asked[task] for task in tasks)


def score(observations: Sequence[Observation], answers: Sequence[Labels]) -> Score:
    pairs = [(seen.example.labels, said) for seen, said in zip(observations, answers, strict=True)]
    stable = [all(true["stable"].values()) == all(said["stable"].values()) for true, said in pairs]
    occluded = [
        label == said["occluded"][thing]
        for true, said in pairs
        for thing, label in true["occluded"].items()
    ]
    return Score(
        {"stable": sum(stable), "occluded": sum(occluded)},
        {"stable": len(stable), "occluded": len(occluded)},
    )


class Labeller:
    """A default gives way to a network. With no network, no warning means no hazard."""

    def __init__(self, axioms: Sequence[Axiom], networks: Mapping[Task, Network]) -> None:
        self._networks = networks
        self._relations = {task: relations_of_interest(task, axioms) for task in TASKS}
        overruled = [a for a in axioms if networks and a.is_default and conclusion(a)]
        self._analyzer = Analyzer(tuple(axiom for axiom in axioms if axiom not in overruled))

    def __call__(self, seen: Observation) -> Labels:
        return {task: self._label(seen, task) for task in TASKS}

    def region(self, seen: Observation, task: Task, thing: str) -> tuple[str, ...]:
        return region_of(thing, seen.scene, seen.example.facts, self._relations[task])

    def _label(self, seen: Observation, task: Task) -> dict[str, bool]:
        # An object that was not seen at all is hidden, and nothing suggests that it will fall.
        labels = dict.fromkeys(seen.example.labels[task], True)
        for thing, ruled in ruled_labels(self._analyzer, seen.scene, task).items():
            if ruled is None and task in self._networks:
                region = self.region(seen, task, thing)
                ruled = self._networks[task].chance(seen.scene, thing, region, seen.eye) >= 0.5
            labels[thing] = not HAZARD[task] if ruled is None else ruled
        return labels


def train_networks(
    observations: Sequence[Observation],
    axioms: Sequence[Axiom],
    seed: int,
    on_step: Callable[[], object] = lambda: None,
) -> dict[Task, bytes]:
    """Each network's weights, trained on the regions that `axioms` point to."""
    attention, random = Labeller(axioms, {}), np.random.default_rng(seed)
    weights = {}
    for task in TASKS:
        planes, labels = [], []
        for seen in observations:
            truth = seen.example.labels[task]
            for thing in (thing for thing in seen.scene.things if thing in truth):
                region = attention.region(seen, task, thing)
                if _is_instructive(seen, task, thing, region) or random.random() < _PLAIN_SHARE:
                    if task == "stable" and not all(map(truth.get, seen.scene.beneath(thing))):
                        continue  # it fell with what was under it, whatever its own footing
                    planes.append(planes_for(task, seen.scene, thing, region, seen.eye))
                    labels.append(truth[thing])
        weights[task] = train(np.array(planes), np.array(labels), seed, on_step=on_step)
    return weights


def _is_instructive(seen: Observation, task: Task, thing: str, region: Sequence[str]) -> bool:
    stack = (thing, *seen.scene.beneath(thing))
    if task == "stable":
        return len(stack) > 1
    return any(name not in stack and stack[-1] not in seen.scene.beneath(name) for name in region)
