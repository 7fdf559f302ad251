"""One run of `whybot learn`. The memory is written once, at the end, so a kill changes nothing."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...asp.program import built_in, read_rules
from ...models.learning.action_laws import action_laws, is_known
from ...models.learning.cycle import Learner, Revision, learn_cycle
from ...models.learning.examples import TASKS, Task
from ...models.network.training import STEPS
from ...world.logic import Axiom, Origin
from ..memory import Memory
from .experience import PLACEMENTS, learned_so_far
from .guessing import weights_name
from .labelling import train_networks
from .observations import Observation, observe, simulate
from .reasoning import Consistency, sure_cases

_SCENES_A_CYCLE = 50
_MOST_CYCLES = 10
_MOST_HELD_OUT = 300


@dataclass(frozen=True)
class Course:
    scenes: int
    seed: int = 0
    from_scratch: bool = False
    network: bool = False
    actions: int = 0
    cluster: str | None = None
    rules: tuple[Path, ...] = ()
    tested: bool = False  # whether to make further scenes, to measure accuracy on


@dataclass
class Outcome:
    fixed: tuple[Axiom, ...]  # built in, taught and from files
    before: tuple[Axiom, ...]  # what had been learned
    axioms: tuple[Axiom, ...]  # what is learned now
    training: list[Observation] = field(default_factory=list)
    held_out: list[Observation] = field(default_factory=list)
    cycles: list[tuple[int, Revision]] = field(default_factory=list)  # each with its scene count
    weights: dict[Task, bytes] = field(default_factory=dict)
    laws: list[tuple[Axiom, bool]] = field(default_factory=list)  # each with whether it was known


def study(course: Course, memory: Memory) -> Outcome:
    """Learn, without writing to the memory."""
    fixed = (*built_in(), *read_rules(*course.rules), *memory.axioms(Origin.TAUGHT))
    before = learned_so_far(memory)
    outcome = Outcome(fixed, before, () if course.from_scratch else before)
    if course.scenes:
        count = course.scenes + course.tested * min(course.scenes, _MOST_HELD_OUT)
        made = simulate(count, course.seed, observe, course.cluster)
        seen = list(tqdm(made, "Simulating", count, unit="scene", disable=None))
        outcome.training, outcome.held_out = seen[: course.scenes], seen[course.scenes :]
        outcome.cycles = list(cycles(outcome.training, fixed, outcome.axioms, course.seed))
        outcome.axioms = tuple(outcome.cycles[-1][1].axioms)
    if course.network:
        with tqdm(desc="Training", total=STEPS * len(TASKS), unit="step", disable=None) as bar:
            axioms = (*fixed, *outcome.axioms)
            outcome.weights = train_networks(outcome.training, axioms, course.seed, bar.update)
    if course.actions:
        _try_actions(course, outcome)
    return outcome


def cycles(
    seen: Sequence[Observation], fixed: Sequence[Axiom], known: Sequence[Axiom], seed: int
) -> Iterator[tuple[int, Revision]]:
    """Algorithm 1 after each batch of scenes, on all the scenes so far."""
    learner = Learner(Consistency(fixed), sure_cases(), np.random.default_rng(seed))
    count = min(math.ceil(len(seen) / _SCENES_A_CYCLE), _MOST_CYCLES)
    for cycle in tqdm(range(1, count + 1), "Learning", unit="cycle", disable=None):
        so_far = len(seen) * cycle // count
        revision = learn_cycle(known, [each.example for each in seen[:so_far]], learner)
        known = revision.axioms
        yield so_far, revision


def remember(course: Course, outcome: Outcome, memory: Memory) -> None:
    with memory.transaction():
        # A conversation may have learned something since this run began.
        ours = set(map(str, (*outcome.before, *outcome.axioms)))
        meanwhile = [axiom for axiom in learned_so_far(memory) if str(axiom) not in ours]
        memory.set_axioms(Origin.LEARNED, (*outcome.axioms, *meanwhile))
        if course.from_scratch:
            memory.clear_journal(PLACEMENTS)
        for task, weights in outcome.weights.items():
            memory.set_blob(weights_name(task), weights)


def _try_actions(course: Course, outcome: Outcome) -> None:
    from .trials import try_actions

    tried = try_actions(course.actions, course.seed)
    trials = list(tqdm(tried, "Trying actions", course.actions, unit="action", disable=None))
    consistent = Consistency(outcome.fixed)
    for law in action_laws(trials, np.random.default_rng(course.seed)):
        known = is_known(law, (*outcome.fixed, *outcome.axioms), trials)
        if known or consistent((*outcome.axioms, law)):
            outcome.laws.append((law, known))
            outcome.axioms += () if known else (law,)
