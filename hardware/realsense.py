"""A live RealSense camera."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..world.errors import DeviceError, import_extra
from ..world.frame import Frame, Intrinsics

WARM_UP_FRAMES = 15  # the exposure needs these to settle
IN_FLIGHT_FRAMES = 2  # exposed before they were asked for, though they arrive after
WAIT_SECONDS = 5.0
BEST_WIDTH, BEST_RATE = 848, 30
# Without this, the library may search the network for cameras.
_USB_ONLY = '{"dds": {"enabled": false}}'


class RealSenseCamera:
    """`serial` may be empty if there is one camera. `devices` are those plugged in by default."""

    views = 1

    def __init__(self, serial: str = "", devices: Any = None) -> None:
        rs = import_extra("pyrealsense2", "realsense")
        self._align, self._frames = rs.align(rs.stream.color), rs.syncer()
        self._to_skip = WARM_UP_FRAMES
        wanted = (rs.stream.depth, rs.format.z16), (rs.stream.color, rs.format.rgb8)
        with _explaining("did not start"), contextlib.ExitStack() as started:
            if devices is None:
                self._context = rs.context(_USB_ONLY)
                devices = self._context.query_devices()
            named = {each.get_info(rs.camera_info.serial_number): each for each in devices}
            self._device = named[_choose(serial, list(named))]
            # Most models have a sensor for each stream, and some have one for both.
            streams = [(s, _best_profiles(s, wanted)) for s in self._device.query_sensors()]
            if sum(len(profiles) for _, profiles in streams) != len(wanted):
                raise DeviceError("this RealSense does not give both depth and colour")
            for sensor, profiles in streams:
                if profiles:
                    sensor.open(profiles)
                    started.callback(sensor.close)
                    sensor.start(self._frames)
                    started.callback(sensor.stop)
            self._started = started.pop_all()

    def capture(self, view: int = 0) -> Frame:
        with _explaining("sends no frames: check its cable"):
            frames = self._align.process(self._fresh_pair())
        color, depth = frames.get_color_frame(), frames.get_depth_frame()
        lens = color.profile.as_video_stream_profile().intrinsics
        metres = np.asanyarray(depth.get_data()).astype(np.float32) * np.float32(depth.get_units())
        metres[metres == 0] = np.nan
        intrinsics = Intrinsics(lens.fx, lens.fy, lens.ppx, lens.ppy)
        return Frame(np.array(color.get_data()), metres, intrinsics)

    def close(self) -> None:
        with contextlib.suppress(RuntimeError):  # unplugged
            self._started.close()

    def _fresh_pair(self) -> Any:
        while self._frames.poll_for_frames():  # these have waited since the last call
            pass
        to_skip, self._to_skip = self._to_skip, IN_FLIGHT_FRAMES
        deadline = time.monotonic() + WAIT_SECONDS
        while time.monotonic() < deadline:
            frames = self._frames.wait_for_frames(round(WAIT_SECONDS * 1000))
            if frames.get_color_frame() and frames.get_depth_frame():
                if not to_skip:
                    return frames
                to_skip -= 1
        raise RuntimeError("depth and colour do not arrive together")


def _choose(serial: str, found: list[str]) -> str:
    if serial in found or (not serial and len(found) == 1):
        return serial or found[0]
    if not found:
        raise DeviceError("no RealSense camera is plugged in")
    raise DeviceError(f"choose a camera with --camera realsense:SERIAL, from {', '.join(found)}")


def _best_profiles(sensor: Any, wanted: tuple[tuple[Any, Any], ...]) -> list[Any]:
    def shortfall(profile: Any) -> tuple[int, int, int]:
        video = profile.as_video_stream_profile()
        return abs(profile.fps() - BEST_RATE), abs(video.width() - BEST_WIDTH), -video.height()

    offers = (
        [each for each in sensor.get_stream_profiles() if (each.stream_type(), each.format()) == w]
        for w in wanted
    )
    return [min(profiles, key=shortfall) for profiles in offers if profiles]


@contextlib.contextmanager
def _explaining(trouble: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise DeviceError(f"the RealSense {trouble} ({error})") from error
