"""What the robot has to say, before it is put into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .actions import Action
from .goals import Condition, Goal
from .logic import Axiom, Not, Term

Kind: TypeAlias = Literal[
    "goal", "describe_plan", "why", "why_not", "belief", "what_if", "scene_question", "teach",
    "control", "other",
]  # fmt: skip
Status: TypeAlias = Literal["ok", "refused", "clarify", "not_understood", "failed"]


@dataclass(frozen=True, slots=True)
class Ref:
    """An object or a support, to be named."""

    id: str


@dataclass(frozen=True, slots=True)
class Message:
    """A template's key and what fills its slots. A `str` in a slot is shown as it is."""

    key: str
    slots: Mapping[str, "Slot"] = field(default_factory=dict)


Slot: TypeAlias = (
    str | int | Ref | Action | Condition | Goal | Term | Not | Axiom | Message | tuple["Slot", ...]
)


def message(key: str, /, **slots: Slot) -> Message:
    return Message(key, slots)


@dataclass(frozen=True, slots=True)
class ProofLine:
    """A node of the proof tree behind an answer."""

    says: Message
    because: tuple["ProofLine", ...] = ()


@dataclass(frozen=True, slots=True)
class Answer:
    kind: Kind
    status: Status
    messages: tuple[Message, ...]
    literals: tuple[Term, ...] = ()
    about: tuple[str, ...] = ()  # objects to highlight besides those in the literals
    proof: tuple[ProofLine, ...] = ()
