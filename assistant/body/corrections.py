"""People correcting the robot's spatial relations: "no, the mug is behind the box"."""

import math
from dataclasses import dataclass, replace

from ...world.geometry import pair_relations
from ...world.scene import FLOOR, HAND, Grounded, PairRelations, Placement, Scene, Source
from ..memory import Memory

MOVED = 0.01


@dataclass(frozen=True, slots=True)
class _Told:
    thing: str
    reference: str
    relation: str
    converse: str
    places: tuple[Placement, Placement]


class Corrections:
    """The lesson lasts in the memory; the told belief lasts until one of the pair moves."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._told: list[_Told] = []

    def take(
        self, scene: Scene, relation: str, thing: str, reference: str, true: bool = True
    ) -> Scene | None:
        """The scene as corrected. None if this is not for the groundings to judge.

        They judge the primitive relations between things in different towers, and whether a thing
        is in the vessel that bears it. All else follows from what rests on what.
        """
        from ...models.grounding.pairs import BORNE, DISTANCES, opposite
        from ...models.grounding.scenes import LEVEL, is_in_a_vessel_or_on_it, pair_of
        from .sight import GROUNDING_RECORD, load_grounding

        if any(scene.supports.get(n, FLOOR) in (HAND, FLOOR) for n in (thing, reference)):
            return None
        if relation == "in" and is_in_a_vessel_or_on_it(scene, thing, reference):
            choice: tuple[str, ...] = BORNE
            relation, true = "in" if true else "above", True
        elif relation in (*LEVEL, *DISTANCES) and _base(scene, thing) != _base(scene, reference):
            choice = LEVEL
        else:
            return None
        if not true and relation in DISTANCES:
            relation, true = "touching" if relation == "not_touching" else "not_touching", True
        pair = pair_of(scene, thing, reference)
        with self._memory.transaction():
            grounding = load_grounding(self._memory)
            grounding.insist(pair, relation, true, choice)
            self._memory.set_record(GROUNDING_RECORD, grounding.as_record())
        if not true:
            relation = grounding.position(pair, [n for n in LEVEL if n != relation]).relation
        places = scene.places[thing], scene.places[reference]
        converse = relation if relation in DISTANCES else opposite(relation)
        self._told.append(_Told(thing, reference, relation, converse, places))
        return self.applied_to(scene)

    def applied_to(self, scene: Scene) -> Scene:
        """A newly seen scene, with all that was told and still stands."""
        self._told = [told for told in self._told if _unmoved(told, scene)]
        for told in self._told:
            pair = told.thing, told.reference
            grounded = {
                (a, b): _as_told(pair_relations(scene, a, b), said)
                for (a, b), said in ((pair, told.relation), (pair[::-1], told.converse))
            }
            scene = replace(scene, grounded={**scene.grounded, **grounded})
        return scene


def _as_told(seen: PairRelations, relation: str) -> PairRelations:
    from ...models.grounding.pairs import DISTANCES

    told = Grounded(relation, Source.TOLD)
    return replace(seen, distance=told) if relation in DISTANCES else replace(seen, position=told)


def _base(scene: Scene, thing: str) -> str:
    return (thing, *scene.beneath(thing))[-1]


def _unmoved(told: _Told, scene: Scene) -> bool:
    return all(
        name in scene.places
        and scene.supports[name] == then.support
        and math.dist(scene.places[name].position, then.position) < MOVED
        for name, then in zip((told.thing, told.reference), told.places, strict=True)
    )
