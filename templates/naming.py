"""The shortest description that tells an object from every other."""

import itertools
import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from ..world.scene import FLOOR, HAND, TABLE, Scene
from .catalog import fill, number_word, templates, with_article

_CLEARLY_APART = 0.02
_LONGEST_CHAIN = 2  # "the block on the block on the leftmost box"
# "Percy", "b" and "block 7" are names in themselves and take no article.
_PROPER = re.compile(r"[A-Z]\S*|(.* )?(\w|\w*\d+)")
_EXTREMES = (("leftmost", 0, -1), ("rightmost", 0, 1), ("nearest", 1, -1), ("farthest", 1, 1))


class Naming:
    """Call it with an id or a support. Descriptions that last come before those of place."""

    def __init__(self, scene: Scene, among: Collection[str] = ()) -> None:
        """The objects `among` need only be told from one another."""
        self._scene, self._among = scene, among
        self._known = {support: fill(f"name.{support}") for support in (TABLE, HAND, FLOOR)}

    def __call__(self, thing: str) -> str:
        if thing not in self._known:
            describe = self._describe if thing in self._scene.things else name_from_id
            self._known[thing] = describe(thing)
        return self._known[thing]

    def indefinite(self, thing: str) -> str:
        """ "A red block": for introducing an object, where uniqueness does not matter."""
        name = self._scene.things[thing].nickname or self._scene.things[thing].name
        return name if self._is_proper(thing) else with_article(name)

    @cached_property
    def _namesakes(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for thing in self._scene.things.values():
            groups.setdefault(thing.name.casefold(), []).append(thing.id)
        return groups

    def _is_proper(self, thing: str) -> bool:
        entry = self._scene.things[thing]
        return bool(entry.nickname or _PROPER.fullmatch(entry.name))

    def _rivals(self, thing: str) -> list[str]:
        name = self._scene.things[thing].name.casefold()
        others = [other for other in self._namesakes[name] if other != thing]
        return [o for o in others if o in self._among] if thing in self._among else others

    def _describe(self, thing: str) -> str:
        entry, rivals = self._scene.things[thing], self._rivals(thing)
        if entry.nickname or (not rivals and self._is_proper(thing)):
            return entry.nickname or entry.name
        adjectives: list[str] = []
        for attribute in self._telling_attributes(thing, rivals):
            adjectives.append(value := getattr(entry, attribute))
            rivals = [r for r in rivals if getattr(self._scene.things[r], attribute) == value]
        noun = " ".join([*adjectives, entry.name])
        return next(self._by_place(thing, noun, rivals)) if rivals else fill("name.the", noun=noun)

    def _telling_attributes(self, thing: str, rivals: list[str]) -> tuple[str, ...]:
        """The fewest of size and colour that leave the fewest rivals."""
        things = self._scene.things

        def left_over(attributes: tuple[str, ...]) -> int:
            return sum(
                all(getattr(things[rival], a) == getattr(things[thing], a) for a in attributes)
                for rival in rivals
            )

        choices = [(), ("color",), ("size",), ("size", "color")]
        return min((c for c in choices if things[thing].color or "color" not in c), key=left_over)

    def _by_place(self, thing: str, noun: str, rivals: list[str]) -> Iterator[str]:
        places = self._scene.places
        support = places[thing].support
        alone_there = all(places[rival].support != support for rival in rivals)
        if support in (HAND, FLOOR) and alone_there:
            yield fill(f"name.at_{support}", noun=noun)
        rivals = [rival for rival in rivals if places[rival].support not in (HAND, FLOOR)]

        def offsets(axis: int) -> list[float]:
            return [places[thing].position[axis] - places[r].position[axis] for r in rivals]

        def every(axis: int, test: Callable[[float], bool]) -> bool:
            return bool(rivals) and all(map(test, offsets(axis)))

        for word, axis, sign in _EXTREMES:
            if every(axis, (_CLEARLY_APART.__le__ if sign > 0 else (-_CLEARLY_APART).__ge__)):
                yield fill(f"name.{word}", noun=noun)
        if every(0, _is_level) and every(1, _is_level):
            if every(2, lambda rise: rise > 0):
                yield fill("name.top", noun=noun)
            if every(2, lambda rise: rise < 0):
                yield fill("name.bottom", noun=noun)
        if alone_there and (support not in places or not self._rivals(support)):
            yield fill("name.on", noun=noun, support=self(support))
        for load in self._scene.resting_on(thing):
            if not self._rivals(load):
                yield fill("name.under", noun=noun, load=self(load))
        one_stack = every(0, _is_level) and every(1, _is_level)
        for side, axis in (("bottom", 2),) if one_stack else (("left", 0), ("front", 1)):
            line = sorted([0, *offsets(axis)])
            rank = sum(offset > 0 for offset in line)
            countable = not any(_is_level(b - a) for a, b in itertools.pairwise(line))
            if countable and rank < len(templates()["words.ordinals"]):
                yield fill(f"name.from_{side}", noun=noun, ordinal=number_word(rank, "ordinals"))
        if alone_there and 0 < len(self._scene.beneath(thing)) <= _LONGEST_CHAIN:
            yield fill("name.on", noun=noun, support=self(support))
        x, y, _ = (round(metres * 100) for metres in places[thing].position)
        level = len(self._scene.beneath(thing)) + 1
        yield fill("name.at_level" if level > 1 else "name.at", noun=noun, x=x, y=y, level=level)


def _is_level(offset: float) -> bool:
    return abs(offset) < _CLEARLY_APART


def name_from_id(thing: str) -> str:
    """For an object that a rule mentions and no scene describes."""
    return fill("name.the", noun=thing.replace("_", " "))
