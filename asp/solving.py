"""Grounding and solving a program, and reading its answers."""

from collections.abc import Iterable
from functools import cache

import clingo

from ..world.limits import read_text
from ..world.logic import Argument, Term, Verbatim
from .program import RULES


@cache
def encoding(name: str) -> str:
    """One of the files in rules/search."""
    return read_text(RULES / "search" / f"{name}.lp")


def facts(terms: Iterable[Term]) -> str:
    return "".join(f"{term}.\n" for term in terms)


def ground(*texts: str, options: Iterable[str] = ()) -> clingo.Control:
    control = clingo.Control(["--warn=none", *options])
    control.add("base", [], "\n".join(texts))
    control.ground([("base", [])])
    return control


def best_answer(control: clingo.Control) -> list[Term] | None:
    """The shown atoms of the last answer set that the solver finds, which is the best."""
    found: list[list[clingo.Symbol]] = []

    def keep(model: clingo.Model) -> None:
        found[:] = [list(model.symbols(shown=True))]

    control.solve(on_model=keep)
    return [term_of(symbol) for symbol in sorted(found[0])] if found else None


def term_of(symbol: clingo.Symbol) -> Term:
    return Term(symbol.name, tuple(map(_argument, symbol.arguments)), symbol.negative)


def number(term: Term, position: int) -> int:
    value = term.args[position]
    if not isinstance(value, int):
        raise TypeError(f"{term} has no number at {position}")
    return value


def name(term: Term, position: int) -> str:
    """An argument that is an object's id, without the quotes that it may have had."""
    return str(term.args[position])


def _argument(symbol: clingo.Symbol) -> Argument:
    kind = symbol.type
    if kind == clingo.SymbolType.Number:
        return symbol.number
    if kind == clingo.SymbolType.String:
        return symbol.string
    if kind != clingo.SymbolType.Function:
        return Verbatim(str(symbol))
    return term_of(symbol) if symbol.arguments or symbol.negative else symbol.name
