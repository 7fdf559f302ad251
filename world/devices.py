"""What whybot needs of a camera, of an arm and of a robot as a whole."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from .actions import Action
from .arm import ArmSpec, HandPose
from .errors import DeviceError
from .scene import Scene

if TYPE_CHECKING:
    from .frame import Frame, Picture


class Obstructed(DeviceError):
    """The arm found no clear way, and did not move. With no obstacles, it is out of reach."""

    def __init__(self, thing: str, obstacles: tuple[str, ...] = ()) -> None:
        super().__init__(thing, obstacles)
        self.thing, self.obstacles = thing, obstacles

    def __str__(self) -> str:
        cause = f"{', '.join(self.obstacles)} in the way" if self.obstacles else "out of reach"
        return f"the arm cannot move {self.thing}: {cause}"


class Arm(Protocol):
    """A two-fingered hand that points straight down. A fault raises DeviceError."""

    @property
    def spec(self) -> ArmSpec: ...

    def pose(self) -> HandPose:
        """Where the hand is measured to be."""

    def move(self, goal: HandPose) -> bool:
        """Go there in a straight line and stand still. False means that it was halted."""

    def open(self, gap: float) -> None:
        """Set the fingers this far apart."""

    def grip(self) -> None:
        """Close the fingers on whatever is between them, and keep squeezing."""

    def gap(self) -> float:
        """How far apart the fingers are measured to be."""

    def holding(self) -> bool:
        """Whether the fingers are squeezing something, and not thin air."""

    def halt(self) -> None:
        """Stop now, keeping hold, and refuse to move until `release_halt`. Any thread may call."""

    def release_halt(self) -> None: ...

    def close(self) -> None: ...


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
        """Try the action. False means that it was halted; only a look says whether it worked.

        Raises Obstructed where the hand has no room.
        """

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
