"""What is left of the lower bound when added effects can move objects without the arm."""

from collections.abc import Sequence

from ...world.logic import Axiom, Term, conclusions_of
from ...world.scene import HAND
from ..solving import best_answer, ground, name
from ..topics import IN_HAND, ON, opposite, overlaps, topic
from .problem import Problem

_PLACES = (ON, IN_HAND, opposite(ON), opposite(IN_HAND))


def errands(problem: Problem) -> tuple[str, ...]:
    """The objects that the arm has to pick up itself in every plan."""
    scene, drifting = problem.scene, _drifting(problem)
    if drifting is None:
        return ()
    found: dict[str, None] = {}
    waiting = []
    for thing, support in problem.targets.items():
        if scene.supports[thing] != support and thing not in drifting:
            waiting += [thing, *(scene.resting_on(support) if support in scene.things else ())]
    while waiting:
        # What stands on a drifting object may be carried off with it.
        if (thing := waiting.pop()) not in found and thing not in drifting:
            found[thing] = None
            waiting += scene.resting_on(thing)
    return tuple(found)


def least_steps(problem: Problem, things: Sequence[str]) -> int:
    """Two for each errand, but for one begun in the hand and one that may end there."""
    aimless = [thing for thing in things if problem.targets.get(thing, HAND) == HAND]
    ends_holding = problem.held_at_end in things or (bool(aimless) and not problem.ends_empty)
    return 2 * len(things) - (problem.scene.held in things) - ends_holding


def _drifting(problem: Problem) -> set[str] | None:
    """The objects whose place an added rule may change, going by the statics of its body."""
    rules, lines = problem.rules, []
    if not rules.intact:
        return None
    for axiom in rules.added:
        for head in conclusions_of(axiom.head):
            if overlaps(topic(head), _PLACES):
                fluent = head.args[0]
                if not isinstance(fluent, Term) or len(fluent.args) < 2:
                    return None
                statics = (
                    p for p in axiom.body if isinstance(p, Term) and p.name.startswith("has_")
                )
                thing = fluent.args[1]
                lines.append(
                    str(Axiom(Term("_drifts", (thing,)), (Term("object", (thing,)), *statics)))
                )
    answer = best_answer(ground(problem.common_text, *lines, "#show _drifts/1."))
    return {name(atom, 0) for atom in answer or ()}
