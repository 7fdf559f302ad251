"""Why there is no plan, in as few of the goal's parts and of the rules as will show it."""

import contextlib
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

from ....world.errors import BadInput
from ....world.goals import Condition, Goal, Impossible, Instance, Rests
from ....world.logic import Axiom, Origin, Term
from ....world.scene import FLOOR, HAND, Scene
from ..problem import Draft, OutOfTime, Problem
from ..relaxation import Deadlock, is_contradictory, must_move, outline
from ..replay import Judgement, instances, replay
from ..space.layout import layouts
from ..space.sites import Sites, cannot_be_arranged, is_overfull
from .probes import Probes
from .prover import Prover
from .shrinking import shrink

Refuter = Callable[[Problem], Impossible | None]

_MARGIN = 1.5  # a proof from fewer premises may be longer


def by_the_goal(problem: Problem) -> Impossible | None:
    """The goal contradicts itself, or what is to stay untouched, or the size of the table."""
    goal = problem.goal
    if is_contradictory(problem):
        return Impossible(goal.conditions)
    if problem.rules.blocks_world and _touched(problem, must_move(problem, {})):
        return Impossible(goal.conditions, goal.untouched)
    return Impossible(goal.conditions, no_room=True) if is_overfull(problem) else None


def by_probes(problem: Problem, probes: Probes | None = None) -> Impossible | None:
    """A rule stands against an action that every plan needs."""
    probes, goal = probes or Probes(problem), problem.goal
    verdicts = probes.obstacles
    if not verdicts:
        try:
            touched = _touched(problem, outline(problem, probes.blockers, probes.displaced).must)
        except Deadlock as deadlock:
            verdicts = probes.behind(deadlock)
        else:
            if not touched:
                return None
            verdicts = probes.against(touched[0])
    return Impossible(goal.conditions, goal.untouched, probes.instances(verdicts))


def by_a_putdown(problem: Problem, drifting: Collection[str]) -> Impossible | None:
    """Where added effects move things, the arm must still place those that they never move."""
    for wish in problem.goal.conditions:
        if isinstance(wish, Rests) and wish.thing not in drifting:
            if wish.support in (HAND, problem.scene.supports[wish.thing]):
                continue
            probes = Probes(replace(problem, goal=Goal((wish,))), wish.thing)
            if probes.obstacles:
                return Impossible((wish,), rules=probes.instances(probes.obstacles))
    return None


def by_arrangement(problem: Problem) -> Impossible | None:
    """No spots on the table meet all that the goal says about positions."""
    if not cannot_be_arranged(problem):
        return None
    return Impossible(problem.goal.conditions, problem.goal.untouched, no_room=True)


def smallest_cause(problem: Problem, refute: Refuter, found: Impossible) -> Impossible:
    """Leave out every part of the goal without which `refute` still succeeds."""

    def fails(parts: Sequence[Condition | str]) -> bool:
        nonlocal found
        conditions = tuple(part for part in parts if not isinstance(part, str))
        goal = Goal(conditions, frozenset(part for part in parts if isinstance(part, str)))
        smaller = refute(replace(problem, goal=goal)) if conditions else None
        found = smaller or found
        return smaller is not None

    with contextlib.suppress(OutOfTime):
        shrink([*found.conditions, *sorted(found.untouched)], fails)
    return found


def proven_cause(
    problem: Problem, work: float, cramped: bool, tried: Judgement | None
) -> Impossible:
    """The cause of an impossibility that took a `Prover` this work. `tried` is a failed plan."""

    def refute(smaller: Problem) -> Impossible | None:
        if any(replay(smaller, draft).passed for draft in _plain_drafts(smaller)):
            return None
        prover = Prover(smaller, Sites(smaller) if cramped else None)
        prover.advance(work * _MARGIN)
        goal = smaller.goal
        return (
            Impossible(goal.conditions, goal.untouched) if math.isinf(prover.exceptions) else None
        )

    suspects = [axiom for axiom in problem.axioms if _forbids(axiom, problem.scene)]
    rules = suspects

    def fails_under(some: Sequence[Axiom]) -> bool:
        nonlocal rules
        axioms = tuple(a for a in problem.axioms if a in some or a not in suspects)
        if failed := refute(replace(problem, goal=goal, axioms=axioms)) is not None:
            rules = list(some)
        return failed

    whole = Impossible(problem.goal.conditions, problem.goal.untouched)
    found = smallest_cause(problem, refute, whole)
    goal = Goal(found.conditions, found.untouched)
    with contextlib.suppress(OutOfTime):
        shrink(rules, fails_under)
    seen = instances(problem, tried.draft, tried.broken) if tried else ()
    examples = {instance.axiom: instance for instance in reversed(seen)}
    cited = tuple(examples.get(axiom, Instance(axiom, None, ())) for axiom in rules)
    return replace(found, rules=cited, no_room=cramped)


def check_consistent(problem: Problem, judgement: Judgement) -> None:
    """Refuse rules that have no answer set for the scene as it stands."""

    def fails(judged: Judgement, of: Problem) -> bool:
        timing, axioms = of.rules.timing, of.rules.axioms
        # A constraint on the whole plan may well be broken while the plan is empty.
        standing = (k for k, _, _ in judged.broken if timing.reach(axioms[k]) != "history")
        return not judged.consistent or any(True for _ in standing)

    def fails_with(some: Sequence[Axiom]) -> bool:
        smaller = replace(problem, axioms=(*built_in, *some))
        return fails(replay(smaller, Draft(())), smaller)

    if fails(judgement, problem):
        built_in = [axiom for axiom in problem.axioms if axiom.origin is Origin.BUILT_IN]
        added = [axiom for axiom in problem.axioms if axiom.origin is not Origin.BUILT_IN]
        listed = "".join(f"\n  {a.source or a.origin}: {a}" for a in shrink(added, fails_with))
        raise BadInput(f"these rules cannot hold in the scene as it stands:{listed[:-1]}")


def _plain_drafts(problem: Problem) -> Iterator[Draft]:
    """Plans that are cheaper to try than a proof is."""
    if problem.demands:
        return
    yield Draft(())
    if problem.rules.blocks_world and not by_the_goal(problem):
        yield from layouts(problem, Draft(outline(problem, {}).actions))


def _touched(problem: Problem, must: Sequence[str]) -> list[str]:
    picked = (thing for thing in (*must, problem.held_at_end) if thing != problem.scene.held)
    return [thing for thing in picked if thing and thing in problem.goal.untouched]


def _forbids(axiom: Axiom, scene: Scene) -> bool:
    """Whether it is a hard rule that only takes options away, beyond those of the blocks world."""
    head = axiom.head
    if axiom.origin is Origin.BUILT_IN:
        limits = {*scene.ungraspable.values(), *["out_of_reach"] * bool(scene.resting_on(FLOOR))}
        return any(isinstance(p, Term) and p.name in limits for p in axiom.body)
    negative = head is None or (isinstance(head, Term) and head.negated)
    return negative and not axiom.is_default
