"""Finding scripts and reading them."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...world.errors import BadFile
from ...world.limits import read_text
from ...world.suggest import hint
from ..settings import MOST_PLANNING_SECONDS, PERCEPTIONS, Settings
from .checks import CHECKS, Check
from .lines import Entry, read_entries
from .paths import SUFFIX, file_from, is_script, scene_from

SPEAKERS = ("you", "spoken", "mumbled", "audio")
_CHOICES = {
    "arm": ("sim", "none"),
    "perception": PERCEPTIONS,
    "recognizer": ("whisper", "vosk", "sphinx"),
}
_SETTINGS = ("scene", "rules", "memory", "without learned", "planning seconds", *_CHOICES)
_KEYS = (*_SETTINGS, *SPEAKERS, "stop after", "or", *CHECKS)


@dataclass
class Expectation:
    """A check and its `or:` lines. One of them must pass."""

    entry: Entry
    options: list[Check]


@dataclass
class Step:
    """A turn and what is expected of it."""

    entry: Entry
    stop_after: int | None = None
    expectations: list[Expectation] = field(default_factory=list)

    @property
    def is_slash_line(self) -> bool:
        return self.entry.key == "you" and self.entry.value.startswith("/")


@dataclass
class Script:
    path: Path
    text: str
    settings: Settings = field(default_factory=lambda: Settings(memory=None))
    memory: Path | None = None  # an export to start from
    steps: list[Step] = field(default_factory=list)


def find_scripts(paths: Iterable[Path]) -> list[Path]:
    """Each file named, and the scripts under each folder, once."""
    found: dict[Path, Path] = {}
    for path in paths:
        under = sorted(filter(is_script, path.rglob("*"))) if path.is_dir() else [path]
        if not under:
            raise BadFile(path, f"holds no scripts (files whose names end in {SUFFIX})")
        for script in under:
            found.setdefault(script.resolve(), script)
    return list(found.values())


def read_script(path: Path) -> Script:
    script = Script(path, read_text(path))
    if (at := script.text.find("\0")) >= 0:
        raise BadFile(
            path, "is not UTF-8 text; save it as UTF-8", script.text.count("\n", 0, at) + 1
        )
    settings_seen: set[str] = set()
    for entry in read_entries(path, script.text):
        if entry.key not in _KEYS:
            raise BadFile(path, _unknown_key(entry.key), entry.line)
        try:
            if entry.key in settings_seen and entry.key != "rules":
                raise ValueError("it is set twice")
            if entry.key in _SETTINGS:
                settings_seen.add(entry.key)
                _add_setting(script, entry)
            elif entry.key in SPEAKERS:
                _add_turn(script, entry)
            elif script.steps:
                _add_to_turn(script.steps[-1], entry)
            else:
                raise ValueError("it belongs under a turn, such as 'you: hello'")
        except ValueError as error:
            raise BadFile(path, f"{entry.key}: {error}", entry.line) from error
    if not script.steps:
        raise BadFile(path, "has no turns; a turn is a line such as 'you: hello'")
    return script


def _unknown_key(key: str) -> str:
    shown = repr(key if len(key) <= 40 else f"{key[:40]}...")
    return f"a line cannot begin with {shown}; {hint(key, _KEYS)}"


def _existing_file(script: Script, name: str) -> Path:
    path = file_from(script.path, name)
    if not os.path.isfile(path):  # noqa: PTH113 - Path's raises on a name that is too long
        raise ValueError(f"there is no file {path}" if name else "it needs a file's name")
    return path


def _add_setting(script: Script, entry: Entry) -> None:
    if script.steps:
        raise ValueError("settings come before the first turn")
    value: Any
    match entry.key:
        case "memory":
            script.memory = _existing_file(script, entry.value)
            return
        case "scene":
            if not entry.value:
                raise ValueError("it needs a scene's name or file")
            value = scene_from(script.path, entry.value)
        case "rules":
            value = (*script.settings.rules, _existing_file(script, entry.value))
        case "without learned":
            if entry.value:
                raise ValueError("nothing may follow these words")
            value = True
        case "planning seconds":
            if (
                not entry.value.replace(".", "", 1).isdecimal()
                or not 0 < float(entry.value) <= MOST_PLANNING_SECONDS
            ):
                raise ValueError(
                    f"'{entry.value}' is not a positive number up to {MOST_PLANNING_SECONDS}"
                )
            value = float(entry.value)
        case key:
            value = entry.value.casefold()
            if value not in _CHOICES[key]:
                raise ValueError(f"'{entry.value}' is not one of {', '.join(_CHOICES[key])}")
    script.settings = replace(script.settings, **{entry.key.replace(" ", "_"): value})


def _add_turn(script: Script, entry: Entry) -> None:
    if entry.key == "audio":
        _existing_file(script, entry.value)
    script.steps.append(Step(entry))


def _add_to_turn(step: Step, entry: Entry) -> None:
    if entry.key == "stop after":
        if not entry.value.isdecimal():
            raise ValueError(f"'{entry.value}' is not a number of actions")
        step.stop_after = int(entry.value)
    elif entry.key != "or":
        step.expectations.append(Expectation(entry, [CHECKS[entry.key](entry.value)]))
    elif not step.expectations:
        raise ValueError("it belongs under a check")
    elif (above := step.expectations[-1]).entry.key == "never says":
        raise ValueError("write another 'never says' line in its place")
    else:
        above.options.append(CHECKS[above.entry.key](entry.value))
        above.entry = replace(above.entry, last_line=entry.last_line)
