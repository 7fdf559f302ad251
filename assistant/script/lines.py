"""A script's text as `key: value` entries, and back."""

import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path

from ...world.errors import BadFile

WIDTH = 100


@dataclass(frozen=True)
class Entry:
    """One line with its continuations. Lines are counted from one."""

    key: str
    value: str
    line: int
    last_line: int


def read_entries(path: Path, text: str) -> list[Entry]:
    entries: list[Entry] = []
    for number, raw in enumerate(text.split("\n"), start=1):
        line = raw.strip()
        if line.startswith("|"):
            if not entries or entries[-1].last_line != number - 1:
                raise BadFile(path, "'|' continues the line above, but there is none", number)
            value = f"{entries[-1].value} {line[1:].strip()}".strip()
            entries[-1] = replace(entries[-1], value=value, last_line=number)
        elif line and not line.startswith("#"):
            key, _, value = line.partition(":")
            key = re.sub(r"[\s_-]+", " ", key).strip().casefold()
            entries.append(Entry(key, value.strip(), number, number))
    return entries


def write_entry(lead: str, value: str) -> list[str]:
    """The lines of an entry, wrapped at spaces. `lead` is its indentation and key."""
    if "  " in value:  # a break there would lose spaces inside a quoted id
        return [f"{lead}: {value}"]
    indent = lead[: len(lead) - len(lead.lstrip())]
    wrapped = textwrap.wrap(
        value,
        WIDTH,
        initial_indent=f"{lead}: ",
        subsequent_indent=f"{indent}  | ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return wrapped or [f"{lead}:"]
