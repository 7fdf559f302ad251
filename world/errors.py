"""Failures that reach the user as one message, never as a traceback."""

import importlib
import os
from pathlib import Path
from types import ModuleType


class WhybotError(Exception):
    """A failure whose message is meant for the user."""

    exit_status = 1


class BadInput(WhybotError):
    """Bad usage, or input past a limit."""

    exit_status = 2


class BadFile(BadInput):
    """A file that cannot be used. `place` is a line, a key or the like."""

    def __init__(self, path: Path | str, cause: str, place: str | int | None = None) -> None:
        super().__init__(path, cause, place)
        self.path, self.cause, self.place = path, cause, place

    def __str__(self) -> str:
        place = f"line {self.place}" if isinstance(self.place, int) else self.place
        return ": ".join(str(part) for part in (self.path, place, self.cause) if part)


class DeviceError(WhybotError):
    """An arm, camera, microphone, speaker or model that does not work."""


def as_failure(error: Exception) -> WhybotError:
    """What to tell the user of any exception. With WHYBOT_DEBUG set, a bug is raised again."""
    if isinstance(error, WhybotError):
        return error
    if os.environ.get("WHYBOT_DEBUG"):
        raise error
    advice = "set WHYBOT_DEBUG=1 for a traceback to report"
    return WhybotError(f"unexpected {type(error).__name__}: {error} ({advice})")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise BadInput(
            f"this needs the '{extra}' extra: in whybot's folder, run  pip install '.[{extra}]'"
        ) from error
