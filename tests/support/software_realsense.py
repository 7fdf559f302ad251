"""librealsense's own software device, streaming a wall with a nearer patch on it."""

import threading
import time

import numpy as np
import pyrealsense2 as rs

SERIAL = "0042"
WIDTH, HEIGHT = 160, 120
DEPTH_FOCAL, COLOR_FOCAL = 100.0, 150.0
BASELINE = 0.05  # the colour camera sees everything this much further to the right
DEPTH_UNIT = 0.00025
PATCH_DISTANCE = 0.5


class SoftwareRealSense:
    """`wall` is its distance in metres. A frame arrives one frame after it was exposed."""

    def __init__(self):
        self.wall = 1.0
        self.streaming = True
        self._device = rs.software_device()
        self._device.register_info(rs.camera_info.serial_number, SERIAL)
        self._depth, self._color = map(self._device.add_sensor, ("Depth", "Color"))
        self._depth.add_read_only_option(rs.option.depth_units, DEPTH_UNIT)
        depth = _stream(self._depth, rs.stream.depth, rs.format.z16, 2, DEPTH_FOCAL)
        color = _stream(self._color, rs.stream.color, rs.format.rgb8, 3, COLOR_FOCAL)
        apart = rs.extrinsics()
        apart.rotation, apart.translation = np.eye(3).ravel().tolist(), [BASELINE, 0, 0]
        depth.register_extrinsics_to(color, apart)
        self._profiles = depth.as_video_stream_profile(), color.as_video_stream_profile()
        self._device.create_matcher(rs.matchers.default)
        self.devices = [self._device]
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self):
        self.streaming = False
        self._thread.join()

    def _run(self):
        number = 0
        while self.streaming:
            depth = np.full((HEIGHT, WIDTH), self.wall / DEPTH_UNIT, np.uint16)
            depth[50:70, 70:90] = PATCH_DISTANCE / DEPTH_UNIT
            depth[:40, :50] = 0
            color = np.full((HEIGHT, WIDTH, 3), 90, np.uint8)
            color[45:75, 80:110] = (255, 0, 0)  # the same patch, through the other lens
            time.sleep(1 / 60)
            number += 1
            for sensor, profile, pixels in zip(
                (self._depth, self._color), self._profiles, (depth, color), strict=True
            ):
                frame = rs.software_video_frame()
                frame.bpp, frame.stride = pixels[0, 0].nbytes, pixels[0].nbytes
                frame.pixels, frame.profile, frame.depth_units = pixels, profile, DEPTH_UNIT
                frame.frame_number, frame.timestamp = number, number * 1000 / 60
                frame.domain = rs.timestamp_domain.hardware_clock
                sensor.on_video_frame(frame)


def _stream(sensor, kind, form, size, focal):
    lens = rs.intrinsics()
    lens.width, lens.height, lens.fx, lens.fy = WIDTH, HEIGHT, focal, focal
    lens.ppx, lens.ppy = (WIDTH - 1) / 2, (HEIGHT - 1) / 2
    stream = rs.video_stream()
    stream.type, stream.fmt, stream.bpp, stream.uid, stream.fps = kind, form, size, size, 60
    stream.width, stream.height, stream.intrinsics = WIDTH, HEIGHT, lens
    return sensor.add_video_stream(stream)
