"""The body of `--arm none`: no physics, and every action succeeds at once."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...world.actions import Action
from ...world.errors import BadInput
from ...world.geometry import free_spots
from ...world.scene import TABLE, Scene, Source

if TYPE_CHECKING:
    from ...world.frame import Picture


def check_hand_move(scene: Scene, thing: str, support: str) -> None:
    if support == TABLE:
        return
    if thing in (support, *scene.beneath(support)):
        raise BadInput(f"'{thing}' cannot go on itself or on what it carries")
    if scene.held == support or set(scene.resting_on(support)) - {thing}:
        raise BadInput(f"the top of '{support}' is not free")


class ImaginedBody:
    asks_first = False

    def __init__(self, scene: Scene, capture: "Picture | None" = None) -> None:
        self._scene = scene
        self._capture = capture
        self._halted = False

    def look(self) -> Scene:
        return self._scene

    def act(self, action: Action, scene: Scene) -> bool:
        if not self._halted:
            self._scene = self._scene.after(action, Source.OBSERVED)
        return not self._halted

    def halt(self) -> None:
        self._halted = True

    def release_halt(self) -> None:
        self._halted = False

    def true_supports(self) -> Mapping[str, str]:
        return self._scene.supports

    def move_by_hand(self, thing: str, support: str, source: Source = Source.OBSERVED) -> None:
        """What stood on the object goes with it."""
        scene = self._scene
        check_hand_move(scene, thing, support)
        spot = next(free_spots(scene, thing), None) if support == TABLE else None
        if support == TABLE and spot is None:
            raise BadInput("there is no free spot on the table")
        while True:
            scene = scene.moved(thing, support, spot, source)
            if scene.is_clear(thing):
                break
            thing, support = scene.resting_on(thing)[0], thing
        self._scene = scene

    def picture(self) -> "Picture | None":
        return self._capture

    def close(self) -> None:
        pass
