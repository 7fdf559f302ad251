"""Picking up and putting down, the same for every arm."""

from dataclasses import replace

from ....world.actions import Action
from ....world.arm import HandPose
from ....world.devices import Arm, Obstructed
from ....world.errors import DeviceError
from ....world.scene import Scene
from .clearance import obstacles
from .grasps import Hold, choose_grasp, choose_release, usual_hold

OVERHEAD = 0.03  # between the tallest tower and whatever passes over it
LEAST_OVERHEAD = 0.008
SHORT = 0.005  # a descent that ends this far above its goal has met something


class Bumped(DeviceError):
    """The hand came down on something that was not believed to be there, and has gone back."""

    def __str__(self) -> str:
        return "the hand came down on something"


class Mover:
    """Every action rises first, so it may begin wherever the last one was halted.

    `expected` follows the fingers: it changes at the moment at which they take or let go.
    """

    def __init__(self, arm: Arm, scene: Scene) -> None:
        self.arm = arm
        self.expected = scene
        self._hold: Hold | None = None

    def act(self, action: Action, scene: Scene) -> bool:
        """False if it was halted. It ends parked, out of the camera's way."""
        self.expected = scene
        if action.support is None:
            return self._pick_up(action, scene)
        return self._put_down(action, scene)

    def _pick_up(self, action: Action, scene: Scene) -> bool:
        arm = self.arm
        if arm.holding():
            raise DeviceError("the gripper is holding something already: take it out first")
        stance = choose_grasp(scene, action.thing, arm.spec)
        down = self._over(stance.pose, scene, action.thing, 0.0)
        up = self._over(stance.pose, scene.after(action), action.thing, stance.hold.hang)
        if not (self._rise(down.z) and arm.move(down)):
            return False
        arm.open(stance.gap)
        if not self._descend(stance.pose):
            return False
        arm.grip()
        if arm.holding():
            self._hold, self.expected = stance.hold, scene.after(action)
        return arm.move(up) and arm.move(arm.spec.park)

    def _put_down(self, action: Action, scene: Scene) -> bool:
        arm = self.arm
        hold = self._hold or usual_hold(scene, action.thing)
        stance = choose_release(scene, action, hold, arm.gap(), arm.spec)
        placed = scene.after(replace(action, spot=(stance.pose.x, stance.pose.y)))
        place = replace(placed.places[action.thing], yaw=stance.pose.yaw + hold.footprint.yaw)
        placed = replace(placed, places={**placed.places, action.thing: place})
        down = self._over(stance.pose, scene, action.thing, hold.hang)
        up = self._over(stance.pose, placed, action.thing, 0.0)
        if not (self._rise(down.z) and arm.move(down)):
            return False
        if not arm.holding():  # dropped on the way, so anything may lie below
            return arm.move(arm.spec.park)
        if not self._descend(stance.pose):
            return False
        arm.open(stance.gap)
        if not arm.holding():
            self._hold, self.expected = None, placed
        return arm.move(up) and arm.move(arm.spec.park)

    def _over(self, pose: HandPose, scene: Scene, thing: str, hang: float) -> HandPose:
        """Above `pose`, at the height at which the hand and its load clear every tower."""
        tops = {name: solid.top for name, solid in obstacles(scene).items()}
        clear, ceiling = max(tops.values(), default=0.0) + hang, self.arm.spec.ceiling
        if clear + LEAST_OVERHEAD > ceiling:
            tallest = max(tops, key=tops.__getitem__)
            raise Obstructed(thing, () if tallest == thing else (tallest,))
        return replace(pose, z=min(max(clear, pose.z) + OVERHEAD, ceiling))

    def _descend(self, goal: HandPose) -> bool:
        arm = self.arm
        if not arm.move(goal):
            return False
        if arm.pose().z < goal.z + SHORT:
            return True
        # What it met is taller than anything that it knows of there, so it goes all the way up.
        if arm.move(replace(goal, z=arm.spec.ceiling)) and arm.move(arm.spec.park):
            raise Bumped
        return False

    def _rise(self, height: float) -> bool:
        now = self.arm.pose()
        return now.z >= height or self.arm.move(replace(now, z=height))
