"""Reading a capture: a folder of images, or a point cloud file."""

import json
import math
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, UnidentifiedImageError

from ....world.errors import BadFile
from ....world.frame import Frame, Intrinsics
from ....world.limits import MAX_FRAME_SIDE, read_text
from ..points import Floats

CLOUD_SUFFIXES = (".pcd", ".ply")
PLAUSIBLE_DEPTH = (0.15, 5.0)  # metres from a camera to a table
LEAST_PIXELS = 100
_CAMERA_KEYS = ("fx", "fy", "cx", "cy", "width", "height", "depth_scale")
_LAYOUT = "a capture is a folder with color.png or color.jpg, depth.png and camera.json"


def read_capture(path: Path) -> Frame:
    if not path.exists():
        raise BadFile(path, "does not exist")
    if path.is_dir():
        return _read_folder(path)
    if path.suffix.lower() not in CLOUD_SUFFIXES:
        raise BadFile(path, f"is not a capture: {_LAYOUT}, or a .pcd or .ply file")
    from .clouds import read_cloud

    return read_cloud(path)


def _read_folder(folder: Path) -> Frame:
    try:
        files = {file.name.lower(): file for file in sorted(folder.iterdir())}
    except OSError as error:
        raise BadFile(folder, f"cannot be read ({error.strerror})") from error

    def named(*names: str) -> Path:
        if not (present := [files[name] for name in names if name in files]):
            raise BadFile(folder, f"has no {' or '.join(names[:2])}; {_LAYOUT}")
        return present[0]

    color_file = named("color.png", "color.jpg", "color.jpeg")
    depth_file, camera_file = named("depth.png"), named("camera.json")
    camera = _read_camera(camera_file)
    size = int(camera["width"]), int(camera["height"])
    color, raw = _read_image(color_file, size), _read_image(depth_file, size)
    if not raw.mode.startswith("I"):
        raise BadFile(depth_file, f"must have one 16-bit channel, but its mode is {raw.mode}")
    counts = np.asarray(raw)
    depth = counts.astype(np.float32) / np.float32(camera["depth_scale"])
    # Cameras mark a hole with the least or the greatest value.
    depth[(counts == 0) | (counts == 2**16 - 1)] = np.nan
    if (measured := depth[np.isfinite(depth)]).size < LEAST_PIXELS:
        raise BadFile(depth_file, "is empty: it has next to no depth measurements")
    if fault := implausible(measured):
        advice = "metres are depth / depth_scale, so millimetres need 1000"
        raise BadFile(camera_file, f"{camera['depth_scale']:g} {fault}; {advice}", "depth_scale")
    lens = Intrinsics(camera["fx"], camera["fy"], camera["cx"], camera["cy"])
    return Frame(np.asarray(color.convert("RGB")), depth, lens)


def implausible(distances: Floats) -> str | None:
    typical = float(np.median(distances[:: 1 + len(distances) // 2000]))
    if PLAUSIBLE_DEPTH[0] <= typical <= PLAUSIBLE_DEPTH[1]:
        return None
    return f"puts the scene {typical:.3g} m from the camera, which is implausible for a table"


def _read_camera(path: Path) -> dict[str, float]:
    try:
        given = json.loads(read_text(path), parse_int=float)
    except json.JSONDecodeError as error:
        raise BadFile(path, f"is not valid JSON ({error.msg})", error.lineno) from error
    except RecursionError as error:
        raise BadFile(path, "is nested too deeply") from error
    if not isinstance(given, dict):
        raise BadFile(path, f"must be one JSON object with {', '.join(_CAMERA_KEYS)}")
    camera = {key.strip().lower(): _number(value) for key, value in given.items()}
    for key in _CAMERA_KEYS:
        if key not in camera:
            raise BadFile(path, f"is missing; the keys are {', '.join(_CAMERA_KEYS)}", key)
        if not math.isfinite(camera[key]):
            raise BadFile(path, "must be a number", key)
        if camera[key] <= 0 and key not in ("cx", "cy"):
            raise BadFile(path, "must be greater than 0", key)
    for focal, centre, side in (("fx", "cx", "width"), ("fy", "cy", "height")):
        if camera[side] > MAX_FRAME_SIDE:
            raise BadFile(path, f"is over the limit of {MAX_FRAME_SIDE} pixels", side)
        if not 0.1 < camera[focal] / camera[side] < 50:
            raise BadFile(path, "is implausible for this image: give it in pixels", focal)
        if abs(camera[centre]) > 10 * camera[side]:
            raise BadFile(path, "is far outside the image: give it in pixels", centre)
    return camera


def _number(value: object) -> float:
    """NaN for anything but a number, in quotes or not."""
    try:
        return float(value) if isinstance(value, float | str) else math.nan
    except ValueError:
        return math.nan


def _read_image(path: Path, size: tuple[int, int]) -> Image.Image:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            if max(image.size) > MAX_FRAME_SIDE:
                raise BadFile(path, f"is over the limit of {MAX_FRAME_SIDE} pixels a side")
            if image.size != size:
                found, stated = (f"{width} x {height}" for width, height in (image.size, size))
                raise BadFile(path, f"is {found} pixels, but camera.json says {stated}")
            return image.copy()
    except Image.DecompressionBombError as error:
        raise BadFile(path, f"is over the limit of {MAX_FRAME_SIDE} pixels a side") from error
    except UnidentifiedImageError as error:
        cause = "is not a PNG or JPEG image" if path.stat().st_size else "is empty"
        raise BadFile(path, cause) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadFile(path, f"cannot be read ({error})") from error
