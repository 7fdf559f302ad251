"""Matching and filling in terms. A pattern is a term that may have `ANY` in it."""

from collections.abc import Mapping

from ...world.logic import ANY, Argument, Term, Variable, Verbatim

Binding = dict[Variable, Argument]

_DEEPEST = 5  # a rule that nests terms ever deeper must not make ever more patterns


def covers(pattern: Argument, term: Argument) -> bool:
    """Whether everything that `term` stands for matches `pattern`."""
    if isinstance(pattern, Term):
        return (
            isinstance(term, Term)
            and _same_functor(pattern, term)
            and all(map(covers, pattern.args, term.args))
        )
    return isinstance(pattern, Variable) or pattern == term


def bind(head: Argument, pattern: Argument, binding: Binding) -> bool:
    """Whether a rule's head can match a pattern. `binding` gains what its variables must be."""
    if isinstance(pattern, Variable | Verbatim) or isinstance(head, Verbatim) or head == ANY:
        return True
    if isinstance(head, Variable):
        return bind(binding.setdefault(head, pattern), pattern, {})
    if isinstance(head, Term) and isinstance(pattern, Term):
        pairs = zip(head.args, pattern.args, strict=False)
        return _same_functor(head, pattern) and all(bind(a, b, binding) for a, b in pairs)
    return head == pattern


def pattern_of(literal: Term, binding: Mapping[Variable, Argument], depth: int = 0) -> Term:
    """A literal with its bound variables filled in, and `ANY` for the rest and for arithmetic."""

    def fill(argument: Argument) -> Argument:
        if isinstance(argument, Variable):
            argument = binding.get(argument, ANY)
        if isinstance(argument, Term):
            return pattern_of(argument, binding, depth + 1) if depth < _DEEPEST else ANY
        return ANY if isinstance(argument, Verbatim) else argument

    return Term(literal.name, tuple(map(fill, literal.args)), literal.negated)


def is_ground(term: Argument) -> bool:
    if isinstance(term, Term):
        return all(map(is_ground, term.args))
    return not isinstance(term, Variable)


def _same_functor(a: Term, b: Term) -> bool:
    return a.name == b.name and a.negated == b.negated and len(a.args) == len(b.args)
