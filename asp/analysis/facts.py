"""The facts of a history that a slice of the program reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ...world.logic import ANY, Argument, Term
from ...world.scene import FLOOR, Scene
from ..state import PAIR_RELATIONS, pair_facts, resting, static_facts
from .patterns import bind, covers
from .slicing import PLACES


class Facts:
    """Gives facts as clingo text. It keeps the statics, which seldom change between scenes."""

    def __init__(self) -> None:
        self._catalogue: object = None
        self._statics: dict[str, list[tuple[Term, str]]] = {}
        self._matches: dict[Term, list[str]] = {}
        self._resting: dict[tuple[str, str], str] = {}

    def of(self, scenes: Mapping[int, Scene], patterns: Sequence[Term]) -> set[str]:
        self.static_names(scenes[max(scenes)])
        facts = {text for pattern in patterns for text in self._statics_like(pattern)}
        fluents = [p.args[0] for p in patterns if p.name == "holds" and p.args and not p.negated]
        for step, scene in scenes.items():
            facts.add(f"step({step})")
            facts.update(f"holds({text},{step})" for text in self._places(scene, fluents))
            for fluent in fluents:
                facts.update(map(str, _pairs_like(fluent, scene, step)))
        return facts

    def static_names(self, scene: Scene) -> frozenset[str]:
        """The predicates of which this scene has static facts."""
        if self._catalogue != (key := catalogue_of(scene)):
            self._catalogue, self._statics, self._matches = key, defaultdict(list), {}
            for fact in static_facts(scene):
                self._statics[fact.name].append((fact, str(fact)))
        for cache in (self._matches, self._resting):
            if len(cache) > 4096:
                cache.clear()
        return frozenset(self._statics)

    def _statics_like(self, pattern: Term) -> list[str]:
        if pattern.name not in self._statics:
            return []
        if pattern not in self._matches:
            candidates = self._statics[pattern.name]
            self._matches[pattern] = [text for fact, text in candidates if covers(pattern, fact)]
        return self._matches[pattern]

    def _places(self, scene: Scene, fluents: list[Argument]) -> Iterator[str]:
        things: set[str] = set()
        for fluent in fluents:
            if any(bind(place.args[0], fluent, {}) for place in PLACES):
                things.update(_placed(fluent, scene))
        for thing in things:
            if (support := scene.supports[thing]) != FLOOR:
                if (thing, support) not in self._resting:
                    self._resting[thing, support] = str(resting(thing, support))
                yield self._resting[thing, support]


def catalogue_of(scene: Scene) -> object:
    """Equal for scenes that have the same statics."""
    return scene.things, scene.ungraspable, scene.resting_on(FLOOR)


def _placed(fluent: Argument, scene: Scene) -> Sequence[str]:
    """The objects whose places may match a pattern."""
    match fluent:
        case Term("in_hand"):
            return [scene.held] if scene.held else []
        case Term("relation", (_, str(thing), _)):
            return [thing] if thing in scene.places else []
        case Term("relation", (_, _, str(support))) if fluent.args[0] != ANY:
            return scene.resting_on(support)
    return list(scene.places)


def _pairs_like(fluent: Argument, scene: Scene, step: int) -> list[Term]:
    if fluent == ANY:
        return pair_facts(scene, PAIR_RELATIONS, step)
    if not isinstance(fluent, Term) or fluent.name != "relation" or len(fluent.args) != 3:
        return []
    name, *sides = fluent.args
    things, references = (None if side == ANY else [str(side)] for side in sides)
    names = PAIR_RELATIONS if name == ANY else PAIR_RELATIONS & {name}
    return pair_facts(scene, names, step, things, references) if names else []
