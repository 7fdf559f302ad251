"""A Franka arm with the Franka Hand, through franky-control."""

import contextlib
import ipaddress
import math
import re
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..world.arm import THIN_AIR, HandPose, HandShape
from ..world.errors import BadInput, DeviceError, import_extra
from .rig import Rig

TIPS_BELOW_TCP = 0.009  # of the stock fingers, from the hand's default tool point
ACCELERATION, JERK = 0.8, 8.0
TURN_SPEED, TURN_ACCELERATION, TURN_JERK = 0.8, 2.0, 20.0
JOINT_TORQUE = 20.0  # newton metres from outside that trip the reflex
FINGER_SPEED = 0.05
MAX_TILT = math.radians(15)
POLL_SECONDS = 0.01


class FrankaArm:
    def __init__(self, host: str, rig: Rig) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", host):
            raise BadInput("--arm franka:HOST needs the robot's host name or IPv4 address")
        self.spec = rig.spec
        self._host, self._rig = host, rig
        self._tips = TIPS_BELOW_TCP + rig.finger_length - HandShape().finger_length
        self._halted = threading.Event()
        self._franky = franky = import_extra("franky", "franka")
        # No real robot is on this computer, and a simulator needs no real-time kernel.
        config = franky.RealtimeConfig.Ignore if _is_local(host) else franky.RealtimeConfig.Enforce
        with self._explaining(lost=f"cannot connect to the Franka at {host}"):
            self._robot = robot = franky.Robot(host, realtime_config=config)
            self._gripper = franky.Gripper(host)
            robot.set_collision_behavior(JOINT_TORQUE, rig.force)
            # franky limits each axis apart, so a diagonal is faster by the root of three.
            robot.translation_velocity_limit.set(rig.speed / math.sqrt(3))
            robot.translation_acceleration_limit.set(ACCELERATION)
            robot.translation_jerk_limit.set(JERK)
            robot.rotation_velocity_limit.set(TURN_SPEED)
            robot.rotation_acceleration_limit.set(TURN_ACCELERATION)
            robot.rotation_jerk_limit.set(TURN_JERK)

    def pose(self) -> HandPose:
        return self._measure()[0]

    def move(self, goal: HandPose) -> bool:
        if self._halted.is_set():
            return False
        self._make_ready()
        franky, robot, target = self._franky, self._robot, self._rig.to_base(goal)
        downward = [math.cos(goal.yaw / 2), math.sin(goal.yaw / 2), 0, 0]
        tool = franky.Affine([target.x, target.y, target.z + self._tips], downward)
        with self._explaining():
            robot.move(franky.CartesianMotion(tool), asynchronous=True)
            while not robot.join_motion(POLL_SECONDS):
                if self._halted.is_set():
                    robot.move(franky.CartesianStopMotion(), asynchronous=True)
                    robot.join_motion()
                    return False
        return True

    def open(self, gap: float) -> None:
        if not self._halted.is_set():
            with self._explaining():
                if not self._gripper.move(min(gap, self._gripper.max_width), FINGER_SPEED):
                    raise DeviceError("the Franka's fingers did not open: are they blocked?")

    def grip(self) -> None:
        if not self._halted.is_set():
            # Any width counts as a grasp, so that it keeps squeezing; `holding` judges.
            with self._explaining():
                self._gripper.grasp(0.0, FINGER_SPEED, self._rig.grip_force, 0.01, 0.1)

    def gap(self) -> float:
        with self._explaining():
            return float(self._gripper.width)

    def holding(self) -> bool:
        with self._explaining():
            state = self._gripper.state
        return bool(state.is_grasped and state.width > THIN_AIR)

    def halt(self) -> None:
        self._halted.set()

    def release_halt(self) -> None:
        self._halted.clear()

    def close(self) -> None:
        """The hand keeps its grip; franky disconnects when its objects go."""
        self.halt()

    def _measure(self) -> tuple[HandPose, float]:
        """The pose, and how far the hand leans from straight down."""
        with self._explaining():
            tool = self._robot.current_pose.end_effector_pose.matrix
        middle = self.spec.least_yaw + math.pi / 2
        yaw = middle + math.remainder(math.atan2(tool[1, 0], tool[0, 0]) - middle, math.tau)
        x, y, z = map(float, tool[:3, 3] + self._tips * tool[:3, 2])
        tilt = math.acos(max(-1.0, min(1.0, -tool[2, 2])))
        return replace(self._rig.to_table(HandPose(x, y, z)), yaw=yaw), tilt

    def _make_ready(self) -> None:
        """A reflex is cleared only here, when a person has said yes to a new plan."""
        pose, tilt = self._measure()
        if tilt > MAX_TILT or abs(pose.yaw - self.spec.least_yaw - math.pi / 2) > math.pi / 2 + 0.2:
            raise DeviceError("guide the Franka's hand until it points down and faces ahead")
        modes: Any = self._franky.RobotMode
        with self._explaining():
            mode = self._robot.state.robot_mode
            if mode in (modes.UserStopped, modes.Guiding):
                raise DeviceError("the Franka is stopped or being guided: release its buttons")
            if mode == modes.Reflex and not self._robot.recover_from_errors():
                raise DeviceError("the Franka cannot recover from its last error: see Desk")

    @contextlib.contextmanager
    def _explaining(self, lost: str = "lost the connection to the Franka") -> Iterator[None]:
        franky = self._franky
        try:
            yield
        except franky.IncompatibleVersionException as error:
            raise DeviceError(
                f"version mismatch: the Franka at {self._host} does not speak this libfranka's "
                "protocol, which needs robot system 5.9 or newer. Update the robot, or install "
                f"the franky-control wheel that is built for its version ({_detail(error)})"
            ) from error
        except franky.RealtimeException as error:
            raise DeviceError(
                f"a Franka needs a real-time kernel and the right to use it ({_detail(error)})"
            ) from error
        except (franky.NetworkException, franky.ProtocolException) as error:
            raise DeviceError(
                f"{lost}: check the cable and that FCI is on in Desk, then start whybot again "
                f"({_detail(error)})"
            ) from error
        except franky.ControlException as error:
            cause = "a reflex, as after a collision" if "reflex" in str(error) else "an error"
            raise DeviceError(
                f"the Franka was stopped by {cause}: clear its way before the next plan "
                f"({_detail(error)})"
            ) from error
        except (franky.CommandException, franky.GripperException) as error:
            raise DeviceError(f"the Franka refused a command ({_detail(error)})") from error


def _detail(error: Exception) -> str:
    return " ".join(str(error).split())[:200]


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
