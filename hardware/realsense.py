"""A RealSense camera, live or from one of its recordings."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..world.errors import BadFile, DeviceError, import_extra
from ..world.frame import Frame, Intrinsics

RECORDINGS = (".db3", ".bag")
WARM_UP_FRAMES = 15  # the exposure needs these to settle
IN_FLIGHT_FRAMES = 2  # exposed before they were asked for, though they arrive after
WAIT_MS = 3000
# Without this, the library may search the network for cameras.
_USB_ONLY = '{"dds": {"enabled": false}}'


class RealSenseCamera:
    """`address` is a serial number, a recording, or empty for the camera that is plugged in."""

    views = 1

    def __init__(self, address: str = "", context: Any = None) -> None:
        rs = import_extra("pyrealsense2", "realsense")
        self._align = rs.align(rs.stream.color)
        self._number = -1
        config, recording = rs.config(), address.lower().endswith(RECORDINGS)
        config.enable_stream(rs.stream.depth, rs.format.z16)
        config.enable_stream(rs.stream.color, rs.format.rgb8)
        try:
            context = context or rs.context(_USB_ONLY)
            if recording:
                config.enable_device_from_file(str(Path(address).expanduser()))
            else:
                config.enable_device(_serial(rs, context, address))
            self._pipeline = rs.pipeline(context)
            device = self._pipeline.start(config).get_device()
        except RuntimeError as error:
            if recording:
                raise BadFile(address, f"is no recording of depth and colour ({error})") from error
            raise DeviceError(f"the RealSense did not start ({error})") from error
        self._metres = float(device.first_depth_sensor().get_depth_scale())
        self._to_skip = WARM_UP_FRAMES

    def capture(self, view: int = 0) -> Frame:
        with _explaining():
            while self._pipeline.poll_for_frames():  # these have waited since the last call
                pass
            for _ in range(self._to_skip + 1):
                frames = self._pipeline.wait_for_frames(WAIT_MS)
            self._to_skip = IN_FLIGHT_FRAMES
            frames = self._align.process(frames)
        color, depth = frames.get_color_frame(), frames.get_depth_frame()
        lens = color.profile.as_video_stream_profile().intrinsics
        metres = np.asanyarray(depth.get_data()).astype(np.float32) * np.float32(self._metres)
        metres[metres == 0] = np.nan
        intrinsics = Intrinsics(lens.fx, lens.fy, lens.ppx, lens.ppy)
        return Frame(np.array(color.get_data()), metres, intrinsics)

    def close(self) -> None:
        with contextlib.suppress(RuntimeError):  # unplugged, or closed before
            self._pipeline.stop()


def _serial(rs: Any, context: Any, wanted: str) -> str:
    found: list[str] = [
        device.get_info(rs.camera_info.serial_number) for device in context.query_devices()
    ]
    if wanted in found or (not wanted and len(found) == 1):
        return wanted or found[0]
    if not found:
        raise DeviceError("no RealSense camera is plugged in")
    raise DeviceError(f"choose a camera with --camera realsense:SERIAL, from {', '.join(found)}")


@contextlib.contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise DeviceError(f"the RealSense sends no frames: check its cable ({error})") from error
