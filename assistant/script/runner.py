"""Replaying a script and judging what happened."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...world.errors import BadFile, WhybotError
from ..dialogue.manager import Dialogue
from ..events import Acting, Event, Turn
from ..memory import Memory
from ..memory_export import import_text, read_export
from .checks import Outcome, StatusIs
from .notation import split_slash_line
from .paths import file_from, scene_from, write_text
from .reading import Expectation, Script, Step, read_script
from .report import Failure, Result
from .updating import update_text


def run_script(path: Path, update: bool = False, **overrides: Any) -> Result:
    """`overrides` are fields of `Settings`. They replace the script's own, but `rules` add."""
    started = time.perf_counter()
    try:
        script = read_script(path)
        rules = (*script.settings.rules, *overrides.pop("rules", ()))
        script.settings = replace(script.settings, rules=rules, **overrides)
        result = _run(script, update)
    except WhybotError as error:
        result = Result(path, error=error)
    return replace(result, seconds=time.perf_counter() - started)


def _run(script: Script, update: bool) -> Result:
    checks = sum(len(step.expectations) for step in script.steps)
    if not checks and not (update and any(not step.is_slash_line for step in script.steps)):
        cause = "checks nothing; add a check such as 'says:' under a turn, or run with --update"
        raise BadFile(script.path, cause)
    outcomes = _replay(script)
    failures = tuple(
        Failure(step, expectation, outcome)
        for step, outcome in zip(script.steps, outcomes, strict=True)
        for expectation in _expectations(step)
        if not any(option.passes(outcome) for option in expectation.options)
    )
    if not update:
        return Result(script.path, failures, checks=checks)
    updated = update_text(script, outcomes, failures)
    if updated.changes:
        write_text(script.path, updated.text)
    return Result(script.path, updated.remaining, checks=checks, updated=updated.changes)


def _expectations(step: Step) -> list[Expectation]:
    """A slash line sets a test up, so it must work unless the script says how it ends."""
    if step.is_slash_line and not step.expectations:
        return [Expectation(replace(step.entry, key="status"), [StatusIs("ok")])]
    return step.expectations


def _replay(script: Script) -> list[Outcome]:
    known = None
    if script.memory:
        known = read_export(script.memory)
        with Memory(None) as trial:  # so that a fault is reported under the file's name
            import_text(trial, known, script.memory)
    with Dialogue(script.settings, known) as dialogue:
        return [_take_turn(script, step, dialogue) for step in script.steps]


def _take_turn(script: Script, step: Step, dialogue: Dialogue) -> Outcome:
    before = _truth(dialogue)
    started = 0
    for event in _respond(script, step, dialogue):
        if isinstance(event, Acting):
            if started == step.stop_after:
                dialogue.stop()
            started += 1
    assert isinstance(event, Turn)
    return Outcome(event, before, _truth(dialogue))


def _truth(dialogue: Dialogue) -> dict[str, str]:
    """Not the turn's `world`, which without an arm leaves out what a person has just moved."""
    return dict(dialogue.session.body.true_supports() or {})


def _respond(script: Script, step: Step, dialogue: Dialogue) -> Iterator[Event]:
    speaker, text = step.entry.key, step.entry.value
    if speaker == "audio":
        from ..speech.recognizers.open import open_recognizer
        from ..speech.recordings import read_recording

        audio = read_recording(file_from(script.path, text))
        heard = open_recognizer(script.settings).hear(audio, dialogue.names().values())
        return dialogue.respond(heard.text, spoken=True, unsure=heard.unsure)
    if step.is_slash_line:
        text = _locate_files(script.path, text)
    return dialogue.respond(text, spoken=speaker != "you", unsure=speaker == "mumbled")


def _locate_files(script: Path, line: str) -> str:
    match split_slash_line(line):
        case "/scene", scene if scene:
            return f"/scene {scene_from(script, scene)}"
        case "/save", file if file:
            return f"/save {file_from(script, file)}"
    return line
