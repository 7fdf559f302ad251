"""Catching the misspelt name that would make a rule silently never fire."""

import difflib
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..world.errors import BadFile
from ..world.logic import Axiom, Term, conclusions_of, literals_of, parts
from ..world.scene import PROPORTIONS, TABLE, WIDTHS, Scene
from ..world.suggest import hint

_ATTRIBUTES = ("has_color", "has_shape", "has_size", "has_surface", "has_property")
_CLOSED_KINDS = ("action", "relation", "size", "surface", "agent")
_LIKENESS = 0.8
_MOST_ABSENT = 50  # names that are compared with the scene's
_LOG = logging.getLogger(__name__)


class _Name(NamedTuple):
    kind: str
    name: str
    arity: int = 0


_SORTS = (_Name("predicate", "object", 1), _Name("predicate", "step", 1))
_GIVEN = {
    *(_Name("predicate", name, 2) for name in _ATTRIBUTES),
    *(_Name("size", size) for size in WIDTHS),
    *(_Name("surface", surface) for surface in ("flat", "irregular")),
}


def check_vocabulary(added: Sequence[Axiom], domain: Iterable[Axiom]) -> None:
    """Refuse a name that is surely a slip, and warn of one that nothing defines."""
    for axiom in added:
        _check_reserved(axiom)
    known = _GIVEN.union(*({*_concluded(axiom), *_read(axiom)} for axiom in domain))
    concluded = {name: axiom for axiom in reversed(added) for name in _concluded(axiom)}
    read = {name: axiom for axiom in reversed(added) for name in _read(axiom)}
    for name, axiom in (*reversed(read.items()), *reversed(concluded.items())):
        is_helper = name in read and name in concluded and name.kind != "action"
        if name in known or is_helper:
            continue
        meant = known | concluded.keys() if name in read else known
        if fault := _fault(name, {each for each in meant if each != name}):
            raise fault_in(axiom, fault)
        if name in read:
            cause = f"no rule or fact gives the {name.kind} '{name.name}', so it is never true"
            _LOG.warning("%s", fault_in(axiom, cause))


def warn_of_near_misses(axioms: Iterable[Axiom], scene: Scene) -> None:
    """Warn of an id, a colour or a shape that the scene lacks, if it has one much like it."""
    things = scene.things.values()
    present = {
        "object": {TABLE, *scene.things},
        "colour": {thing.color for thing in things if thing.color},
        "shape": {*PROPORTIONS, *(thing.shape for thing in things)},
    }
    named = {each: axiom for axiom in axioms for each in _constants(axiom)}
    absent = [(kind, word) for kind, word in named if word not in present[kind]]
    for kind, word in absent[:_MOST_ABSENT]:
        if kind == "shape" or difflib.get_close_matches(word, present[kind], 1, _LIKENESS):
            cause = f"the scene has no {kind} '{word}'; {hint(word, sorted(present[kind]))}"
            _LOG.warning("%s", fault_in(named[kind, word], cause))


def fault_in(axiom: Axiom, cause: str) -> BadFile:
    """The error for a rule that came from a file."""
    path, _, line = axiom.source.rpartition(":")
    return BadFile(path, cause, int(line))


def _check_reserved(axiom: Axiom) -> None:
    for name in _concluded(axiom):
        if name in _SORTS:
            raise fault_in(axiom, f"{name.name}/1 is given by whybot, and no rule may conclude it")
    for name in (*_concluded(axiom), *_read(axiom)):
        if name.kind == "predicate" and name.name.startswith("_"):
            raise fault_in(axiom, f"'{name.name}' begins with _, which whybot keeps for itself")


def _constants(axiom: Axiom) -> Iterator[tuple[str, str]]:
    for part in (part for item in (axiom.head, *axiom.body) for part in parts(item)):
        match part:
            case Term("has_color", (_, str(colour))):
                yield "colour", colour
            case Term("has_shape", (_, str(shape))):
                yield "shape", shape
            case Term("pickup" | "putdown" | "in_hand" | "relation", (_, *things)):
                yield from (("object", thing) for thing in things if isinstance(thing, str))


def _fault(name: _Name, others: set[_Name]) -> str | None:
    peers = {other.name: other for other in sorted(others) if other.kind == name.kind}
    if same := peers.get(name.name):
        return f"the {name.kind} '{name.name}' takes {same.arity} arguments, not {name.arity}"
    if name.kind == "predicate" and _Name("fluent", name.name, name.arity) in others:
        return f"'{name.name}' is a fluent: write holds({name.name}(...),I)"
    if name.kind == "fluent" and _Name("predicate", name.name, name.arity) in others:
        return f"'{name.name}' is a static: write it without holds(...,I)"
    if name.kind != "relation" and name.arity == 2 and _Name("relation", name.name) in others:
        return f"'{name.name}' is a relation: write holds(relation({name.name},A,B),I)"
    if close := difflib.get_close_matches(name.name, peers, 1, _LIKENESS):
        return f"there is no {name.kind} '{name.name}'; did you mean '{close[0]}'?"
    if name.kind in _CLOSED_KINDS:
        return f"there is no {name.kind} '{name.name}'; choose from {', '.join(peers)}"
    return None


def _concluded(axiom: Axiom) -> Iterator[_Name]:
    return (name for literal in conclusions_of(axiom.head) for name in _names(literal))


def _read(axiom: Axiom) -> Iterator[_Name]:
    premises = (*axiom.body, *([] if isinstance(axiom.head, Term) else [axiom.head]))
    return (name for each in premises for literal in literals_of(each) for name in _names(literal))


def _names(literal: Term) -> Iterator[_Name]:
    yield _Name("predicate", literal.name, len(literal.args))
    match literal:
        case Term("has_size" | "has_surface" as attribute, (_, str(value))):
            yield _Name(attribute.removeprefix("has_"), value)
        case Term("holds" | "occurs" as wrapper, (Term(name, arguments), _)):
            yield _Name("fluent" if wrapper == "holds" else "action", name, len(arguments))
            first = arguments[0] if arguments else None
            if isinstance(first, str) and name in ("relation", "pickup", "putdown", "in_hand"):
                yield _Name("relation" if name == "relation" else "agent", first)
