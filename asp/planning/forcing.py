"""A plan that must include an action: get that done, and plan the rest as an ordinary goal."""

from collections.abc import Callable
from dataclasses import replace

from ...world.actions import Action
from ...world.goals import Goal, Impossible, Plan, PlanResult, Rests
from ...world.scene import HAND, TABLE
from .problem import Draft, Problem
from .replay import replay
from .space.layout import layouts

Solver = Callable[[Problem], PlanResult]


def can_be_split(problem: Problem) -> bool:
    """Whether what may be done after the one demand depends only on the state that it leaves."""
    return len(problem.demands) == 1 and problem.rules.blocks_world and problem.rules.memoryless


def beginning_as_demanded(problem: Problem, solve: Solver) -> Plan | Impossible | None:
    """For a demand on the first step: the actions, or why there are none. None if unsure."""
    (demand,), scene = problem.demands, problem.scene
    thing, support = demand.action.thing, demand.action.support
    if demand.step != 0 or thing is None or thing in problem.goal.untouched:
        return None
    action = Action(thing, support)
    if not demand.action.matches(action) or scene.held != (thing if support else None):
        return None
    if support == TABLE and (
        problem.rules.relations or len(problem.aims) < len(problem.goal.conditions)
    ):
        return None  # the choice of a spot may matter
    first = next(layouts(problem, Draft((action,))), None)
    if first is None or not (judged := replay(problem, first)).consistent or judged.broken:
        return None
    result = continued(problem, first.actions, solve)
    return None if support == TABLE and isinstance(result, Impossible) else result


def demand_alone(problem: Problem, thing: str, support: str | None) -> Problem:
    goal = Goal((Rests(thing, support or HAND),), problem.goal.untouched)
    return replace(problem, goal=goal, demands=())


def continued(
    problem: Problem, start: tuple[Action, ...], solve: Solver
) -> Plan | Impossible | None:
    """These actions, and the best way on from there."""
    scene = problem.scene
    for action in start:
        scene = scene.after(action)
    rest = solve(replace(problem, scene=scene, demands=()))
    if not isinstance(rest, Plan):
        return rest if isinstance(rest, Impossible) else None
    is_left_holding = not rest.actions and scene.held != problem.held_at_end
    return None if is_left_holding else Plan((*start, *rest.actions), proven=rest.proven)
