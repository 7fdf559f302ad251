"""The relational questions that a decision tree may ask about an object A."""

from collections.abc import Iterable
from dataclasses import dataclass

from ...world.logic import (
    ANY,
    Argument,
    Comparison,
    Not,
    Premise,
    Term,
    Variable,
    holds,
    relation,
)
from ...world.scene import FLAT_SHAPES, PROPORTIONS, TABLE, WIDTHS
from .examples import Task
from .facts import STEP, SUBJECT, Body

OTHER = Variable("B")
HEIGHT = Variable("N")
_IRREGULAR_SHAPES = sorted(set(PROPORTIONS) - FLAT_SHAPES)


@dataclass(frozen=True)
class Feature:
    """The premises that say yes, and those that say no where the rule language can."""

    yes: Body
    no: Body | None = None


def related(name: str, reference: Argument = OTHER) -> Term:
    return holds(relation(name, SUBJECT, reference), STEP)


def has(attribute: str, value: str, thing: Variable = OTHER) -> Term:
    return Term(f"has_{attribute}", (thing, value))


def height(operator: str, bound: int) -> Body:
    tower = holds(Term("tower_height", (SUBJECT, HEIGHT)), STEP)
    return (tower, Comparison(HEIGHT, operator, bound))


SMALL_BASE = holds(Term("small_base", (SUBJECT,)), STEP)


def vocabulary(task: Task) -> tuple[Feature, ...]:
    """Of two features that the examples cannot tell apart, the earlier is preferred."""
    above = related("above")
    irregular = (above, has("surface", "irregular"))
    vertical = (
        Feature((related("on", TABLE),), (above,)),
        Feature(irregular),
        *(Feature((*irregular, Not(has("shape", shape)))) for shape in _IRREGULAR_SHAPES),
        *(Feature((above, has("shape", shape))) for shape in _IRREGULAR_SHAPES),
        Feature((SMALL_BASE,), (Not(SMALL_BASE),)),
        *(Feature((above, has("size", size))) for size in WIDTHS),
        *(Feature(height(">", bound), height("<=", bound)) for bound in range(2, 8)),
    )
    level = tuple(
        Feature((related(name),), (Not(related(name, ANY)),))
        for name in ("behind", "front", "left", "right", "below")
    )
    own = (
        Feature((has("surface", "irregular", SUBJECT),), (has("surface", "flat", SUBJECT),)),
        *(either(has("size", size, SUBJECT)) for size in WIDTHS),
        either(has("shape", "ball", SUBJECT)),
    )
    close = tuple(Feature((related("behind"), related(name))) for name in ("near", "next_to"))
    return (
        (*vertical, *level, *close, *own) if task == "stable" else (*level, *close, *vertical, *own)
    )


def conjoin(parts: Iterable[Body]) -> Body:
    """One safe body, in which each part speaks of an object and a height of its own."""
    body: list[Premise] = []
    spare = {OTHER: iter("BCDEFG"), HEIGHT: iter("NMLKJH")}
    for part in parts:
        names = {old: Variable(next(new)) for old, new in spare.items() if _mentions(part, old)}
        body += (_renamed(premise, names) for premise in part)
    return made_safe(tuple(body), (SUBJECT,))


def without_exceptions(body: Body) -> Body:
    """Without the premises that except a shape from a rule about irregular tops."""

    def excepts(premise: Premise) -> bool:
        match premise:
            case Not(Term("has_shape", (thing, _))):
                return thing != SUBJECT
        return False

    return tuple(premise for premise in body if not excepts(premise))


def made_safe(body: Body, things: Iterable[Variable]) -> Body:
    """With the sorts that clingo needs for variables that no positive literal binds."""
    positive = tuple(premise for premise in body if isinstance(premise, Term))
    sorts = [*((thing, "object") for thing in things), (STEP, "step")]
    return (*(Term(sort, (v,)) for v, sort in sorts if not _mentions(positive, v)), *body)


def either(literal: Term) -> Feature:
    return Feature((literal,), (Not(literal),))


def _mentions(body: Body, variable: Variable) -> bool:
    return any(_renamed(premise, {variable: ANY}) != premise for premise in body)


def _renamed(premise: Premise, names: dict[Variable, Variable]) -> Premise:
    def argument(part: Argument) -> Argument:
        if isinstance(part, Term):
            return term(part)
        return names.get(part, part) if isinstance(part, Variable) else part

    def term(whole: Term) -> Term:
        return Term(whole.name, tuple(map(argument, whole.args)), whole.negated)

    if isinstance(premise, Not):
        return Not(term(premise.literal))
    if isinstance(premise, Comparison):
        return Comparison(argument(premise.left), premise.operator, argument(premise.right))
    return term(premise) if isinstance(premise, Term) else premise
