"""From a problem to its answer, by the cheapest means that can prove that answer right.

1. Solve the plain blocks world, and replay that plan under all the rules. Most goals end here.
2. Probe the rules for what every plan must do, and try again.
3. Search the full program at rising lengths, while a prover bounds what any length could do.
"""

import itertools
import math
import time
from dataclasses import replace

from ...world import geometry
from ...world.goals import Impossible, Plan, PlanResult, Unfinished
from . import forcing
from .drifting import Drift
from .problem import Draft, OutOfTime, Problem
from .proofs import causes
from .proofs.probes import Probes
from .proofs.prover import Prover
from .relaxation import Outline, outline
from .replay import Judgement, instances, replay
from .search import Bounds, Search
from .space.layout import layouts
from .space.sites import Sites

_SPARE_TOWERS = 6  # in a large scene, a first try uses only this many besides those of the goal
_ORDERED_FROM = 12  # steps; a shorter plan is found as quickly without the outline's order


class _Settled(Exception):
    def __init__(self, result: PlanResult) -> None:
        self.result = result


def solve(problem: Problem) -> PlanResult:
    return _Strategy(problem).run()


class _Strategy:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._best: Judgement | None = None  # the shortest plan with so few exceptions
        self._makeshift: Judgement | None = None  # a plan that may not be the shortest
        self._tried: Judgement | None = None
        self._least_exceptions = 0
        self._outline: Outline | None = None
        self._sites: Sites | None = None
        self._cramped = False
        self._prover: Prover | None = None
        self._patience = math.inf

    def run(self) -> PlanResult:
        try:
            self._try_shortcuts()
            self._search()
        except _Settled as settled:
            return settled.result
        except OutOfTime:
            if found := self._best or self._makeshift:
                return self._plan(found, proven=False)
        return Unfinished("time")

    def _try_shortcuts(self) -> None:
        problem = self._problem
        in_place = all(
            geometry.is_met(problem.scene, c) is not False for c in problem.goal.conditions
        )
        if in_place:
            self._stand_still()
        self._refuse_if(causes.by_the_goal)
        if forcing.can_be_split(problem):
            self._try_beginning_as_demanded()
        if problem.rules.blocks_world:
            self._try_outline(outline(problem, {}), tries=1)
        if not in_place:
            self._stand_still()
        if problem.rules.blocks_world:
            probes = Probes(problem)
            if found := causes.by_probes(problem, probes):
                raise _Settled(causes.smallest_cause(problem, causes.by_probes, found))
            self._least_exceptions = probes.exceptions
            self._settle_if_best()
            demanded = [demand.action.thing for demand in problem.demands]
            also = [t for t in demanded if t and t != problem.held_at_end]
            self._try_outline(outline(problem, probes.blockers, [*probes.displaced, *also]))
        self._refuse_if(causes.by_arrangement)
        self._check_demands()

    def _try_beginning_as_demanded(self) -> None:
        found = forcing.beginning_as_demanded(self._problem, solve)
        if isinstance(found, Impossible):
            raise _Settled(found)
        if found and (judgement := replay(self._problem, Draft(found.actions))).passed:
            raise _Settled(self._plan(judgement, found.proven))

    def _stand_still(self) -> None:
        judgement = replay(self._problem, Draft(()))
        causes.check_consistent(self._problem, judgement)
        if judgement.passed and not self._problem.demands:
            raise _Settled(Plan(()))

    def _refuse_if(self, refute: causes.Refuter) -> None:
        if found := refute(self._problem):
            raise _Settled(causes.smallest_cause(self._problem, refute, found))

    def _try_outline(self, sketch: Outline, tries: int | None = None) -> None:
        self._outline = sketch
        obeys = all(
            demand.step is None and any(map(demand.action.matches, sketch.actions))
            for demand in self._problem.demands
        )
        drafts = layouts(self._problem, Draft(sketch.actions)) if obeys else ()
        for draft in itertools.islice(drafts, tries):
            if not self._tried or self._tried.draft != draft:
                self._tried = replay(self._problem, draft)
                self._offer(self._tried)

    def _check_demands(self) -> None:
        """Refuse a demand that can never be met, which no search for the goal would find out."""
        problem = self._problem
        if steps := [demand.step for demand in problem.demands if demand.step is not None]:
            bounds = Bounds(max(steps) + 1, ignores_goal=True)
            search = Search(problem, bounds, self._sites_if_needed())
            while not search.finished and not search.found:
                search.advance()
            if not search.found:
                raise _Settled(Impossible(()))
        for demand in problem.demands:
            action = demand.action
            if demand.step is None and action.thing:
                alone = solve(forcing.demand_alone(problem, action.thing, action.support))
                if isinstance(alone, Impossible):
                    raise _Settled(alone)
                if isinstance(alone, Plan) and any(map(action.matches, alone.actions)):
                    self._try_demand_first(alone)

    def _try_demand_first(self, start: Plan) -> None:
        """Seldom the best plan, but it shows that there is one."""
        problem = self._problem
        whole = forcing.can_be_split(problem) and forcing.continued(problem, start.actions, solve)
        if isinstance(whole, Plan) and (judged := replay(problem, Draft(whole.actions))).passed:
            self._makeshift = judged
            self._shorten_patience()

    def _search(self) -> None:
        problem, sketch = self._problem, self._outline
        if sketch:
            drift, first, must = None, len(sketch.actions), sketch.must
        else:
            drift = Drift(problem)
            if cause := causes.by_a_putdown(problem, drift.things):
                raise _Settled(cause)
            first, must = self._try_despite(drift), drift.errands
        latest = max((demand.step or 0 for demand in problem.demands), default=0)
        few = self._few_objects(must)
        for steps in itertools.count(first, 2 if sketch else 1):
            if steps <= latest:
                continue
            # Any plan this long with no avoidable exception is best, so narrow tries come first.
            bounds = Bounds(steps, sketch, self._least_exceptions, drift)
            if sketch and steps == first >= _ORDERED_FROM and not problem.demands:
                self._search_within(replace(bounds, in_order=True))
            if few:
                self._search_within(replace(bounds, among=few))
            self._search_within(replace(bounds, most_exceptions=None))

    def _try_despite(self, drift: Drift) -> int:
        """Try the plain plan under the added effects. Returns the fewest steps of any plan."""
        problem = self._problem
        actions = outline(problem, {}).actions
        least = len(actions) if drift.is_aside else drift.least_steps
        allowed = problem.goal.untouched.isdisjoint(action.thing for action in actions)
        if actions and allowed and not problem.demands:
            search = Search(problem, Bounds(len(actions), script=actions), self._sites_if_needed())
            search.advance()
            for draft in layouts(problem, search.found) if search.found else ():
                judgement = replay(problem, draft)
                if len(actions) == least:
                    self._offer(judgement)
                elif judgement.passed:
                    self._makeshift = judgement
                    self._shorten_patience()
        return least

    def _few_objects(self, must: tuple[str, ...]) -> frozenset[str] | None:
        problem = self._problem
        involved = {*must, *problem.targets, *problem.targets.values()}
        towers = sorted(problem.scene.towers(), key=len)
        spare = [tower for tower in towers if involved.isdisjoint(tower)]
        if len(spare) < _SPARE_TOWERS * 1.5:
            return None
        left_out = itertools.chain(*spare[_SPARE_TOWERS:])
        return frozenset(problem.scene.things).difference(left_out)

    def _search_within(self, bounds: Bounds) -> None:
        """Offer ever better plans of this length, until there is none."""
        narrowed = bounds.most_exceptions is not None
        while True:
            if self._best and not narrowed:
                bounds = replace(bounds, most_exceptions=self._best.cost - 1)
            search = Search(self._problem, bounds, self._sites_if_needed())
            while not search.finished:
                work = search.advance()
                if not search.found:
                    self._prove(work)
                if narrowed and not search.finished:
                    return
            if search.found is None:
                return
            if not self._offer_draft(search.found):
                if self._sites:
                    bounds = replace(bounds, banned=(*bounds.banned, search.found))
                self._cramped = self._cramped or not self._sites

    def _offer_draft(self, draft: Draft) -> bool:
        """Offer it with the best spots, or else with the sites that ASP chose."""
        unplaced = replace(draft, actions=tuple(replace(a, spot=None) for a in draft.actions))
        problem, before = self._problem, self._best
        drafts = itertools.chain(layouts(problem, unplaced), layouts(problem, draft))
        for each, _ in itertools.groupby(drafts):
            self._offer(replay(problem, each))
        return self._best is not before

    def _sites_if_needed(self) -> Sites | None:
        if not self._sites and (self._cramped or self._problem.rules.relations):
            self._sites = Sites(self._problem)
            self._prover = None if self._cramped else self._prover
        return self._sites

    def _offer(self, judgement: Judgement) -> None:
        if judgement.passed and (not self._best or judgement.cost < self._best.cost):
            self._best = judgement
            self._shorten_patience()
            self._settle_if_best()

    def _shorten_patience(self) -> None:
        """With a plan in hand, stop early: an overrun would end the process and lose it."""
        now = time.monotonic()
        self._patience = min(self._patience, now + (self._problem.deadline - now) / 2)

    def _settle_if_best(self) -> None:
        if self._best and self._best.cost <= self._least_exceptions:
            raise _Settled(self._plan(self._best))

    def _prove(self, work: float) -> None:
        problem, best = self._problem, self._best
        if time.monotonic() > self._patience:
            raise OutOfTime
        sites = self._sites if self._cramped else None
        prover = self._prover = self._prover or Prover(problem, sites)
        prover.advance(work, best.cost if best else math.inf)
        if math.isinf(prover.exceptions) and not best:
            cause = causes.proven_cause(problem, prover.work_done, self._cramped, self._tried)
            raise _Settled(cause)
        self._least_exceptions = int(max(self._least_exceptions, min(prover.exceptions, 2**31)))
        self._settle_if_best()
        if (draft := prover.take_plan()) and not problem.demands and problem.rules.blocks_world:
            for placed in layouts(problem, draft):
                judgement = replay(problem, placed)
                if judgement.cost <= prover.exceptions:
                    self._offer(judgement)

    def _plan(self, judgement: Judgement, proven: bool = True) -> Plan:
        draft = judgement.draft
        exceptions = instances(self._problem, draft, judgement.exceptions)
        return Plan(draft.actions, exceptions, draft.side_effects, proven)
