"""The network's word on stability or occlusion, for when the rules leave it open."""

from collections.abc import Sequence
from functools import lru_cache

from ...asp.analysis.analyzer import Analyzer
from ...models.learning.examples import TASKS, Task
from ...models.learning.facts import Facts, fact_of
from ...models.network.attention import region_of, relations_of_interest
from ...models.network.guessing import Network, bundled_weights
from ...sim.camera import standard_views
from ...world.explanations import Guess
from ...world.logic import ANY, Axiom, Term, holds, relation
from ...world.scene import TABLE, Scene
from ..memory import Memory

_SUREST = 0.99


def weights_name(task: Task) -> str:
    """Under this name the memory holds a network that the user trained."""
    return f"network.{task}"


def guess(fluent: Term, scene: Scene, axioms: Sequence[Axiom], memory: Memory) -> Guess | None:
    """None for other fluents, and for an object that is in the hand or on the floor."""
    task = next((task for task in TASKS if task == fluent.name), None)
    thing = fluent.args[0] if len(fluent.args) == 1 else None
    if task is None or not isinstance(thing, str) or thing not in scene.places:
        return None
    if scene.places[(thing, *scene.beneath(thing))[-1]].support != TABLE:
        return None
    relations = relations_of_interest(task, axioms)
    patterns = (
        holds(relation(name, thing, ANY) if first else relation(name, ANY, thing), 0)
        for name, first in relations
    )
    facts = Facts(map(fact_of, _analyzer(tuple(axioms)).beliefs(scene).find(*patterns)))
    region = region_of(thing, scene, facts, relations)
    network = _network(task, memory.blob(weights_name(task)))
    chance = network.chance(scene, thing, region, standard_views(scene.table)[0].eye)
    return Guess(chance >= 0.5, min(max(chance, 1 - chance), _SUREST), region)


@lru_cache(maxsize=1)
def _analyzer(axioms: tuple[Axiom, ...]) -> Analyzer:
    return Analyzer(axioms)


@lru_cache(maxsize=len(TASKS))
def _network(task: Task, weights: bytes | None) -> Network:
    return Network(task, weights or bundled_weights(task).read_bytes())
