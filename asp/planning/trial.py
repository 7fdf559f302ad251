"""A trial grounding of users' rules on a scene, which an exploding rule does not survive."""

import signal

from ...world.logic import Axiom, argument_text
from ...world.scene import Scene
from ..solving import encoding, facts, ground
from ..state import pair_facts, static_facts, support_facts
from .compiling.rulebook import compile_rules


def try_grounding(scene: Scene, axioms: tuple[Axiom, ...], seconds: float) -> None:
    """Past `seconds` of CPU time this process is ended, since grounding cannot be interrupted."""
    rules, relations = compile_rules(axioms, frozenset()).for_trial()
    state = facts((*static_facts(scene), *support_facts(scene), *pair_facts(scene, relations)))
    sample = "".join(f"_sample({argument_text(thing)})." for thing in list(scene.things)[:1])
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        ground(state, rules, sample, f"_objects({len(scene.things)}).", encoding("trial"))
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
