"""The parent's handle on the sound card's process."""

import contextlib

from ....world.child import Child
from ....world.errors import DeviceError
from ..audio import Sound
from .sound_card import Direction, Report, SoundCard

_PATIENCE_SECONDS = 20


class Devices:
    """Each instance scans afresh, so it finds what was plugged in since the last."""

    def __init__(self) -> None:
        self._child = Child("The sound system", f"{SoundCard.__module__}:SoundCard")

    def names(self, direction: Direction) -> list[str]:
        return list(self._child.call("devices", direction, timeout=_PATIENCE_SECONDS))

    def open(self, direction: Direction, wanted: str | None) -> str:
        return str(self._child.call("open", direction, wanted, timeout=_PATIENCE_SECONDS))

    def report(self, frames_wanted: int = 1) -> Report:
        report: Report = self._child.call("report", frames_wanted, timeout=_PATIENCE_SECONDS)
        return report

    def play(self, number: int, sound: Sound) -> None:
        """Queue a sound. Numbers rise from 1."""
        self._child.signal("play", number, sound)

    def hush(self, up_to: int) -> None:
        self._child.signal("hush", up_to)

    def close(self) -> None:
        self._child.close()


def list_devices(direction: Direction) -> list[str]:
    """The names that `--microphone` or `--loudspeaker` accepts. Takes a few tenths of a second."""
    with contextlib.closing(Devices()) as devices:
        try:
            return devices.names(direction)
        except DeviceError:
            return []
