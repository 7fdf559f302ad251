"""What the other threads tell the screen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

from ..events import Event
from ..settings import Settings

if TYPE_CHECKING:
    from ...world.frame import Picture
    from ...world.scene import Scene
    from ..knowledge import RuleLine


@dataclass(frozen=True, eq=False)
class Utterance:
    text: str
    spoken: bool = False
    unsure: bool = False


@dataclass
class Overview(Message):
    """How things stand between turns. `fresh`: a new conversation has begun."""

    fresh: bool
    settings: Settings
    scene: "Scene"
    picture: "Picture | None"
    names: Mapping[str, str]
    examples: Sequence[str]
    beliefs: Sequence[str]
    rules: "Sequence[RuleLine]"
    scenes: Sequence[str]


@dataclass
class Happened(Message):
    """An event of a turn. `picture` comes with each look. `stopped`: someone has cut it short."""

    utterance: Utterance
    event: Event
    picture: "Picture | None" = None
    stopped: bool = False


@dataclass
class Dropped(Message):
    """This will get no reply."""

    utterance: Utterance
    cause: str


@dataclass
class Filmed(Message):
    picture: "Picture"


@dataclass
class Crashed(Message):
    error: Exception


@dataclass
class Heard(Message):
    utterance: Utterance


class HeardStop(Message):
    """The voice has already halted the arm."""


@dataclass
class VoiceChanged(Message):
    state: str | None = None
    level: float | None = None


@dataclass
class VoiceFailed(Message):
    text: str
