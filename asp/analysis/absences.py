"""Why a helper predicate does not hold: where each rule that could give it falls short."""

from dataclasses import dataclass

from ...world.logic import Axiom, Not, Origin, Term, literals_of
from .analyzer import Beliefs
from .obstacles import grounds, is_self_evident
from .patterns import Binding, bind, is_ground, pattern_of
from .recording import SORTS

_DEEPEST = 3
_MOST_RULES = 4
_MOST_FACTS = 8


@dataclass(frozen=True, slots=True)
class Shortfall:
    """`rules` could give the literal, but `facts` are so and `absent` are not."""

    rules: tuple[Axiom, ...] = ()
    facts: tuple[Term, ...] = ()
    absent: tuple[Term, ...] = ()

    @property
    def premises(self) -> tuple[Term | Not, ...]:
        return (*self.facts, *map(Not, self.absent))

    def __add__(self, other: "Shortfall") -> "Shortfall":
        return Shortfall(
            tuple(dict.fromkeys(self.rules + other.rules)),
            tuple(dict.fromkeys(self.facts + other.facts)),
            tuple(dict.fromkeys(self.absent + other.absent)),
        )


def shortfall(beliefs: Beliefs, literal: Term, depth: int = 0) -> Shortfall:
    """For a literal that is not believed. It is empty if no added rule could give the literal."""
    found = Shortfall()
    if depth == _DEEPEST or not is_ground(literal):
        return found
    for rule, _, _ in beliefs.analyzer.book.matching(literal)[:_MOST_RULES]:
        axiom, binding = rule.axiom, Binding()
        is_helper = axiom.origin is not Origin.BUILT_IN and axiom.body and not rule.next_step
        if is_helper and isinstance(axiom.head, Term) and bind(axiom.head, literal, binding):
            found += Shortfall((axiom,)) + _failing(beliefs, axiom, binding, depth)
    return found


def _failing(beliefs: Beliefs, axiom: Axiom, binding: Binding, depth: int) -> Shortfall:
    """A premise that fails by itself, or else what the comparisons and counts had to go on."""
    book = beliefs.analyzer.book

    def filled(literal: Term) -> Term:
        return book.marked(pattern_of(literal, binding))

    for premise in axiom.body:
        if isinstance(premise, Not) and is_ground(wanted := filled(premise.literal)):
            for literal, (proof, *_) in beliefs.prove(wanted).items():
                facts, absent = ((), ()) if is_self_evident(proof) else grounds(proof)
                return Shortfall((), (literal, *facts), absent)
        elif isinstance(premise, Term) and not beliefs.find(wanted := filled(premise)):
            return Shortfall(absent=(wanted,)) + shortfall(beliefs, wanted, depth + 1)
    read = (filled(literal) for premise in axiom.body for literal in literals_of(premise))
    telling = (each for each in read if (each.name, len(each.args)) not in SORTS)
    things = {value for value in binding.values() if isinstance(value, str)}
    own = [each for each in telling if not things or things & set(each.constants())]
    return Shortfall(facts=tuple(beliefs.find(*own)[:_MOST_FACTS]))
