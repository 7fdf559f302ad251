"""The sizes past which whybot refuses, and the one way it reads a user's text file."""

import os
from pathlib import Path

from .errors import BadFile

MAX_OBJECTS = 500
MAX_UTTERANCE_CHARACTERS = 2_000
MAX_GOAL_LINE_CHARACTERS = 20_000
MAX_AUDIO_SECONDS = 60
MAX_FILE_BYTES = 2**20
MAX_FRAME_SIDE = 4096
PLANNING_SECONDS = 10.0


def user_path(typed: str | Path) -> Path:
    """A path as typed. `Path.expanduser` would raise on a misspelt "~name"."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def read_text(path: Path) -> str:
    """A UTF-8 file of bounded size, without its byte-order mark and with plain line ends."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadFile(path, f"cannot be read ({error.strerror})") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile(path, "is not UTF-8 text; save it as UTF-8", line) from error
    if len(text.encode()) > MAX_FILE_BYTES:
        raise BadFile(path, "is larger than the limit of 1 MB")
    return text
