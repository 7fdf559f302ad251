"""The sentence templates, read once from the files in `en/`."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any


def _flatten(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


@cache
def templates() -> dict[str, Any]:
    """Every template by its dotted key."""
    found: dict[str, Any] = {}
    for path in sorted(Path(__file__).with_name("en").glob("*.toml")):
        found.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))
    return found


def fill(key: str, /, **slots: object) -> str:
    """A template whose slots are already words."""
    template: str = templates()[key]
    return template.format(**slots)


def number_word(number: int, series: str = "cardinals") -> str:
    words: list[str] = templates()[f"words.{series}"]
    return words[number] if 0 <= number < len(words) else str(number)


def join(parts: list[str], conjunction: str = "and") -> str:
    if len(parts) < 2:
        return "".join(parts)
    return f"{', '.join(parts[:-1])} {conjunction} {parts[-1]}"


def with_article(noun: str) -> str:
    vowel_sound = re.match(templates()["words.vowel_sound"], noun, re.IGNORECASE)
    return fill("words.an" if vowel_sound else "words.a", noun=noun)
