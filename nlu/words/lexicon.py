"""The words of the `.toml` files: those bundled, and a user's own."""

import re
import tomllib
from collections import ChainMap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...world.errors import BadFile
from ...world.limits import read_text
from ...world.suggest import hint
from .tokens import fold

# Without the apostrophe these are other words.
_WORDS_ALREADY = frozenset({"were", "well", "wed", "ill", "its", "em", "nt"})


class Lexicon:
    def __init__(self, bundled: Iterable[Path], added: Iterable[Path] = ()) -> None:
        data = dict(ChainMap(*(tomllib.loads(read_text(path)) for path in bundled)))
        for path in added:
            _merge(data, path)
        self.fillers = frozenset(data["fillers"])
        self.asides = [tuple(phrase.split()) for phrase in data["asides"]]
        self.reserved = frozenset(data["reserved"])
        self.small, self.weighty = frozenset(data["small"]), frozenset(data["weighty"])
        self.supposing = frozenset(data["supposing"])
        self.framing = self.supposing.union(data["framing"])
        self.strays = frozenset(data["strays"])
        self.slips: dict[str, list[str]] = data["slips"]
        self.doubted: dict[str, list[str]] = data["doubted"]
        self.kinds: dict[str, list[str]] = data["kinds"]
        self.synonyms: dict[str, list[str]] = data["synonyms"]
        self.neighbours: dict[str, list[str]] = data["neighbours"]
        self.colors: dict[str, str] = {
            word: color for color, words in data["colors"].items() for word in (color, *words)
        }
        bare = {word.replace("'", ""): full for word, full in data["spellings"].items()}
        self.spellings: dict[str, str] = data["spellings"] | {
            word: full for word, full in bare.items() if word not in _WORDS_ALREADY
        }
        self.lemmas = {form: verb for verb in data["verbs"] for form in inflections(verb)} | {
            form: verb for verb, forms in data["irregular"].items() for form in forms
        }
        self.homophones = {
            word: [other for other in group.split() if other != word]
            for group in data["homophones"]
            for word in group.split()
        }
        self.properties = {
            word: group.split() for group in data["properties"] for word in group.split()
        }
        self.cardinals = {word: n for n, word in enumerate(data["numbers"]["cardinal"])}
        self.ordinals = {word: n for n, word in enumerate(data["numbers"]["ordinal"])}

    def family(self, color: str) -> str:
        """The everyday colour of a shade, such as red for "crimson" and for "darkred"."""
        if color in self.colors:
            return self.colors[color]
        return next((known for word, known in self.colors.items() if color.endswith(word)), color)


def plural(noun: str) -> str:
    if re.search(r"(s|x|z|ch|sh)$", noun):
        return noun + "es"
    return noun[:-1] + "ies" if re.search(r"[^aeiou]y$", noun) else noun + "s"


def inflections(verb: str) -> Iterator[str]:
    yield plural(verb)
    stem = verb
    if re.fullmatch(r"(be|oc|trans)?[^aeiou]+[aeiou][^aeiouwxy]", verb):
        stem += verb[-1]
    yield stem[:-1] + "ied" if re.search(r"[^aeiou]y$", verb) else stem.removesuffix("e") + "ed"
    yield re.sub(r"(?<!e)e$", "", stem) + "ing"


def _merge(data: dict[str, Any], path: Path) -> None:
    try:
        added = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise BadFile(path, f"is not valid TOML: {error}") from error
    for section, entries in added.items():
        if section not in data:
            raise BadFile(path, f"is not a section: {hint(section, data)}", section)
        if isinstance(data[section], list):
            data[section] += _word_list(entries, path, section)
            continue
        if not isinstance(entries, dict):
            raise BadFile(path, f"must be a table, under [{section}]", section)
        for key, value in entries.items():
            word, place = " ".join(fold(key).split()), f"{section}.{key}"
            if not word:
                raise BadFile(path, "a word cannot be empty", place)
            if section != "spellings":
                data[section].setdefault(word, []).extend(_word_list(value, path, place))
            elif isinstance(value, str):
                data[section][word] = fold(value)
            else:
                raise BadFile(path, "must be text in quotes", place)


def _word_list(value: object, path: Path, place: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(w, str) and w.strip() for w in value):
        raise BadFile(path, 'must be a list of words, such as ["one", "two"]', place)
    return [" ".join(fold(word).split()) for word in value]
