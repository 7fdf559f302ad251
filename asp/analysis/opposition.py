"""Which known rules a new rule could contradict, found by searching small scenes for a clash."""

from collections.abc import Sequence
from dataclasses import replace

from ...world.logic import ANY, Axiom, Origin, Term, argument_text, parts
from ...world.scene import PROPORTIONS, WIDTHS, Scene
from ..state import PAIR_RELATIONS, static_facts
from .patterns import pattern_of
from .slicing import Rulebook
from .solver import parse_term, solve

# Every arrangement of the named objects and of six more, whose attributes are open.
_SCENES = """
step(0).
_open(_o(1..6)).
object(A) :- _open(A).
1 { has_shape(A,V) : _value(has_shape,V) } 1 :- _open(A).
1 { has_size(A,V) : _value(has_size,V) } 1 :- _open(A).
1 { has_surface(A,(flat;irregular)) } 1 :- _open(A).
{ has_color(A,V) : _value(has_color,V) } 1 :- _open(A).
{ has_property(A,V) : _value(has_property,V) } :- object(A).

% An object rests on one of lower rank, so no tower can be a loop.
_rank(_o(N),N) :- N = 1..3.
_rank(_o(N),N+1000) :- N = 4..6.
_may_rest(A,B) :- _rank(A,M), _rank(B,N), N < M.
_may_rest(A,table) :- object(A).
1 { holds(relation(on,A,B),0) : _may_rest(A,B); holds(in_hand(robot,A),0) } 1 :- object(A).
:- object(B), 2 { holds(relation(on,A,B),0) : object(A) }.
:- 2 { holds(in_hand(robot,A),0) : object(A) }.
_standing(A) :- holds(relation(on,A,table),0).
_standing(A) :- holds(relation(on,A,B),0), _standing(B).
:- holds(relation(on,A,B),0), not _standing(A).
{ holds(relation(R,A,B),0) } :- _pair(R), _standing(A), _standing(B), A != B.

_clash(N) :- _new(M), _applies(M,H), _applies(N,-H).
#show _clash/1.
"""


def opponents(axiom: Axiom, known: Sequence[Axiom], scene: Scene) -> list[Axiom]:
    """The known rules that conclude the opposite in some scene, exceptionless ones first."""
    if not isinstance(axiom.head, Term):
        return []
    book = Rulebook([axiom, *known])
    new = book.rules[0]
    opposite = book.at_step(pattern_of(axiom.head, {}), ANY).complement()
    stated = set(known)
    rivals = [rule for rule, _, _ in book.matching(opposite) if rule.axiom in stated]
    if not rivals or new.axiom != axiom:
        return []
    contenders = [new, *rivals]
    read = (pattern_of(each, {}) for rule in contenders for each in rule.reads)
    part = book.slice(tuple(book.at_step(each, ANY) for each in read))
    rules = [*part.rules, *contenders]
    terms = [p for r in rules for item in (r.head, *r.axiom.body) for p in parts(item)]
    named = {
        term: scene.things[term] for term in terms if isinstance(term, str) and term in scene.things
    }
    values = [
        (t.name, t.args[1])
        for t in terms
        if isinstance(t, Term) and t.name.startswith("has_") and len(t.args) == 2
    ]
    values += [("has_shape", shape) for shape in PROPORTIONS] + [
        ("has_size", size) for size in WIDTHS
    ]
    program = [
        _SCENES,
        f"_new({new.number}). _pair({';'.join(PAIR_RELATIONS)}).",
        *(f"_value({name},{argument_text(v)})." for name, v in values if isinstance(v, str)),
        *(f"{fact}." for fact in static_facts(replace(scene, things=named))),
        part.deriving,
        *(rule.applying() for rule in contenders),
    ]
    bounded = all(rule.axiom.origin is not Origin.FILE for rule in rules)
    numbers = set()
    for order in {tuple(named), tuple(reversed(named))}:
        ranks = (f"{Term('_rank', (thing, rank))}." for rank, thing in enumerate(order, 4))
        clashes = solve("\n".join([*program, *ranks]), bounded, cautious=False) or []
        numbers |= {parse_term(atom).args[0] for atom in clashes}
    found = [rule.axiom for rule in rivals if rule.number in numbers]
    return sorted(found, key=lambda rival: rival.is_default)
