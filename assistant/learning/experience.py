"""Learning from the robot's own placements: one that falls is a labelled example."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...asp.program import bundled_learned
from ...models.learning.cycle import Learner, learn_cycle
from ...models.learning.examples import Cases, Example, conclusion, conditions
from ...models.learning.induction import Thresholds
from ...sim.dataset.sure_scenes import tower_scene
from ...world.actions import Action
from ...world.logic import Axiom, Origin
from ...world.scene import Scene, make_thing
from ..memory import Memory
from .reasoning import Consistency, facts_of, sure_cases

PLACEMENTS = "placements"

Tower = tuple[tuple[str, ...], ...]  # shape, size and surface of each object, from the bottom

_REMEMBERED = 500
_TALLEST = 12  # of a taller tower only the top is kept
_THRESHOLDS = Thresholds(support=0.0, fewest_cases=5, trees=30)
_FEWEST_FALLS = _THRESHOLDS.default_purity * _THRESHOLDS.fewest_cases
_PLAIN_CUBE = ("cube", "medium", "flat")


def learned_so_far(memory: Memory) -> tuple[Axiom, ...]:
    learned = memory.learned_axioms()
    return bundled_learned() if learned is None else learned


def note_placement(
    memory: Memory, axioms: Sequence[Axiom], before: Scene, action: Action, held: bool
) -> tuple[Axiom, ...]:
    """Store a putdown, revise what was learned from such, and give the axioms that are new.

    `axioms` are those in force. The memory's may change even when nothing is new.
    """
    stack = (action.thing, *before.after(action).beneath(action.thing))[:_TALLEST]
    tower = [[(t := before.things[name]).shape, t.size, t.surface] for name in reversed(stack)]
    with memory.transaction():
        memory.add_to_journal(PLACEMENTS, {"tower": tower, "held": held})
        known = learned_so_far(memory)
        own = [axiom for axiom in known if axiom.evidence and axiom.evidence.own_actions]
        if held and (not own or not _cases([(tower, held)]).covered_by(own).any()):
            return ()
        placements = [(p["tower"], p["held"]) for p in memory.journal(PLACEMENTS)[-_REMEMBERED:]]
        if not own and sum(not stayed for _, stayed in placements) < _FEWEST_FALLS:
            return ()
        others = [axiom for axiom in known if axiom not in own]
        fixed = [axiom for axiom in axioms if axiom.origin is not Origin.LEARNED]
        revised = _revised(own, [*fixed, *others], placements)
        if revised != own:
            memory.set_axioms(Origin.LEARNED, (*others, *revised))
    return tuple(axiom for axiom in revised if str(axiom) not in set(map(str, own)))


Placements = Sequence[tuple[Sequence[Sequence[str]], bool]]


def _revised(own: Sequence[Axiom], given: Sequence[Axiom], placements: Placements) -> list[Axiom]:
    warnings = [axiom for axiom in given if conclusion(axiom) == ("stable", False)]
    foreseen = _cases(placements).covered_by(a for a in warnings if not a.is_default)
    open_ones = [each for each, known in zip(placements, foreseen, strict=True) if not known]
    # Were every placement a fall, nothing would tell the cause from the rest.
    contrast = [((_PLAIN_CUBE,) * height, True) for height in (1, 2) for _ in range(4)]
    random = np.random.default_rng(len(placements))
    learner = Learner(Consistency(given), sure_cases(), random, _THRESHOLDS, hazards_only=True)
    cases = _cases(open_ones)
    warned = cases.covered_by(warnings)
    revised = []
    for axiom in learn_cycle(own, _examples([*open_ones, *contrast]), learner).axioms:
        evidence = replace(cases.evidence(axiom), own_actions=True)
        adds = not axiom.is_default or (cases.cover(conditions(axiom)) & ~warned).any()
        if str(axiom) in set(map(str, own)) or adds:
            revised.append(replace(axiom, evidence=evidence) if evidence.cases else axiom)
    return revised


def _cases(placements: Placements) -> Cases:
    return Cases(_examples(placements), "stable")


def _examples(placements: Placements) -> list[Example]:
    return [_example(tuple(map(tuple, tower)), held) for tower, held in placements]


@lru_cache(maxsize=2 * _REMEMBERED)
def _example(tower: Tower, held: bool) -> Example:
    things = [
        make_thing(f"level{level}", shape, size=size, surface=surface)
        for level, (shape, size, surface) in enumerate(tower)
    ]
    return Example(facts_of(tower_scene(things)), {"stable": {things[-1].id: held}})
