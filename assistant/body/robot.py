"""An arm and its eyes, put together as the Body that the conversation uses."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ...world.actions import Action
from ...world.devices import Arm, Eyes
from ...world.errors import BadInput
from ...world.scene import TABLE, Scene
from .motion.grasps import ungraspable
from .motion.mover import Mover

if TYPE_CHECKING:
    from ...world.frame import Picture


class Robot:
    """What the simulated and the real robot share. Looking never moves the arm."""

    asks_first = True

    def __init__(self, arm: Arm, open_eyes: Callable[[], Eyes], scene: Scene) -> None:
        self.arm = arm
        self._open_eyes = open_eyes
        self._mover = Mover(arm, scene)

    @cached_property
    def _eyes(self) -> Eyes:
        return self._open_eyes()

    @property
    def believed(self) -> Scene:
        return self._mover.expected

    def look(self) -> Scene:
        eyes, expected = self._eyes, self.believed
        if expected.held and not self.arm.holding():  # dropped, or taken by a person
            hand = self.arm.pose()
            expected = expected.moved(expected.held, TABLE, (hand.x, hand.y))
        seen, spec = eyes.look(expected), self.arm.spec
        self._mover.expected = replace(seen, ungraspable=ungraspable(seen, spec), reach=spec.reach)
        return self.believed

    def act(self, action: Action, scene: Scene) -> bool:
        return self._mover.act(action, scene)

    def halt(self) -> None:
        self.arm.halt()

    def release_halt(self) -> None:
        self.arm.release_halt()

    def true_supports(self) -> Mapping[str, str] | None:
        return None

    def move_by_hand(self, thing: str, support: str) -> None:
        raise BadInput("/move works only in the simulator: move the real object yourself")

    def picture(self) -> "Picture | None":
        return None

    def close(self) -> None:
        self.arm.close()
