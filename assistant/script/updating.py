"""`--update`: a script's text with its recordings brought up to date."""

from collections.abc import Sequence
from dataclasses import dataclass

from .checks import CHECKS, Outcome
from .lines import write_entry
from .notation import squeeze
from .reading import Script
from .report import Failure


@dataclass(frozen=True)
class Update:
    text: str
    changes: int
    remaining: tuple[Failure, ...]


def update_text(script: Script, outcomes: Sequence[Outcome], failures: Sequence[Failure]) -> Update:
    """Every line that needs no change is kept as it was written."""
    lines = script.text.split("\n")
    edits: list[tuple[int, int, list[str]]] = []  # a slice of the lines, and what replaces it
    remaining = []
    for failure in failures:
        entry = failure.expectation.entry
        if _can_record(failure):
            lead = lines[entry.line - 1].partition(":")[0]
            edits.append((entry.line - 1, entry.last_line, write_entry(lead, failure.found)))
        else:
            remaining.append(failure)
    stuck = {failure.step.entry for failure in remaining}
    for step, outcome in zip(script.steps, outcomes, strict=True):
        if not step.expectations and step.entry not in stuck and not step.is_slash_line:
            end = step.entry.last_line
            edits.append((end, end, write_entry("robot", squeeze(outcome.turn.reply))))
    for start, end, new in sorted(edits, reverse=True):
        lines[start:end] = new
    return Update("\n".join(lines), len(edits), tuple(remaining))


def _can_record(failure: Failure) -> bool:
    expectation = failure.expectation
    written = expectation in failure.step.expectations
    if not written or len(expectation.options) > 1 or not expectation.options[0].updatable:
        return False
    try:
        return CHECKS[expectation.entry.key](failure.found).passes(failure.outcome)
    except ValueError:  # such as a state that names an object which does not exist
        return False
