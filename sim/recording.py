"""A GIF of the simulated arm at work."""

import io
from pathlib import Path

from PIL import Image

from ..world.errors import BadFile
from ..world.frame import Picture

TICKS_A_FRAME = 18
FRAME_MS = 100
MAX_FRAMES = 1200


class Recording:
    """Past MAX_FRAMES it drops every other frame, so a long session plays faster."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".gif":
            raise BadFile(path, "a recording is a GIF: end its name with .gif")
        self._path = path
        self._frames: list[Image.Image] = []
        self._interval = self._ticks = TICKS_A_FRAME
        self._write(b"", "ab")  # fails now, and not after the session

    def is_due(self, ticks_passed: int) -> bool:
        self._ticks += ticks_passed
        return self._ticks >= self._interval

    def add(self, picture: Picture) -> None:
        self._ticks = 0
        image = Image.fromarray(picture.color)
        self._frames.append(image.quantize(method=Image.Quantize.FASTOCTREE))
        if len(self._frames) > MAX_FRAMES:
            self._frames = self._frames[::2]
            self._interval *= 2

    def save(self) -> None:
        if self._frames:
            first, *rest = self._frames
            gif = io.BytesIO()
            times = [FRAME_MS] * len(rest) + [15 * FRAME_MS]
            first.save(gif, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
            self._write(gif.getvalue(), "wb")

    def _write(self, data: bytes, mode: str) -> None:
        try:
            with self._path.open(mode) as file:
                file.write(data)
        except OSError as error:
            raise BadFile(self._path, f"cannot be written ({error.strerror})") from error
