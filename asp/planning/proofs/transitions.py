"""One step of the domain from any state, on which proofs about plans of every length rest.

Rules about the history and about relations across the table are not heeded here, so whatever
cannot be done by these steps cannot be done at all.
"""

from collections.abc import Iterable, Iterator

from ....world.goals import Is
from ....world.logic import Term
from ....world.scene import FLOOR, TABLE
from ...solving import encoding, facts
from ...state import support_facts
from ...topics import topic
from ..problem import Problem, actions_like, objection, unmet_rules
from ..space.sites import Sites


def transition_program(problem: Problem, sites: Sites | None) -> Iterator[str]:
    scene, rules = problem.scene, problem.rules
    yield from (problem.common_text, rules.for_transitions)
    yield from (encoding("choices"), encoding("transition"))
    start: Iterable[Term] = (*support_facts(scene), Term("_first"))
    if problem.demands:
        yield from (encoding("demands"), *_demands(problem))
        start = (*start, Term("_clock", (0,)))
    if sites:
        yield from (encoding("sites"), sites.room_text)
        start = (*start, *sites.start())
    yield facts(Term("_start", (literal,)) for literal in start)
    present = [thing for thing, support in scene.supports.items() if support != FLOOR]
    yield facts(Term("_present", (thing,)) for thing in present)
    yield facts(Term("_may_receive", (thing, 0)) for thing in (*present, TABLE))
    yield facts(Term("_may_pick", (t, 0)) for t in present if t not in problem.goal.untouched)
    crowded = (t for t in present if scene.resting_on(t)[1:] or not rules.blocks_world)
    yield facts(Term("_shared", (thing,)) for thing in crowded)
    if rules.tracks_heights and len(present) == len(scene.things):
        yield "_levelled."
    conditions = problem.goal.conditions
    heeded = (
        c for c in conditions if not isinstance(c, Is) or rules.survives([topic(objection(c))])
    )
    yield unmet_rules(tuple(heeded))
    if problem.ends_empty:
        yield "_ends_empty."


def _demands(problem: Problem) -> Iterator[str]:
    for number, demand in enumerate(problem.demands):
        yield f"_sometime({number})." if demand.step is None else f"_due({number},{demand.step})."
        yield from (f"_fits({number}) :- occurs({a},0)." for a in actions_like(demand.action))
