"""The top line: the scene and the arm on the left, and what the robot is doing on the right."""

from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from ...settings import Settings
from ..text import plain

_ARMS = {"sim": "simulated arm", "none": "no arm"}
_VOICE_WORDS = {"waiting": "^T to talk"}
_METER = "▁▂▃▅▆█"
_BAR = 6


class StatusBar(Horizontal):
    def __init__(self) -> None:
        super().__init__()
        self._place = Static(id="place")
        self._voice = Static(id="voice")
        self._activity = Static(id="activity")
        self._heard = ("", 0)

    def compose(self) -> ComposeResult:
        yield Static(plain("whybot"), id="brand")
        yield from (self._place, self._voice, self._activity)

    def show_place(self, settings: Settings) -> None:
        arm = _ARMS.get(settings.arm.lower(), f"REAL ARM {settings.arm}")
        self._place.update(plain(f"{Path(settings.scene).name} · {arm}"))

    def show_activity(self, activity: str, progress: tuple[int, int] | None = None) -> None:
        text = f"{'●' if activity == 'ready' else '○'} {activity}"
        if progress:
            done, steps = progress
            filled = _BAR * done // max(steps, 1)
            text = f"{activity} {'■' * filled}{'□' * (_BAR - filled)} {done}/{steps}"
        self._activity.update(plain(text))
        self._activity.set_classes(activity)

    def show_voice(self, state: str | None, level: float | None) -> None:
        before = self._heard
        bars = before[1] if level is None else round(level * len(_METER))
        self._heard = (state or before[0], bars)
        if self._heard != before:
            words = _VOICE_WORDS.get(self._heard[0], self._heard[0])
            meter = plain(_METER[:bars], "$text-success") + plain("·" * len(_METER[bars:]), "dim")
            # The meter alone keeps its width, so it needs no new layout.
            self._voice.update(
                plain(f"voice: {words} ") + meter, layout=self._heard[0] != before[0]
            )
