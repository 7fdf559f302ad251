"""The turns so far, kept for /save."""

from dataclasses import replace
from pathlib import Path

from ..events import Turn
from ..memory import Memory
from ..memory_export import export_text
from ..script.saving import Exchange, save_script
from ..settings import Settings


class Transcript:
    def __init__(self, settings: Settings, memory: Memory) -> None:
        self._settings = settings
        self._known = export_text(memory, history=False)
        self._exchanges: list[Exchange] = []

    def add(self, turn: Turn, spoken: bool, unsure: bool, stopped: bool) -> None:
        # A script checks none of these, and they are the bulk of a turn.
        slim = replace(turn, proof=(), positions={}, literals=())
        self._exchanges.append(Exchange(slim, spoken, unsure, stopped))

    def save(self, path: Path) -> None:
        save_script(path, self._settings, self._exchanges, self._known)
