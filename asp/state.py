"""The facts that describe one scene to the rules."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from ..world import geometry
from ..world.geometry import CONVERSE, LEVEL_RELATIONS
from ..world.logic import (
    Argument,
    Axiom,
    Not,
    Origin,
    Term,
    conclusions_of,
    holds,
    literals_of,
    relation,
)
from ..world.scene import FLOOR, HAND, TABLE, Scene
from .program import closed_world_rules
from .topics import IN_HAND, OCCLUDED, ON, STABLE, opposite, overlaps, relation_topic, topic

# The relations that are facts for every pair of objects, and so are made only on demand.
PAIR_RELATIONS = LEVEL_RELATIONS | {"touching", "in"}

Pair = tuple[str, str, str]  # relation, object, reference


def static_facts(scene: Scene) -> Iterator[Term]:
    for id, thing in scene.things.items():
        yield Term("object", (id,))
        yield Term("has_shape", (id, thing.shape))
        yield Term("has_size", (id, thing.size))
        yield Term("has_surface", (id, thing.surface))
        if thing.color:
            yield Term("has_color", (id, thing.color))
        for name in sorted(thing.properties):
            yield Term("has_property", (id, name))
        if id in scene.ungraspable:
            yield Term(scene.ungraspable[id], (id,))
        if scene.places[id].support == FLOOR:
            yield Term("out_of_reach", (id,))


def resting(thing: str, support: str) -> Term:
    """The fluent that says where an object is."""
    return Term("in_hand", ("robot", thing)) if support == HAND else relation("on", thing, support)


def support_facts(scene: Scene, step: Argument = 0) -> Iterator[Term]:
    """What each object rests on. Nothing is said of one on the floor."""
    for thing, support in scene.supports.items():
        if support != FLOOR:
            yield holds(resting(thing, support), step)


def pairs(
    scene: Scene,
    relations: Collection[str],
    things: Iterable[str] | None = None,
    references: Iterable[str] | None = None,
) -> list[Pair]:
    """These relations between `things` and `references`, each by default every object.

    What a camera or a person said of a pair comes before geometry.
    """
    if not (relations := PAIR_RELATIONS.intersection(relations)):
        return []
    towers = tower_numbers(scene)
    rows, columns = (
        [thing for thing in (scene.places if chosen is None else chosen) if thing in towers]
        for chosen in (things, references)
    )
    if not rows or not columns:
        return []
    ours, theirs = (
        np.array([(*scene.places[t].position[:2], geometry.width(scene, t), towers[t]) for t in ts])
        for ts in (rows, columns)
    )
    dx, dy, _, tower = np.moveaxis(ours[:, None] - theirs[None], 2, 0)
    span = (ours[:, None, 2] + theirs[None, :, 2]) / 2
    found: dict[Pair, None] = {}
    for name in sorted(relations - {"in"}):
        mask = geometry.level_relation("near" if name == "touching" else name, dx, dy, span)
        for row, column in np.argwhere(mask if name == "near" else mask & (tower != 0)).tolist():
            a, b = rows[row], columns[column]
            if a != b and (name != "touching" or geometry.gap(scene, a, b) <= geometry.TOUCHING):
                found[name, a, b] = None
    if scene.grounded:
        _overrule(found, scene, towers, set(rows), set(columns))
    return [pair for pair in found if pair[0] in relations]


def pair_facts(
    scene: Scene,
    relations: Collection[str],
    step: Argument = 0,
    things: Iterable[str] | None = None,
    references: Iterable[str] | None = None,
) -> list[Term]:
    return [holds(relation(*pair), step) for pair in pairs(scene, relations, things, references)]


def tower_numbers(scene: Scene) -> dict[str, int]:
    """For each object that stands on the table or on a tower, which tower that is."""
    numbers: dict[str, int] = {}
    for number, base in enumerate(scene.resting_on(TABLE)):
        waiting = [base]
        while waiting:
            numbers[thing := waiting.pop()] = number
            waiting += scene.resting_on(thing)
    return numbers


def closed_world(axioms: Sequence[Axiom]) -> tuple[Axiom, ...]:
    """The rules for what is false, as far as these axioms ask about it.

    Learned axioms never ask for stability or occlusion to be presumed, so both stay open for the
    network.
    """
    added = [axiom for axiom in axioms if axiom.origin is not Origin.BUILT_IN]
    wanted = {
        topic(literal)
        for axiom in added
        for premise in axiom.body
        if not (isinstance(axiom.head, Term) and premise == Not(axiom.head.complement()))
        for literal in literals_of(premise)
        if axiom.origin is not Origin.LEARNED or topic(literal) not in (STABLE, opposite(OCCLUDED))
    }
    heads = {topic(head) for axiom in added for head in conclusions_of(axiom.head)}
    if overlaps(ON, heads) or overlaps(IN_HAND, heads):  # an added effect undoes the old place
        wanted |= {opposite(ON), opposite(IN_HAND)}
    if overlaps(opposite(apart := relation_topic("not_touching")), wanted):
        wanted.add(apart)
    return tuple(
        rule
        for rule in closed_world_rules()
        if isinstance(rule.head, Term) and overlaps(topic(rule.head), wanted)
    )


def _overrule(
    found: dict[Pair, None], scene: Scene, towers: dict[str, int], rows: set[str], columns: set[str]
) -> None:
    def replace(a: str, b: str, name: str | None, rivals: Iterable[str]) -> None:
        if a in rows and b in columns:
            for rival in rivals:
                found.pop((rival, a, b), None)
            if name:
                found[name, a, b] = None

    for (a, b), said in scene.grounded.items():
        position, distance = said.position.relation, said.distance.relation
        if position == "in":
            replace(a, b, position, CONVERSE)
        if towers.get(a) == towers.get(b):
            continue
        if position in CONVERSE:
            replace(a, b, position, CONVERSE)
            if (b, a) not in scene.grounded:
                replace(b, a, CONVERSE[position], CONVERSE)
        replace(a, b, distance, ("touching", "far"))
        for close in ("near", "next_to") if distance != "not_touching" else ():
            for pair in ((a, b), (b, a)):
                replace(*pair, close if distance == "touching" else None, (close,))
