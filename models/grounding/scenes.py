"""The primitive relations of every pair in a scene."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...world.scene import FLOOR, HAND, Grounded, PairRelations, Scene
from ..perception.description.describe import VESSELS
from ..perception.recognition.solids import Kind, Solid, shell, to_table
from .control import Grounding
from .pairs import BORNE, POSITIONS, Cloud, Pair, opposite

LEVEL = POSITIONS[:4]


def cloud_of(scene: Scene, thing: str) -> Cloud:
    """The whole surface of a thing as it is believed to stand, hidden sides too."""
    place, entry = scene.places[thing], scene.things[thing]
    solid = Solid(Kind.of(entry).upright.form, entry.extent)
    return Cloud(to_table(shell(solid), np.array([*place.position, place.yaw])))


def pair_of(scene: Scene, thing: str, reference: str) -> Pair:
    """The clouds that the pair was judged by, so that a lesson is about what will be seen again."""
    if (judged := scene.grounded.get((thing, reference))) and judged.points:
        return Pair(*map(Cloud, judged.points))
    return Pair(cloud_of(scene, thing), cloud_of(scene, reference))


def is_in_a_vessel_or_on_it(scene: Scene, thing: str, vessel: str) -> bool:
    return scene.things[vessel].shape in VESSELS and vessel in scene.beneath(thing)


def with_relations(
    scene: Scene, grounding: Grounding, clouds: Mapping[str, Cloud] | None = None
) -> Scene:
    """Within a tower, what rests on what decides, but for "in". Elsewhere the groundings do."""
    standing = [name for name, support in scene.supports.items() if support not in (HAND, FLOOR)]
    shapes = clouds or {name: cloud_of(scene, name) for name in standing}
    beneath = {name: scene.beneath(name) for name in standing}
    grounded = {}
    for a, b in itertools.combinations(sorted(standing, key=lambda n: shapes[n].footprint), 2):
        if a in beneath[b]:
            a, b = b, a
        pair = Pair(shapes[a], shapes[b])
        if is_in_a_vessel_or_on_it(scene, a, b):
            position = grounding.position(pair, BORNE)
        else:
            position = Grounded("above") if b in beneath[a] else grounding.position(pair, LEVEL)
        distance = Grounded("touching") if scene.supports[a] == b else grounding.distance(pair)
        points = (pair.thing.points, pair.reference.points) if clouds else None
        grounded[a, b] = PairRelations(position, distance, points)
        grounded[b, a] = converse(grounded[a, b])
    return replace(scene, grounded=grounded)


def converse(relations: PairRelations) -> PairRelations:
    position = Grounded(opposite(relations.position.relation), relations.position.source)
    return PairRelations(position, relations.distance, relations.points and relations.points[::-1])
