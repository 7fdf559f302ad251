"""What `Dialogue.respond` yields. Every text is already in English and is plain text."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..world.answers import Kind, Status
from ..world.scene import Point, Scene


@dataclass(frozen=True)
class Said:
    """The next part of the reply, to show and speak now. The parts add up to `Turn.reply`."""

    text: str


@dataclass(frozen=True)
class Planned:
    """A plan begins or is revised. `steps` includes the `done` that are already taken."""

    steps: tuple[str, ...]
    done: int = 0


@dataclass(frozen=True)
class Acting:
    step: int


@dataclass(frozen=True)
class Looked:
    """New beliefs. During a plan, `step` is the number of actions taken so far."""

    scene: Scene
    step: int | None = None


@dataclass(frozen=True)
class Proof:
    text: str
    because: tuple["Proof", ...] = ()


@dataclass(frozen=True)
class Turn:
    """The last event of every turn."""

    heard: str
    kind: Kind
    status: Status
    reply: str
    actions: tuple[tuple[str, ...], ...]
    literals: tuple[str, ...]
    highlight: tuple[str, ...]
    believed: Mapping[str, str]
    world: Mapping[str, str] | None
    positions: Mapping[str, Point]
    ms: float
    proof: tuple[Proof, ...] = ()
    farewell: bool = False

    def as_json(self) -> dict[str, Any]:
        """The object that `whybot say --json` prints."""
        return {key: value for key, value in vars(self).items() if key not in ("proof", "farewell")}


Event: TypeAlias = Said | Planned | Acting | Looked | Turn
