"""The robot of `--arm sim`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...sim.remote import Simulator, TruthEyes
from ...world.child import ChildLost
from ...world.devices import Eyes
from ...world.scene import Scene
from ..memory import Memory
from ..settings import Settings
from .imagined import check_hand_move
from .robot import Robot

if TYPE_CHECKING:
    from ...world.frame import Picture


class SimulatedRobot(Robot):
    asks_first = False

    def __init__(self, settings: Settings, scene: Scene, memory: Memory) -> None:
        simulator = Simulator(scene, settings.watchable, settings.gui, settings.record)
        self.simulator = simulator

        def open_eyes() -> Eyes:
            if settings.perception == "truth":
                return TruthEyes(simulator)
            from .motion.self_filter import SelfFilter
            from .sight import CameraEyes

            camera = SelfFilter(simulator, simulator, parks_unseen=True)
            return CameraEyes(camera, scene.things, scene.table, memory)

        super().__init__(simulator, open_eyes, scene)

    def true_supports(self) -> Mapping[str, str] | None:
        try:
            return self.simulator.true_scene().supports
        except ChildLost:  # the turn that met the loss must still be able to report it
            return None

    def move_by_hand(self, thing: str, support: str) -> None:
        check_hand_move(self.simulator.true_scene(), thing, support)
        self.simulator.move_by_hand(thing, support)

    def picture(self) -> "Picture":
        return self.simulator.picture()
