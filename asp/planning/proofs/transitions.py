"""One step of the domain from any state, as an oracle for proofs about plans of every length."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

import clingo

from ....world.goals import Is
from ....world.logic import Term
from ....world.scene import FLOOR, TABLE
from ...solving import encoding, facts, ground, term_of
from ...state import support_facts
from ...topics import topic
from ..problem import Problem, objection, unmet_rules
from ..space.sites import Sites

State = frozenset[int]  # the solver's literals for the `_state` atoms that are true

_SHOWN = """
#show _gains(X) : _next(X), not _state(X).
#show _loses(X) : _state(X), not _next(X).
#show _costs/2. #show _unmet/1.
#show _perches : _onto(B,0), object(B).
#show X : occurs(X,0).
"""


@dataclass(frozen=True, slots=True)
class Transition:
    state: State
    exceptions: int
    reached: bool
    perches: bool  # it puts something on another object
    shown: tuple[Term, ...]  # among them the action, and its site if it has one


class Transitions:
    """Rules about the history and about relations across the table are not heeded.

    So whatever cannot be done here cannot be done at all.
    """

    def __init__(self, problem: Problem, rules: str, sites: Sites | None) -> None:
        self.problem, self.sites = problem, sites
        self._control = ground(*self._program(rules), options=["--models=0"])
        atoms = self._control.symbolic_atoms
        states = {a.symbol.arguments[0]: a.literal for a in atoms.by_signature("_state", 1)}
        self.literals = tuple(states.values())
        self.start = frozenset(
            states[a.symbol.arguments[0]] for a in atoms.by_signature("_start", 1)
        )
        self.costs = tuple(atom.literal for atom in atoms.by_signature("_costs", 2) if atom.literal)
        self._meanings: dict[clingo.Symbol, int | Term] = {
            clingo.Function(name, [symbol]): sign * literal
            for symbol, literal in states.items()
            for name, sign in (("_gains", 1), ("_loses", -1))
        }
        unmet = atoms[clingo.Function("_unmet", [clingo.Number(1)])]
        self._reaching = [] if unmet is None or not unmet.literal else [-unmet.literal]

    def successors(self, state: State) -> list[Transition]:
        found: list[Transition] = []

        def keep(model: clingo.Model) -> None:
            symbols = [self._meaning(symbol) for symbol in model.symbols(shown=True)]
            after = state.symmetric_difference(abs(s) for s in symbols if isinstance(s, int))
            shown = tuple(s for s in symbols if isinstance(s, Term))
            names = [term.name for term in shown]
            reached, perches = "_unmet" not in names, "_perches" in names
            found.append(Transition(after, names.count("_costs"), reached, perches, shown))

        self._solve([each if each in state else -each for each in self.literals], keep)
        return found

    def may_reach_goal(self, forbidden: Collection[int] = ()) -> bool:
        """False only if no plan does without the `forbidden` exceptions.

        States are built from the literals found so far, and steps from them find more.
        """
        known, without = set(self.start), [-literal for literal in forbidden]
        while True:
            self.problem.check_time()
            assumed = [*without, *(-each for each in self.literals if each not in known)]
            if self._solve([*assumed, *self._reaching], lambda model: False):
                return True
            if not (new := self._gains(assumed) - known):
                return False
            known |= new

    def _gains(self, assumed: list[int]) -> set[int]:
        """Every literal that some step makes true."""
        found: list[clingo.Symbol] = []
        self._control.configuration.solve.enum_mode = "brave"  # type: ignore[union-attr]
        self._control.solve(assumed, on_last=lambda model: found.extend(model.symbols(shown=True)))
        return {each for each in map(self._meaning, found) if isinstance(each, int) and each > 0}

    def _meaning(self, symbol: clingo.Symbol) -> int | Term:
        """A change of state as a signed literal, and anything else as a term."""
        if (meaning := self._meanings.get(symbol)) is None:
            meaning = self._meanings[symbol] = term_of(symbol)
        return meaning

    def _solve(self, assumed: list[int], keep: Callable[[clingo.Model], bool | None]) -> bool:
        self._control.configuration.solve.enum_mode = "auto"  # type: ignore[union-attr]
        return bool(self._control.solve(assumed, on_model=keep).satisfiable)

    def _program(self, rules: str) -> Iterator[str]:
        problem, scene = self.problem, self.problem.scene
        yield from (problem.common_text, rules, encoding("choices"), encoding("transition"), _SHOWN)
        start: Iterable[Term] = (*support_facts(scene), Term("_first"))
        if self.sites:
            yield from (encoding("sites"), self.sites.room_text)
            start = (*start, *self.sites.start())
        yield facts(Term("_start", (literal,)) for literal in start)
        present = [thing for thing, support in scene.supports.items() if support != FLOOR]
        yield facts(Term("_present", (thing,)) for thing in present)
        yield facts(Term("_may_receive", (thing, 0)) for thing in (*present, TABLE))
        yield facts(Term("_may_pick", (t, 0)) for t in present if t not in problem.goal.untouched)
        crowded = (t for t in present if scene.resting_on(t)[1:] or not problem.rules.blocks_world)
        yield facts(Term("_shared", (thing,)) for thing in crowded)
        yield unmet_rules(
            tuple(
                condition
                for condition in problem.goal.conditions
                if not isinstance(condition, Is)
                or problem.rules.survives([topic(objection(condition))])
            )
        )
        if problem.ends_empty:
            yield "_ends_empty."
