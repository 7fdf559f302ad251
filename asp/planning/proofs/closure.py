"""A quick proof: the literals that steps can ever make true, whatever their combinations."""

import math

import clingo

from ....world.logic import Term
from ...solving import encoding, facts, ground, term_of
from ..problem import Problem
from ..relaxation import must_move
from .transitions import transition_program

_MOST_TRACKED_PAIRS = 15  # objects; with more, one that can be lifted is taken to go anywhere
_REACHED = clingo.Function("_reached")
_STRICT = clingo.Function("_strict")


def least_exceptions(problem: Problem) -> float:
    """How many exceptions every plan needs at least. Infinite if there is no plan.

    Whenever the closure is stuck, every plan takes one of the exceptions that would free it.
    Those are then permitted, so none is counted twice.
    """
    program = (*transition_program(problem, None), encoding("closure"), _last_putdowns(problem))
    control = ground(*program, options=["--models=0", "--enum-mode=brave"])
    atoms = control.symbolic_atoms
    implied = _implied(problem, atoms) if len(problem.scene.things) > _MOST_TRACKED_PAIRS else {}
    gains = [clingo.Function("_known", a.symbol.arguments) for a in atoms.by_signature("_start", 1)]
    count = 0
    while _REACHED not in gains:
        problem.check_time()
        for gain in gains:
            for symbol in (gain, *implied.get(gain, ())):
                control.assign_external(symbol, True)
        if not (gains := _consequences(control, strict=True)):
            if not (gains := _consequences(control, strict=False)):
                return math.inf
            gains = [gain for gain in gains if gain.name == "_permitted"]
            count += 1
    return count


def _last_putdowns(problem: Problem) -> str:
    if not problem.rules.blocks_world:
        return ""
    owed = (Term("_owed", (thing,)) for thing in must_move(problem, {}) if thing in problem.aims)
    return facts((*owed, *(Term("_aim", pair) for pair in problem.aims.items())))


def _consequences(control: clingo.Control, strict: bool) -> list[clingo.Symbol]:
    found: list[clingo.Symbol] = []
    control.assign_external(_STRICT, strict)
    control.solve(on_last=lambda model: found.extend(model.symbols(shown=True)))
    return found


def _implied(
    problem: Problem, atoms: clingo.SymbolicAtoms
) -> dict[clingo.Symbol, list[clingo.Symbol]]:
    """For each object's being in the hand, its being on any object that the goal does not name."""
    lifted, perched = {}, []
    for atom in atoms.by_signature("_known", 1):
        literal = atom.symbol.arguments[0]
        if literal.match("holds", 2):
            fluent = term_of(literal.arguments[0])
            if fluent.name == "in_hand":
                lifted[fluent.args[1]] = atom.symbol
            elif fluent.name == "relation" and fluent.args[0] == "on":
                _, thing, support = fluent.args
                if support in problem.scene.things and support != problem.targets.get(str(thing)):
                    perched.append((thing, atom.symbol))
    implied: dict[clingo.Symbol, list[clingo.Symbol]] = {}
    for thing, symbol in perched:
        if thing in lifted:
            implied.setdefault(lifted[thing], []).append(symbol)
    return implied
