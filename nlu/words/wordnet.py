"""The bundled extract of WordNet, read only when a word is missing from the lexicon."""

import gzip
import json
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

EXTRACT = Path(__file__).parents[1] / "data" / "wordnet.json.gz"
WORD_LIST = EXTRACT.with_name("english.txt.gz")

# Where to look for the sense of a name: the pig on the table is no ingot.
_GROUPS = {"animal": ("animal",), "duck": ("animal",), "fruit": ("food", "plant")}
_OTHER_GROUPS = ("artifact", "shape", "food", "animal", "plant")
_ENDINGS = (
    ("ies", "y"), ("es", ""), ("s", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"),
    ("er", ""), ("est", ""),
)  # fmt: skip


@cache
def _extract() -> Any:
    return json.loads(gzip.decompress(EXTRACT.read_bytes()))


@cache
def _english() -> frozenset[str]:
    return frozenset(gzip.decompress(WORD_LIST.read_bytes()).decode().split())


def stems(word: str) -> Iterator[str]:
    yield word
    for ending, replacement in _ENDINGS:
        # "Coner" and "earest" are typing slips, though "con" and "ear" are words.
        shortest = 4 if ending in ("er", "est") else 3
        if word.endswith(ending) and len(word) - len(ending) >= shortest:
            yield word.removesuffix(ending) + replacement


def is_english(word: str) -> bool:
    return any(stem in _english() for stem in stems(word))


def object_noun(word: str) -> str | None:
    """The singular of a word that can name a physical object."""
    singulars = stems(word) if word.endswith("s") else [word]
    return next((stem for stem in singulars if stem in _extract()["nouns"]), None)


def synonyms(word: str) -> list[str]:
    """The grammar's verbs, adjectives and colours that a word can mean."""
    return list(_extract()["synonyms"].get(word, ()))


def covers(noun: str, name: str, shape: str) -> bool:
    """Whether `noun` is a synonym or a hypernym of what an object of that shape is called."""
    return not _kinds_of(name, shape).isdisjoint(_extract()["nouns"].get(noun, {}).values())


@lru_cache(maxsize=1024)
def _kinds_of(name: str, shape: str) -> frozenset[int]:
    senses = _extract()["nouns"].get(name, {})
    waiting = [senses[g] for g in _GROUPS.get(shape, _OTHER_GROUPS) if g in senses][:1]
    kinds = set()
    while waiting:
        kinds.add(sense := waiting.pop())
        waiting += _extract()["parents"][str(sense)]
    return frozenset(kinds)
