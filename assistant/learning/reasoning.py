"""What learning asks of the ASP program: facts, labels and consistency."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from ...asp.analysis.analyzer import Analyzer
from ...asp.program import built_in
from ...asp.state import static_facts
from ...models.learning.examples import Example, Task
from ...models.learning.facts import Facts, fact_of
from ...sim.dataset.arrangements import KINDS, random_scene
from ...sim.dataset.sure_scenes import every_shape, hidden_towers, neat_towers
from ...world.logic import ANY, Axiom, Term, holds, relation
from ...world.scene import Scene

_RELATIONS = (
    "on", "above", "below", "behind", "directly_behind", "front", "left", "right", "near",
    "next_to",
)  # fmt: skip
_FLUENTS = (
    *(relation(name, ANY, ANY) for name in _RELATIONS),
    Term("tower_height", (ANY, ANY)),
    Term("small_base", (ANY,)),
    Term("irregular_below", (ANY,)),
    Term("in_hand", (ANY, ANY)),
)
_RANDOM_TRIALS = 9


def facts_of(scene: Scene) -> Facts:
    """The attributes and relations that the built-in rules derive for a small scene."""
    derived = _domain().beliefs(scene).find(*(holds(fluent, 0) for fluent in _FLUENTS))
    return Facts(map(fact_of, (*static_facts(scene), *derived)))


def ruled_labels(analyzer: Analyzer, scene: Scene, task: Task) -> dict[str, bool | None]:
    """Each object's label by the rules alone; None where they are silent."""
    fluent = Term(task, (ANY,))
    found = analyzer.beliefs(scene).find(holds(fluent, 0), holds(fluent, 0, true=False))
    ruled = {fact_of(literal)[1]: not literal.negated for literal in found}
    return {thing: ruled.get(thing) for thing in scene.things}


@cache
def sure_cases() -> tuple[Example, ...]:
    standing = ((scene, dict.fromkeys(scene.things, True)) for scene in neat_towers())
    return (
        *(Example(facts_of(scene), {"stable": labels}) for scene, labels in standing),
        *(Example(facts_of(scene), {"occluded": labels}) for scene, labels in hidden_towers()),
    )


class Consistency:
    """Tries learned axioms, beside the fixed ones, on a spread of scenes."""

    def __init__(self, fixed: Iterable[Axiom]) -> None:
        self._fixed = tuple(fixed)
        self._verdicts: dict[frozenset[str], bool] = {}

    def __call__(self, learned: Sequence[Axiom]) -> bool:
        key = frozenset(map(str, learned))
        if key not in self._verdicts:
            alone, together = Analyzer(self._fixed), Analyzer((*self._fixed, *learned))
            # A scene that the fixed rules already exclude says nothing about the learned ones.
            self._verdicts[key] = not any(
                together.beliefs(scene).conflict() and not alone.beliefs(scene).conflict()
                for scene in _trial_scenes()
            )
        return self._verdicts[key]


@cache
def _domain() -> Analyzer:
    return Analyzer(built_in())


@cache
def _trial_scenes() -> tuple[Scene, ...]:
    random = np.random.default_rng(0)
    chance = (random_scene(KINDS[i % len(KINDS)], random) for i in range(_RANDOM_TRIALS))
    return (*every_shape(), *chance)
