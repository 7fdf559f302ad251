"""What is left of the lower bound when added effects can move objects without the arm."""

from functools import cached_property

from ...world.goals import Beside
from ...world.logic import Axiom, Term, conclusions_of
from ..solving import best_answer, ground, name
from ..topics import IN_HAND, ON, opposite, overlaps, topic
from .problem import Problem
from .relaxation import must_move

_PLACES = (ON, IN_HAND, opposite(ON), opposite(IN_HAND))


class Drift:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.things = _drifting(problem)

    @cached_property
    def errands(self) -> tuple[str, ...]:
        """The objects that the arm has to pick up itself in every plan."""
        problem, scene = self._problem, self._problem.scene
        found: dict[str, None] = {}
        waiting = []
        for thing, support in problem.targets.items():
            if scene.supports[thing] != support and thing not in self.things:
                waiting += [thing, *(scene.resting_on(support) if support in scene.things else ())]
        while waiting:
            # What stands on a drifting object may be carried off with it.
            if (thing := waiting.pop()) not in found and thing not in self.things:
                found[thing] = None
                waiting += scene.resting_on(thing)
        return tuple(found)

    @property
    def least_steps(self) -> int:
        """Two for each errand, but for one begun in the hand and one that may end there."""
        problem, things = self._problem, self.errands
        aimless = [thing for thing in things if thing not in problem.aims]
        ends_holding = problem.held_at_end in things or (bool(aimless) and not problem.ends_empty)
        return 2 * len(things) - (problem.scene.held in things) - ends_holding

    @property
    def is_aside(self) -> bool:
        """Whether nothing that the goal needs moved can drift, so the plain bound still holds."""
        problem, conditions = self._problem, self._problem.goal.conditions
        references = (c.reference for c in conditions if isinstance(c, Beside))
        named = (*references, *(condition.thing for condition in conditions))
        return self.things.isdisjoint((*named, *must_move(problem, {})))


def _drifting(problem: Problem) -> frozenset[str]:
    """The objects whose place an added rule may change, going by the statics of its body."""
    rules, lines, everything = problem.rules, [], frozenset(problem.scene.things)
    if not rules.intact:
        return everything
    for axiom in rules.added:
        for head in conclusions_of(axiom.head):
            if overlaps(topic(head), _PLACES):
                fluent = head.args[0]
                if not isinstance(fluent, Term) or len(fluent.args) < 2:
                    return everything
                statics = (p for p in axiom.body if isinstance(p, Term) and rules.is_fixed(p))
                thing = fluent.args[1]
                drifts = Axiom(Term("_drifts", (thing,)), (Term("object", (thing,)), *statics))
                lines.append(str(drifts))
    texts = (problem.common_text, rules.for_statics, *lines, "#show _drifts/1.")
    return frozenset(name(atom, 0) for atom in best_answer(ground(*texts)) or ())
