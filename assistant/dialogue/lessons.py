"""Names, words, properties and rules that people taught, as they stand in the memory."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal

from ...world.logic import Axiom, Origin
from ...world.scene import Scene, Thing
from ..memory import Memory

_RECORD = "lessons"


@dataclass(frozen=True, slots=True)
class Lesson:
    kind: Literal["name", "word", "property", "rule"]
    subject: str  # an object's `identity`, a word, or a rule's axioms, a line each
    value: str = ""

    def replaces(self, other: "Lesson") -> bool:
        """An object has one name and a word one meaning; properties add up."""
        if self.kind == other.kind == "name" and self.value.casefold() == other.value.casefold():
            return True
        same_subject = (self.kind, self.subject) == (other.kind, other.subject)
        return same_subject and (self.kind != "property" or self.value == other.value)


def rule_lesson(axioms: Iterable[Axiom]) -> Lesson:
    """One sentence can make several axioms, which are kept and forgotten together."""
    return Lesson("rule", "\n".join(map(str, axioms)))


def identity(thing: Thing) -> str:
    """Scenes reuse ids, so a lesson holds only for an object that also looks the same."""
    return "/".join((thing.shape, thing.color or "", thing.id))


class Lessons:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self.reload()

    def reload(self) -> None:
        self.all = tuple(Lesson(**entry) for entry in self._memory.record(_RECORD, []))
        self.rules = self._memory.axioms(Origin.TAUGHT)
        self.words = {each.subject: each.value for each in self.all if each.kind == "word"}

    def add(self, *lessons: Lesson, rules: tuple[Axiom, ...] = ()) -> None:
        with self._memory.transaction():
            self.forget(lambda old: any(lesson.replaces(old) for lesson in lessons))
            self._store((*self.all, *lessons), (*self.rules, *rules))
        self.reload()

    def forget(self, unwanted: Callable[[Lesson], bool]) -> None:
        with self._memory.transaction():
            self.reload()  # another program may have added some
            kept = tuple(lesson for lesson in self.all if not unwanted(lesson))
            self._store(kept, self.rules)
            self.reload()

    def rules_of(self, lesson: Lesson) -> tuple[Axiom, ...]:
        return tuple(rule for rule in self.rules if str(rule) in lesson.subject.split("\n"))

    def applied_to(self, scene: Scene) -> Scene:
        """The scene with exactly the taught names and properties."""
        names = {each.subject: each.value for each in self.all if each.kind == "name"}
        properties: dict[str, set[str]] = {}
        for lesson in self.all:
            if lesson.kind == "property":
                properties.setdefault(lesson.subject, set()).add(lesson.value)
        changed = {}
        for thing in scene.things.values():
            key = identity(thing) if names or properties else ""
            taught = names.get(key), frozenset(properties.get(key, ()))
            if taught != (thing.nickname, thing.properties):
                changed[thing.id] = replace(thing, nickname=taught[0], properties=taught[1])
        return replace(scene, things={**scene.things, **changed}) if changed else scene

    def _store(self, lessons: tuple[Lesson, ...], rules: tuple[Axiom, ...]) -> None:
        self._memory.set_record(_RECORD, [asdict(lesson) for lesson in lessons])
        wanted = {line for lesson in lessons for line in lesson.subject.split("\n")}
        kept = {str(rule): rule for rule in rules if str(rule) in wanted}
        self._memory.set_axioms(Origin.TAUGHT, kept.values())
