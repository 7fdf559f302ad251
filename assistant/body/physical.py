"""The bodies that obey physics: the simulator's, and hardware."""

from ...world.devices import Body
from ...world.scene import Scene
from ..memory import Memory
from ..settings import Settings


def open_physical(settings: Settings, scene: Scene, memory: Memory) -> Body:
    """Returns at once: the devices start in the background, and the first look waits for them."""
    if settings.is_simulated:
        from .simulated import SimulatedRobot

        return SimulatedRobot(settings, scene, memory)
    from .real.robot import RealRobot

    return RealRobot(settings, scene, memory)
