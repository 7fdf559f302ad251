"""The little that listening must know about English before a sentence reaches the parser."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_MOST_NAMES = 20


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def sentences(text: str) -> list[str]:
    """The sentences that hold something to pronounce."""
    return [part.strip() for part in _SENTENCE_END.split(text) if words(part)]


def example_talk(names: Iterable[str]) -> str:
    """Talk about these objects, which primes Whisper to spell them as the scene does."""
    distinct = list(dict.fromkeys(name.removeprefix("the ") for name in names))
    first, second, third, *rest = [*distinct[:_MOST_NAMES], "block", "cube", "box"][
        : max(3, min(len(distinct), _MOST_NAMES))
    ]
    others = f" Pick up the {', the '.join(rest)}." if rest else ""
    return f"Put the {first} on the {second}.{others} Why did you move the {third} in step 2?"
