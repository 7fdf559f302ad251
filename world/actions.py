"""What the arm can do, and how a question points at an action."""

from dataclasses import dataclass
from typing import Literal

from .logic import Term


@dataclass(frozen=True, slots=True)
class Action:
    """A pickup, or a putdown on `support`. A planned putdown on the table has a `spot` (x, y)."""

    thing: str
    support: str | None = None
    spot: tuple[float, float] | None = None

    @property
    def verb(self) -> Literal["pickup", "putdown"]:
        return "pickup" if self.support is None else "putdown"

    @property
    def arguments(self) -> tuple[str, ...]:
        return (self.thing,) if self.support is None else (self.thing, self.support)

    @property
    def term(self) -> Term:
        return Term(self.verb, ("robot", *self.arguments))


@dataclass(frozen=True, slots=True)
class ActionPattern:
    """An action as people mention it; None matches anything. "move" covers "touch" too."""

    verb: Literal["pickup", "putdown", "move"]
    thing: str | None = None
    support: str | None = None

    def matches(self, action: Action) -> bool:
        return (
            self.verb in ("move", action.verb)
            and self.thing in (None, action.thing)
            and self.support in (None, action.support)
        )
