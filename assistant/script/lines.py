"""A script's text as `key: value` entries, and back."""

import re
from dataclasses import dataclass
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
    found: list[tuple[str, int, list[str]]] = []  # a key, its line, and its value line by line
    for number, raw in enumerate(text.split("\n"), start=1):
        line = raw.strip()
        if line.startswith("|"):
            if not found or found[-1][1] + len(found[-1][2]) != number:
                raise BadFile(path, "'|' continues the line above, but there is none", number)
            found[-1][2].append(line[1:].strip())
        elif line and not line.startswith("#"):
            key, _, value = line.partition(":")
            found.append((re.sub(r"[\s_-]+", " ", key).strip().casefold(), number, [value.strip()]))
    return [
        Entry(key, " ".join(filter(None, parts)), line, line + len(parts) - 1)
        for key, line, parts in found
    ]


def write_entry(lead: str, value: str) -> list[str]:
    """The lines of an entry. `lead` is its indentation and key.

    A reply breaks between words and a list between items, and only at a single space, since
    reading puts one back.
    """
    indent = lead[: len(lead) - len(lead.lstrip())]
    before_break = r"\S" if lead.strip().casefold() == "robot" else ","
    first, *rest = re.split(rf"(?<={before_break}) (?=\S)", value)
    lines = [f"{lead}: {first}".rstrip()]
    for piece in rest:
        if len(lines[-1]) + len(piece) < WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"{indent}  | {piece}")
    return lines
