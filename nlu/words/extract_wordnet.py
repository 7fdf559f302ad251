"""Makes the bundled WordNet extract. Needs NLTK and Debian's `wordnet-base`.

python -m whybot.nlu.words.extract_wordnet /usr/share/wordnet
"""

import gzip
import json
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .wordnet import EXTRACT, WORD_LIST

# WordNet's lexicographer files that hold things one might find on a table, by their numbers.
GROUPS = {5: "animal", 6: "artifact", 13: "food", 20: "plant", 25: "shape"}
LEXICOGRAPHER_FILES = 45
# A word stands for another only in one of its commonest senses: "stop" is rarely a block.
COMMON_NOUN_SENSES = 3
COMMON_SENSES = 2
COLORS = ("red", "orange", "yellow", "green", "blue", "purple", "pink", "brown", "gray", "white")
VERBS = {
    "put.v.01": "put", "raise.v.02": "lift", "snatch.v.01": "grab", "grasp.v.01": "grasp",
    "move.v.02": "move", "stack.v.02": "stack", "trade.v.04": "swap", "uncover.v.02": "uncover",
    "construct.v.01": "build", "tidy.v.01": "tidy", "transport.v.02": "carry",
    "situate.v.02": "put", "plank.v.02": "put", "remove.v.01": "remove", "seize.v.01": "grab",
}  # fmt: skip
ADJECTIVES = {
    "small.a.01": "small", "large.a.01": "large", "stable.a.01": "stable", "steady.a.01": "stable",
    "round.a.01": "round", "concealed.a.01": "hidden", "even.a.02": "flat",
}  # fmt: skip
OPPOSITES = {"stable": "unstable", "hidden": "visible", "flat": "irregular"}


def open_wordnet(folder: Path, scratch: Path) -> Any:
    """Debian's files lack the `lexnames` that NLTK expects, and its map to other versions."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "") -> None:
            return None

    copy = shutil.copytree(folder, scratch / "wordnet", ignore=shutil.ignore_patterns("bin"))
    names = (f"{n:02}\t{GROUPS.get(n, 'other')}\t0\n" for n in range(LEXICOGRAPHER_FILES))
    (copy / "lexnames").write_text("".join(names))
    nltk.data.path.append(str(scratch))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(copy), None)


def nouns(wordnet: Any) -> tuple[dict[str, dict[str, int]], dict[int, list[int]]]:
    """Each noun's first sense in each group, and what each sense is a kind of."""
    senses: dict[str, dict[str, int]] = {}
    parents: dict[int, list[int]] = {}
    for word in filter(str.isalpha, wordnet.all_lemma_names("n")):
        for sense in [lemma.synset() for lemma in wordnet.lemmas(word, "n")][:COMMON_NOUN_SENSES]:
            if sense.lexname() != "other" and sense.lexname() not in senses.get(word, {}):
                senses.setdefault(word, {})[sense.lexname()] = sense.offset()
                for kind in (sense, *sense.closure(lambda kind: kind.hypernyms())):
                    parents[kind.offset()] = sorted(above.offset() for above in kind.hypernyms())
    return senses, parents


def related_senses(wordnet: Any) -> Iterator[tuple[Any, str]]:
    """Senses of verbs, adjectives and colours, each with the word that the grammar has for it."""
    for name, word in VERBS.items():
        yield wordnet.synset(name), word
    for name, word in ADJECTIVES.items():
        heads = [(wordnet.synset(name), word)]
        if word in OPPOSITES:
            antonyms = (other for lemma in heads[0][0].lemmas() for other in lemma.antonyms())
            heads += [(antonym.synset(), OPPOSITES[word]) for antonym in antonyms]
        for head, meaning in heads:
            yield from ((sense, meaning) for sense in (head, *head.similar_tos()))
    for color in COLORS:
        hue = wordnet.synset("white.n.02" if color == "white" else f"{color}.n.01")
        yield from ((shade, color) for shade in (hue, *hue.closure(lambda s: s.hyponyms())))
        yield wordnet.synsets(color, "a")[0], color


def synonyms(wordnet: Any) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for sense, meaning in related_senses(wordnet):
        common = 1 if meaning in ("small", "large") else COMMON_SENSES
        for word in filter(str.isalpha, sense.lemma_names()):
            if sense in wordnet.synsets(word, sense.pos().replace("s", "a"))[:common]:
                found.setdefault(word.lower(), set()).add(meaning)
    return {word: sorted(meanings) for word, meanings in found.items()}


def main(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        wordnet = open_wordnet(folder, Path(scratch))
        senses, parents = nouns(wordnet)
        extract = {"nouns": senses, "parents": parents, "synonyms": synonyms(wordnet)}
        words = set(wordnet.all_lemma_names())
    for exceptions in folder.glob("*.exc"):
        words.update(exceptions.read_text().split())
    contents = {
        EXTRACT: json.dumps(extract, sort_keys=True, separators=(",", ":")),
        WORD_LIST: "\n".join(sorted(filter(str.isalpha, words))),
    }
    for path, text in contents.items():
        path.write_bytes(gzip.compress(text.encode(), mtime=0))
    header = (folder / "data.noun").read_text().splitlines()[:29]
    notice = (line.strip().partition(" ")[2] + "\n" for line in header)
    EXTRACT.with_name("WORDNET_LICENSE").write_text("".join(notice))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
