"""What whybot needs of a camera and of a robot as a whole."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from .actions import Action
from .scene import Scene

if TYPE_CHECKING:
    from .frame import Frame, Picture


class Camera(Protocol):
    @property
    def views(self) -> int:
        """How many viewpoints it has. View 0 looks from the robot's side."""

    def capture(self, view: int = 0) -> "Frame":
        """A frame taken after this call began."""

    def close(self) -> None: ...


class Eyes(Protocol):
    def look(self, expected: Scene | None) -> Scene:
        """The table as it is now.

        `expected` is the last belief with the arm's doings applied, and the gripper's own word on
        what is held. It tells look-alikes apart and keeps hidden objects remembered.
        """


class Body(Protocol):
    """An arm with its eyes: all that the conversation knows of the physical world."""

    @property
    def asks_first(self) -> bool:
        """Whether every plan waits for a yes, as on hardware."""

    def look(self) -> Scene: ...

    def act(self, action: Action, scene: Scene) -> bool:
        """Try the action. False means that it was halted; only a look says whether it worked."""

    def halt(self) -> None:
        """Stop now, keeping hold, and refuse to move until `release_halt`. Any thread may call."""

    def release_halt(self) -> None: ...

    def true_supports(self) -> Mapping[str, str] | None:
        """For reporting only. None on hardware."""

    def move_by_hand(self, thing: str, support: str) -> None:
        """A person moves an object. Raises BadInput where that cannot be done."""

    def picture(self) -> "Picture | None":
        """The table now, for the screen. Any thread may call, also during a motion."""

    def close(self) -> None: ...
