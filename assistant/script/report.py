"""What a replay found, and that in words."""

import difflib
from dataclasses import dataclass
from pathlib import Path

from ...world.errors import WhybotError
from .checks import Outcome, Reply
from .notation import squeeze
from .reading import Expectation, Step

_CONTEXT = 4  # words shown on each side of a difference


@dataclass(frozen=True)
class Failure:
    step: Step
    expectation: Expectation
    outcome: Outcome

    @property
    def found(self) -> str:
        return self.expectation.options[0].found(self.outcome)


@dataclass(frozen=True)
class Result:
    path: Path
    failures: tuple[Failure, ...] = ()
    error: WhybotError | None = None  # why the script could not be replayed
    checks: int = 0
    updated: int = 0
    seconds: float = 0.0

    @property
    def exit_status(self) -> int:
        return self.error.exit_status if self.error else int(bool(self.failures))


def describe_failures(result: Result) -> str:
    return "\n\n".join(_describe(result.path, failure) for failure in result.failures)


def _describe(path: Path, failure: Failure) -> str:
    entry, options = failure.expectation.entry, failure.expectation.options
    rows = [(failure.step.entry.key, failure.step.entry.value)]
    if not isinstance(options[0], Reply):
        rows.append(("robot", squeeze(failure.outcome.turn.reply)))
    rows.append(("forbidden" if entry.key == "never says" else "expected", options[0].value))
    rows += [("or", option.value) for option in options[1:]]
    rows.append(("found", failure.found))
    if entry.key in ("robot", "actions"):
        rows.append(("difference", difference(options[0].value, failure.found)))
    heading = f"{path}:{entry.line}: the check '{entry.key}' failed"
    return "\n".join([heading, *(f"{label:>12}: {text}" for label, text in rows)])


def difference(expected: str, found: str) -> str:
    """The change word by word, as in `the [-red-] {+blue+} block`."""
    old, new = expected.split(), found.split()
    parts = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(a=old, b=new).get_opcodes():
        words = old[start:end]
        if tag == "equal":
            long = len(words) > 2 * _CONTEXT + 1
            parts += [*words[:_CONTEXT], "...", *words[-_CONTEXT:]] if long else words
        if tag in ("delete", "replace"):
            parts.append(f"[-{' '.join(words)}-]")
        if tag in ("insert", "replace"):
            parts.append(f"{{+{' '.join(new[new_start:new_end])}+}}")
    return " ".join(parts)
