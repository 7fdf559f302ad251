"""The search of the full program for a plan of one length.

Each length is grounded afresh, so rules may speak of any steps, or of the whole plan.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import clingo

from ...world.actions import Action
from ...world.goals import Is
from ...world.logic import Term, argument_text
from ...world.scene import FLOOR, HAND, TABLE
from ..solving import encoding, facts, ground, name, number, term_of
from ..state import support_facts
from .drifting import Drift
from .problem import Draft, Problem, unmet_rules
from .relaxation import Outline
from .space.sites import Sites

_CONFLICTS = 2000  # in one slice of the search
_POLISHING = 2 * 10**7  # conflicts times rules, for choosing among equally short plans
_OPTIONS = ("--heuristic=Domain", "--opt-mode=opt", "--models=0")


@dataclass(frozen=True)
class Bounds:
    """What narrows a search."""

    steps: int
    outline: Outline | None = None
    most_exceptions: int | None = None
    drift: Drift | None = None  # in place of an outline, where added effects move things
    among: frozenset[str] | None = None  # the only objects to be moved or built on
    in_order: bool = False  # pick the objects up as the outline does
    script: tuple[Action, ...] = ()  # take just these actions, to find their side effects
    banned: tuple[Draft, ...] = ()
    ignores_goal: bool = False


class Search:
    """`advance` until `finished`. Then `found` is a plan, or None if there is none."""

    def __init__(self, problem: Problem, bounds: Bounds, sites: Sites | None) -> None:
        self._problem, self._bounds, self._sites = problem, bounds, sites
        self.finished = False
        self.found: Draft | None = None
        self._cost: list[int] = []
        self._size = 0.0
        self._control = ground(*self._program(), options=_OPTIONS)

    def advance(self) -> float:
        """Search for a while. Returns the work done, very roughly in a laptop's milliseconds."""
        result = self._solve(_CONFLICTS, first_only=True)
        self.finished = result.satisfiable is not None
        statistics, counted = self._control.statistics, self._size
        self._size = counted or statistics["problem"]["lp"]["rules"]
        conflicts = statistics["solving"]["solvers"]["conflicts"]
        if any(self._cost):
            self._configure("opt_mode", ",".join(["opt", *map(str, self._cost)]))
            self._solve(min(_CONFLICTS, int(_POLISHING / self._size) + 200), first_only=False)
        return float(2 + (self._size - counted) / 400 + conflicts * (0.02 + self._size / 4e6))

    def _solve(self, conflicts: int, first_only: bool) -> clingo.SolveResult:
        def keep(model: clingo.Model) -> bool:
            self._cost = model.cost
            self.found = self._draft([term_of(symbol) for symbol in model.symbols(shown=True)])
            return not first_only

        self._problem.check_time()
        self._configure("solve_limit", str(conflicts))
        return self._control.solve(on_model=keep)

    def _configure(self, key: str, value: str) -> None:
        setattr(self._control.configuration.solve, key, value)

    def _draft(self, atoms: Sequence[Term]) -> Draft:
        things, supports, sites = (
            {number(atom, 1): atom for atom in atoms if atom.name == kind}
            for kind in ("_pick", "_onto", "_site")
        )
        actions = []
        for step in range(self._bounds.steps):
            support = name(supports[step], 0) if step in supports else None
            placed = self._sites and support == TABLE
            spot = self._sites.spots[number(sites[step], 0)] if self._sites and placed else None
            actions.append(Action(name(things[step], 0), support, spot))
        ends = sorted((number(a, 2), name(a, 0), name(a, 1)) for a in atoms if a.name == "_ends")
        effects = (
            (step, Action(thing, None if support == HAND else support))
            for step, thing, support in ends
            if (thing, support) != (actions[step].thing, actions[step].support or HAND)
        )
        return Draft(tuple(actions), tuple(effects))

    def _program(self) -> Iterator[str]:
        problem, bounds, rules = self._problem, self._bounds, self._problem.rules
        yield from (problem.common_text, rules.for_search, encoding("choices"), encoding("plan"))
        yield f"step(0..{bounds.steps}). _last({bounds.steps})."
        yield facts(support_facts(problem.scene))
        yield from self._options()
        yield from self._goal()
        if rules.tracks_heights:
            yield encoding("heights")
        if self._sites:
            yield from (encoding("sites"), self._sites.room_text, self._sites.relations_text)
            yield facts(self._sites.start())
        if bounds.outline:
            yield from self._progress(bounds.outline)
        elif bounds.drift:
            yield from self._errands(bounds.drift)
        if bounds.most_exceptions is not None:
            yield f"_most_exceptions({bounds.most_exceptions})."
        if rules.memoryless and rules.blocks_world and not problem.demands:
            yield "_direct."
        yield from map(self._ban, bounds.banned)

    def _goal(self) -> Iterator[str]:
        problem, bounds = self._problem, self._bounds
        for index, demand in enumerate(problem.demands):
            if not bounds.ignores_goal or demand.step is not None:
                yield f"_demanded({index})."
        if not bounds.ignores_goal:
            conditions = problem.goal.conditions
            yield f"_judged({bounds.steps}). {unmet_rules(conditions, self._sites is not None)}"
            yield facts(Term("_described", (c.thing,)) for c in conditions if isinstance(c, Is))
            if problem.ends_empty:
                yield "_ends_empty."

    def _slack(self) -> int:
        """How many putdowns are not spoken for, or without an outline how many steps."""
        if not (outline := self._bounds.outline):
            drift = self._bounds.drift
            return self._bounds.steps - (drift.least_steps if drift else 0)
        putdowns = (self._bounds.steps + bool(self._problem.scene.held)) // 2
        return putdowns - len(outline.must) - len(outline.twice)

    def _options(self) -> Iterator[str]:
        """What may be picked up and built on at each step, given what lies on it."""
        problem, bounds, scene = self._problem, self._bounds, self._problem.scene
        last, held = bounds.steps - 1, int(scene.held is not None)
        plain = problem.rules.blocks_world
        if plain:
            yield f"_picks(I) :- I = 0..{last}, I \\ 2 = {held}."
            yield f"_puts(I) :- I = 0..{last}, I \\ 2 != {held}."
        else:
            yield f"_either(0..{last})."
        if bounds.script:
            for step, action in enumerate(bounds.script):
                option = "_may_receive" if action.support else "_may_pick"
                yield f"{Term(option, (action.arguments[-1], step))}."
            return
        yield f"_may_receive(table,0..{last})."
        expected = {*bounds.outline.must, problem.held_at_end} if bounds.outline else set()
        expected |= set(bounds.drift.errands if bounds.drift else ())
        price = 1 if bounds.outline else 2  # of moving an object, in the slack's units
        script = bounds.outline.actions if bounds.outline and bounds.in_order else None
        for thing, above in self._loads().items():
            spare = self._slack() - price * sum(load not in expected for load in above)
            left_out = bounds.among is not None and thing not in bounds.among
            if spare < 0 or left_out or scene.supports[thing] == FLOOR:
                continue
            text, first = argument_text(thing), 2 * len(above)
            # Its last load may go straight back on, which can matter to rules with a memory.
            yield f"_may_receive({text},{max(first - 1, 0)}..{last})."
            if not script and thing not in problem.goal.untouched and (spare or thing in expected):
                yield f"_may_pick({text},{first}..{last})."
        for step, action in enumerate(script or ()):
            yield f"_may_pick({argument_text(action.thing)},{step})."

    def _loads(self) -> dict[str, list[str]]:
        """For each object, those that the arm must take off before its top is free."""
        problem, scene = self._problem, self._problem.scene
        drifting: Collection[str] = () if problem.rules.blocks_world else scene.things
        if self._bounds.drift:
            drifting = self._bounds.drift.things
        loads: dict[str, list[str]] = {thing: [] for thing in scene.things}
        for thing in scene.things:
            for upper, lower in pairwise((thing, *scene.beneath(thing))):
                if upper in drifting:
                    break
                loads[lower].append(thing)
        return loads

    def _progress(self, outline: Outline) -> Iterator[str]:
        problem = self._problem
        aims = problem.aims
        reserved = sorted({*aims.values(), *problem.kept_clear} - {TABLE})
        groups = {"_must": outline.must, "_twice": outline.twice, "_aimed": tuple(aims)}
        yield facts(Term(group, (thing,)) for group, things in groups.items() for thing in things)
        yield facts(Term("_reserved", (thing,)) for thing in reserved)
        yield facts(Term("_leaves", (thing,)) for thing in filter(None, [problem.held_at_end]))
        yield f"_slack({self._slack()}). {encoding('progress')}"

    def _errands(self, drift: Drift) -> Iterator[str]:
        yield facts(Term("_must", (thing,)) for thing in drift.errands)
        yield facts(Term("_aimed", (thing,)) for thing in self._problem.aims)
        yield f"_slack({self._slack()}). {encoding('errands')}"

    def _ban(self, draft: Draft) -> str:
        literals = [f"occurs({action.term},{step})" for step, action in enumerate(draft.actions)]
        for step, action in enumerate(draft.actions):
            if self._sites and action.spot in self._sites.spots:
                literals.append(f"_site({self._sites.spots.index(action.spot)},{step})")
        return f":- {', '.join(literals)}."
