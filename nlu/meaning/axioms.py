"""Rules said in words, as axioms in the vocabulary of rule files."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...world.logic import (
    Argument,
    Axiom,
    Comparison,
    Not,
    Origin,
    Premise,
    Term,
    Variable,
    holds,
    occurs,
    relation,
)
from ...world.requests import Declined
from ...world.scene import TABLE
from ..grammar.tree import Node, members
from .context import Context, Meanings, Trouble, unknown_word
from .objects.descriptions import SIZES, is_plural, said_of
from .objects.matching import by_head, property_name
from .objects.referents import several

MOST_AXIOMS = 24
STEP, HEIGHT = Variable("I"), Variable("N")
A, B = Variable("A"), Variable("B")
_UNCOUNTED = ("fruit", "food")

rules: Meanings[list[Axiom]] = Meanings()


@dataclass(frozen=True, slots=True)
class Case:
    """One way to be a thing that a rule speaks of: a constant, or a variable and its premises."""

    who: Argument
    premises: tuple[Premise, ...] = ()


def is_general(things: Node | None) -> bool:
    """ "Red things" and "a ball" speak of any such object; "the ball" of one."""
    if things is None or things.name != "thing":
        return things is None
    det, _, head, _, said = things.args
    many = is_plural(head) or (head.name == "noun" and head.args[0] in _UNCOUNTED)
    bare = det is None and many and not said.text.startswith(("those", "these"))
    return bare or bool(det and det.name in ("some", "every", "another"))


def _cases(context: Context, things: Node | None, variable: Variable) -> list[Case]:
    if things is None:
        return [Case(variable)]
    if things.name in ("together", "alternative"):
        return [case for part in things.args for case in _cases(context, part, variable)]
    if things.name == "such":
        return _with(context, _cases(context, things.args[0], variable), things.args[1])
    if not is_general(things):
        return [Case(id) for id in several(context, things)]
    _, mods, head, posts, said = things.args
    if said.text == "each other":
        raise Trouble(Declined("out_of_scope"))
    cases = _of_kind(context, head, variable)
    if not cases:
        raise Trouble(Declined("no_such_object", said_of(things).text))
    colors = [part for part in members(mods) if part.name == "color"]
    if colors:
        cases = [case for color in colors for case in _with(context, cases, color)]
    for part in (*members(mods), *members(posts)):
        cases = cases if part in colors else _with(context, cases, part)
    return cases


def _of_kind(context: Context, head: Node, variable: Variable) -> list[Case]:
    if head.name in ("any_kind", "headless"):
        return [Case(variable)]
    if head.name == "tower":
        raise Trouble(Declined("out_of_scope", "tower"))
    if head.name == "noun" and (shapes := context.vocabulary.lexicon.kinds.get(head.args[0])):
        return [Case(variable, (Term("has_shape", (variable, shape)),)) for shape in shapes]
    # The rules know shapes but not names, so a rule about pigs is about the pigs that are here.
    return [Case(id) for id in by_head(context, head, False) or by_head(context, head, True)]


def _with(context: Context, cases: list[Case], part: Node) -> list[Case]:
    cases = [
        Case(case.who, (*case.premises, *premises))
        for case in cases
        for premises in _premises(context, case.who, part)
    ]
    if len(cases) > MOST_AXIOMS:
        raise Trouble(Declined("out_of_scope"))
    return cases


def _premises(context: Context, who: Argument, part: Node) -> Iterator[tuple[Premise, ...]]:
    """Each way in which `who` can be as `part` says."""
    if part.name == "related":
        inner = Variable(f"C{said_of(part.args[1]).start}")
        name = "on" if part.args[0] == "from" else part.args[0]
        for case in _cases(context, part.args[1], inner):
            yield (holds(relation(name, who, case.who), STEP), *case.premises)
    elif part.name == "among" and part.args[0]:
        yield from ((Comparison(who, "=", id),) for id in several(context, part.args[0]))
    elif part.name == "no" and part.args[0].name == "among":
        yield tuple(Comparison(who, "!=", id) for id in several(context, part.args[0].args[0]))
    elif part.name == "no":
        yield tuple(Not(literal) for literal in _literals(context, who, part.args[0]))
    elif part.name in ("other", "anyhow"):
        yield ()
    else:
        yield from ((literal,) for literal in _literals(context, who, part))


def _literals(context: Context, who: Argument, part: Node) -> list[Term]:
    name, args = part.name, part.args
    if name == "new" and not context.learning:
        raise unknown_word(args[0])
    if name in ("new", "has_property"):
        return [Term("has_property", (who, property_name(context, args[0])))]
    if name == "color":
        family = context.vocabulary.lexicon.family
        present = {thing.color for thing in context.scene.things.values() if thing.color}
        colors = sorted(color for color in present if family(color) == family(args[0]))
        return [Term("has_color", (who, color)) for color in colors or [family(args[0])]]
    if name in ("size", "surface"):
        return [Term(f"has_{name}", (who, args[0]))]
    if name == "shaped":
        return [Term("has_shape", (who, shape)) for shape in args]
    if name == "fluent":
        return [holds(Term(args[0], (who,)), STEP, args[1] == "yes")]
    if name == "on_table":
        return [holds(relation("on", who, TABLE), STEP)]
    raise Trouble(Declined("out_of_scope"))


def _axiom(head: Term, body: tuple[Premise, ...], strength: str) -> Axiom:
    """Adds the sorts that make the rule safe, and for "usually" the room for exceptions."""
    binding = [part for part in body if isinstance(part, Term)]
    bound = {variable for literal in binding for variable in _variables(literal)}
    sorts = [
        Term("step" if variable == STEP else "object", (variable,))
        for variable in dict.fromkeys(_variables(head))
        if variable not in bound
    ]
    unless = [Not(head.complement())] if strength == "usually" else []
    return Axiom(head, (*body, *sorts, *unless), Origin.TAUGHT)


def _variables(term: Term) -> Iterator[Variable]:
    for argument in term.args:
        if isinstance(argument, Term):
            yield from _variables(argument)
        elif isinstance(argument, Variable):
            yield argument


def _banned(strength: str, thing: Case, support: Case | None = None) -> Axiom:
    if support is None:
        action, body = Term("pickup", ("robot", thing.who)), thing.premises
    else:
        action = Term("putdown", ("robot", thing.who, support.who))
        body = (*thing.premises, *support.premises)
    return _axiom(occurs(action, STEP, False), body, strength)


def _supports(context: Context, place: Node) -> list[Case]:
    if place.name == "onto_table":
        return [Case(TABLE)]
    if place.name != "onto":
        raise Trouble(Declined("out_of_scope"))
    return _cases(context, place.args[0], B)


def _by_size(things: Node | None, support: Node) -> int:
    """1 for "bigger things on smaller ones", -1 for the reverse, 0 if sizes are not compared."""
    for tree, sign in ((things, 1), (support, -1)):
        mods = members(tree.args[1]) if tree and tree.name == "thing" and is_general(tree) else ()
        for mod in mods:
            if mod.name == "rank" and mod.args[0] == "size":
                return sign if mod.args[1] == "most" else -sign
    return 0


def _without_rank(things: Node | None) -> Node | None:
    if things is None or things.name != "thing" or not is_general(things):
        return things
    det, mods, *rest = things.args
    kept = tuple(mod for mod in members(mods) if mod.name != "rank")
    return Node("thing", (det, Node("all_of", kept), *rest))


@rules
def forbid(context: Context, deed: Node, strength: str) -> list[Axiom]:
    things = deed.args[0] if deed.args else None
    if deed.name in ("lift", "move", "touch", "take_off") and not any(deed.args[1:]):
        return [_banned(strength, case) for case in _cases(context, things, A)]
    if deed.name not in ("put", "put_unsaid"):
        raise Trouble(Declined("out_of_scope"))
    things, place = things if deed.name == "put" else None, deed.args[1]
    if place.name == "beneath":
        things, place = place.args[0], Node("onto", (things,))
    if place.name == "onto" and (sign := _by_size(things, place.args[0])):
        uppers = _cases(context, _without_rank(things), A)
        lowers = _cases(context, _without_rank(place.args[0]), B)
        return [
            _banned(strength, _sized(upper, sizes[sign > 0]), _sized(lower, sizes[sign < 0]))
            for upper, lower in itertools.product(uppers, lowers)
            for sizes in itertools.combinations(SIZES, 2)
        ]
    movers = _cases(context, things, A)
    context.movers = tuple(case.who for case in movers if isinstance(case.who, str))
    return [
        _banned(strength, *pair) for pair in itertools.product(movers, _supports(context, place))
    ]


@rules
def _softened(context: Context, rule: Node) -> list[Axiom]:
    """Any rule, with "usually" or "if you can help it"."""
    args = ("usually" if part == "always" else part for part in rule.args)
    return rules.of(context, Node(rule.name, tuple(args)))


def _sized(case: Case, size: str) -> Case:
    return replace(case, premises=(*case.premises, Term("has_size", (case.who, size))))


@rules
def _forbid_if(context: Context, deed: Node, thing: Node | None, state: Node) -> list[Axiom]:
    """ "If a thing is red, never move it", and "never move a thing if it is red"."""
    if not deed.args or deed.args[0] is None:
        raise Trouble(Declined("out_of_scope"))
    subject, *rest = deed.args
    if thing and subject.name != "it":
        if deed.name != "put" or rest[0].name != "onto" or rest[0].args[0].name != "it":
            raise Trouble(Declined("out_of_scope"))
        place = Node("onto", (Node("such", (thing, state)),))
        return forbid(context, Node("put", (subject, place)), "always")
    if thing is None and rest:
        raise Trouble(Declined("ambiguous", "it"))
    return forbid(
        context, Node(deed.name, (Node("such", (thing or subject, state)), *rest)), "always"
    )


def _outside(context: Context, cases: list[Case], variable: Variable) -> list[Case]:
    """The ways not to be any of these cases, where that can be said in one rule each."""
    if all(not case.premises and case.who != variable for case in cases):
        others = (Comparison(variable, "!=", case.who) for case in cases if case.who != TABLE)
        return [Case(variable, tuple(others))]
    if all(len(case.premises) == 1 for case in cases) or len(cases) == 1:
        literals = [[p for p in case.premises if isinstance(p, Term)] for case in cases]
        if all(literals):
            ways = itertools.product(*literals)
            return [Case(variable, tuple(map(Not, way))) for way in ways]
    raise Trouble(Declined("out_of_scope"))


@rules
def _only_there(context: Context, things: Node, place: Node, strength: str) -> list[Axiom]:
    movers, allowed = _cases(context, things, A), _supports(context, place)
    # The table stays open: without it nothing could be set aside.
    others = _outside(context, allowed, B)
    return [_banned(strength, *pair) for pair in itertools.product(movers, others)]


@rules
def _only_those(context: Context, things: Node, place: Node) -> list[Axiom]:
    if not is_general(things) and place.name == "onto_table":
        return _only_there(context, things, place, "always")
    others = _outside(context, _cases(context, things, A), A)
    supports = _supports(context, place)
    return [_banned("always", *pair) for pair in itertools.product(others, supports)]


def _height(who: Variable, operator: str, limit: int) -> tuple[Premise, ...]:
    return holds(Term("tower_height", (who, HEIGHT)), STEP), Comparison(HEIGHT, operator, limit)


@rules
def _height_limit(context: Context, limit: int, strength: str) -> list[Axiom]:
    return [_banned(strength, Case(A), Case(B, _height(B, ">=", limit)))]


@rules
def _tall_towers(context: Context, limit: int, quality: Node, strength: str) -> list[Axiom]:
    return [_axiom(_conclusion(context, A, quality), _height(A, ">", limit), strength)]


def _conclusion(context: Context, who: Argument, state: Node) -> Term:
    if state.name == "no":
        return _conclusion(context, who, state.args[0]).complement()
    if state.name not in ("fluent", "has_property", "new"):
        raise Trouble(Declined("out_of_scope"))
    return _literals(context, who, state)[0]


@rules
def generally(context: Context, things: Node, state: Node, strength: str) -> list[Axiom]:
    return [
        _axiom(_conclusion(context, case.who, state), case.premises, strength)
        for case in _cases(context, things, A)
    ]
