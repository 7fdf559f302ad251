"""PCD and PLY files, through Open3D. Every cloud becomes a frame."""

import codecs
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import IO

import numpy as np

from ....world.colors import UNPAINTED
from ....world.errors import BadFile, BadInput, import_extra
from ....world.frame import Frame, Intrinsics
from ....world.limits import MAX_FRAME_SIDE
from ..points import Floats, spread
from .capture import LEAST_PIXELS, implausible
from .reprojection import frame_of_points

_COUNTS = re.compile(rb"^(WIDTH|HEIGHT|POINTS|element vertex)[ \t]+(\d{1,18})", re.MULTILINE)


def open3d() -> ModuleType:
    try:
        return import_extra("open3d", "clouds")
    except ImportError as error:
        raise BadInput(f"Open3D needs a system library that is missing: {error}") from error


def read_cloud(path: Path) -> Frame:
    counts, lead = _header(path)
    library = open3d()
    with _without_lead(path, lead) as clean, _library_output() as output:
        cloud = library.io.read_point_cloud(str(clean), format=path.suffix[1:].lower())
        output.seek(0)
        complaint = re.search(r"failed: ([ -~]*)", output.read())
    points = np.asarray(cloud.points)
    # Open3D reports a bad file only by printing, and may return the part that it had read.
    if complaint or not len(points):
        cause = complaint[1].strip(". ") if complaint else "it has no points"
        raise BadFile(path, f"is damaged or cut short ({cause})")
    colors = np.asarray(cloud.colors) * 255 if cloud.has_colors() else np.array(UNPAINTED)
    colors = np.broadcast_to(colors, points.shape).round().astype(np.uint8)
    measured = np.isfinite(points).all(1) & points.any(1)
    if measured.sum() < LEAST_PIXELS:
        raise BadFile(path, "is empty: it has next to no measured points")
    shape = counts.get(b"HEIGHT", 1), counts.get(b"WIDTH", 1)
    if min(shape) > 1 and shape[0] * shape[1] == len(points):
        if max(shape) > MAX_FRAME_SIDE:
            raise BadFile(path, f"is over the limit of {MAX_FRAME_SIDE} pixels a side")
        if lens := _lens(points, measured, shape[1]):
            if fault := implausible(points[measured, 2]):
                raise BadFile(path, f"{fault}; its units must be metres")
            depth = np.where(measured, points[:, 2], np.nan).astype(np.float32).reshape(shape)
            return Frame(colors.reshape(*shape, 3), depth, lens)
    points, colors = points[measured], colors[measured]
    across = 2 * float(np.median(np.linalg.norm(points - np.median(points, axis=0), axis=1)))
    if not 0.05 < across < 10:
        cause = f"is {across:.3g} m across, which is implausible for a table"
        raise BadFile(path, f"{cause}; its units must be metres")
    return frame_of_points(points, colors)


def _header(path: Path) -> tuple[dict[bytes, int], int]:
    """Its counts of points, and how many bytes of byte-order mark and space come before it."""
    try:
        with path.open("rb") as file:
            start = file.read(8192)
    except OSError as error:
        raise BadFile(path, f"cannot be read ({error.strerror})") from error
    if not (header := start.removeprefix(codecs.BOM_UTF8).lstrip()):
        raise BadFile(path, "is empty")
    counts = {key: int(number) for key, number in _COUNTS.findall(header)}
    if not counts:
        raise BadFile(path, f"is not a {path.suffix[1:].upper()} file: its header counts no points")
    total = max(*counts.values(), counts.get(b"WIDTH", 0) * counts.get(b"HEIGHT", 0))
    if total > MAX_FRAME_SIDE**2:
        raise BadFile(path, f"has more than the limit of {MAX_FRAME_SIDE**2:,} points")
    if total == 0 or counts.get(b"POINTS") == 0:
        raise BadFile(path, "is empty: it has no points")
    return counts, len(start) - len(header)


@contextmanager
def _without_lead(path: Path, lead: int) -> Iterator[Path]:
    """Open3D needs the header at the very start of the file."""
    if not lead:
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with path.open("rb") as file, (copy := Path(folder, path.name)).open("wb") as clean:
            file.seek(lead)
            shutil.copyfileobj(file, clean)
        yield copy


@contextmanager
def _library_output() -> Iterator[IO[str]]:
    """Catch what Open3D and its C readers print, which would otherwise mix with the results."""
    streams = sys.stdout, sys.stderr
    for stream in streams:
        stream.flush()
    saved = os.dup(1), os.dup(2)
    with tempfile.TemporaryFile("w+", buffering=1, errors="replace") as sink:
        try:
            sys.stdout = sys.stderr = sink
            os.dup2(sink.fileno(), 1)
            os.dup2(sink.fileno(), 2)
            yield sink
        finally:
            sys.stdout, sys.stderr = streams
            for descriptor, original in enumerate(saved, 1):
                os.dup2(original, descriptor)
                os.close(original)


def _lens(points: Floats, measured: Floats, width: int) -> Intrinsics | None:
    """The pinhole camera that took an organised cloud; None if the cloud was moved since."""
    some = np.flatnonzero(measured)
    some = some[spread(len(some), 2000)]
    if (points[some, 2] <= 0).any():
        return None
    fits = []
    for axis, pixels in enumerate(np.divmod(some, width)[::-1]):
        terms = np.column_stack([points[some, axis] / points[some, 2], np.ones(len(some))])
        fits.append(fit := np.linalg.lstsq(terms, pixels)[0])
        if fit[0] <= 0 or np.abs(terms @ fit - pixels).mean() > 1:
            return None
    (fx, cx), (fy, cy) = (fit.tolist() for fit in fits)
    return Intrinsics(fx, fy, cx, cy)
