"""Captures made by the simulated camera, and files that hold them."""

import io
import json
import math
from dataclasses import asdict, replace
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from whybot.sim.camera import SimCamera, Viewpoint
from whybot.sim.table import TableWorld
from whybot.world.frame import Frame
from whybot.world.scene import make_thing

from .arm_rigs import towers


class Shot(NamedTuple):
    frame: Frame  # uncalibrated, and showing the floor too
    masks: dict[str, np.ndarray]


def thing(color, shape="cube", size="large", extent=None, name=None):
    made = make_thing(name or color, shape, color, size)
    return replace(made, extent=extent or made.extent)


def viewpoint(bearing=0, elevation=45, distance=0.7):
    """Degrees round the table from the robot's side, and up from its top."""
    bearing, elevation = math.radians(bearing), math.radians(elevation)
    out, up = distance * math.cos(elevation), distance * math.sin(elevation)
    return Viewpoint(
        (0.3 + out * math.sin(bearing), 0.2 - out * math.cos(bearing), up), (0.3, 0.2, 0)
    )


def shoot(scene, view=None, noise=0.0, fixtures=()):
    with TableWorld(scene) as world:
        for extent, centre in fixtures:
            world.add_fixture(extent, centre)
        camera = SimCamera(world, viewpoints=[view or viewpoint()], noise=noise)
        return Shot(replace(camera.capture(), pose=None), camera.true_masks())


def photographed(frame):
    """With the blur, uneven light, grain and compression of a real colour camera."""
    light = np.linspace(0.8, 1, len(frame.color))[:, None, None]
    grain = np.random.default_rng(0).normal(0, 3, frame.color.shape)
    color = cv2.GaussianBlur(frame.color, (0, 0), 0.8) * light + grain
    Image.fromarray(color.clip(0, 255).astype(np.uint8)).save(
        file := io.BytesIO(), "JPEG", quality=90
    )
    return replace(frame, color=np.asarray(Image.open(file)))


def small_stack():
    """A blue block on a red one at the left, and a green can at the right."""
    stack = [thing("red"), thing("blue", size="medium")]
    return towers({(0.2, 0.2, 0.5): stack, (0.4, 0.2): [thing("green", "cylinder")]})


def save_capture(frame, folder, scale=1000):
    folder.mkdir(parents=True)
    Image.fromarray(frame.color).save(folder / "color.png", compress_level=1)
    counts = np.nan_to_num(frame.depth * scale).round().astype(np.uint16)
    Image.fromarray(counts).save(folder / "depth.png", compress_level=1)
    height, width = counts.shape
    camera = {**asdict(frame.intrinsics), "width": width, "height": height, "depth_scale": scale}
    (folder / "camera.json").write_text(json.dumps(camera, indent=1))
    return folder


def cloud_of(frame):
    """Every pixel's point, NaN for a hole, and its colour."""
    lens, z = frame.intrinsics, frame.depth
    rows, columns = np.indices(z.shape)
    points = np.dstack([(columns - lens.cx) * z / lens.fx, (rows - lens.cy) * z / lens.fy, z])
    return points.reshape(-1, 3), frame.color.reshape(-1, 3)


def _records(points, colors, channels):
    records = np.zeros(len(points), [("xyz", "<f4", 3), ("color", "u1", channels)])
    records["xyz"], records["color"][:, :3] = points, colors
    return records.tobytes()


def save_pcd(path, points, colors, height=1):
    header = (
        "VERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\n"
        f"WIDTH {len(points) // height}\nHEIGHT {height}\nPOINTS {len(points)}\nDATA binary\n"
    )
    path.write_bytes(header.encode() + _records(points, colors[:, ::-1], 4))
    return path


def save_ply(path, points, colors, text=False):
    header = (
        f"ply\nformat {'ascii' if text else 'binary_little_endian'} 1.0\n"
        f"element vertex {len(points)}\n"
        + "".join(f"property float {axis}\n" for axis in "xyz")
        + "".join(f"property uchar {part}\n" for part in ("red", "green", "blue"))
        + "end_header\n"
    )
    with path.open("wb") as file:
        file.write(header.encode())
        if text:
            np.savetxt(file, np.hstack([points, colors]), "%.4f %.4f %.4f %d %d %d")
        else:
            file.write(_records(points, colors, 3))
    return path


def overlap(a, b):
    """Intersection over union."""
    return (a & b).sum() / (a | b).sum()
