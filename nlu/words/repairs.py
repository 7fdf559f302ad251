"""Other sentences that a person may have meant: typos, homophones, synonyms and slips."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from . import wordnet
from .tokens import Token
from .vocabulary import Vocabulary

MOST_UNKNOWN_WORDS = 4
MOST_CANDIDATES = 40
LONG_WORD = 8  # from this length a word may have two slips in it
_SOUND_ALIKE = str.maketrans("bdgcqvzm", "ptkkkfsn", "aeiouyhw")


@dataclass(frozen=True, slots=True)
class Repair:
    start: int  # in tokens
    end: int
    meant: str
    sure: bool  # else the person is asked first


class Repairer:
    def __init__(self, vocabulary: Vocabulary, tokens: Sequence[Token]) -> None:
        self._vocabulary, self._lexicon = vocabulary, vocabulary.lexicon
        self._tokens = tokens
        self._words = [token.word for token in tokens]
        self.unknown = [at for at, word in enumerate(self._words) if not vocabulary.knows(word)]

    def apply(self, repairs: Sequence[Repair]) -> list[Token]:
        tokens = list(self._tokens)
        for repair in sorted(set(repairs), key=lambda repair: -repair.start):
            start, end = tokens[repair.start].start, tokens[repair.end - 1].end
            words = self._lexicon.spellings.get(repair.meant, repair.meant).split()
            tokens[repair.start : repair.end] = [Token(word, start, end) for word in words]
        return tokens

    def said(self, repair: Repair) -> str:
        return " ".join(self._words[repair.start : repair.end])

    def candidates(self, sure: bool) -> Iterator[list[tuple[Repair, ...]]]:
        """Sets of repairs that leave no unknown word, in batches from the fewest changes up."""
        if len(self.unknown) > MOST_UNKNOWN_WORDS:
            return
        slips = list(self._slips_in_names())
        needed = [
            [*self._for_unknown(at, sure), *(slip for slip in slips if slip.start == at)]
            for at in self.unknown
        ]
        known = [at for at in range(len(self._words)) if at not in self.unknown]
        optional = [slip for slip in slips if slip.start in known]
        optional += [repair for at in known for repair in self._for_known(at, sure)]
        for extra in range(3):
            sets = (
                (*chosen, *more)
                for chosen in itertools.product(*needed)
                for more in itertools.combinations(optional[:MOST_CANDIDATES], extra)
            )
            usable = (
                repairs
                for repairs in itertools.islice(sets, MOST_CANDIDATES**2)
                if repairs and all(r.sure for r in repairs) == sure and _apart(repairs)
            )
            yield list(itertools.islice(usable, MOST_CANDIDATES))

    def _for_unknown(self, at: int, sure: bool) -> list[Repair]:
        word = self._words[at]
        slips = self._lexicon.slips.get(word, ())
        found = [*self._homophones(word), *slips, *self._synonyms(at)]
        if not found and word.isalpha() and not wordnet.is_english(word):
            found = self._spelt_like(word) or self._run_together(word)
        repairs = [Repair(at, at + 1, meant, len(word) > 2 or meant in slips) for meant in found]
        repairs += self._split_in_two(at)
        if not sure:
            close = [*self._like_scene_words(word), *self._fitting(word, self._spelt_like(word))]
            repairs += [
                Repair(at, at + 1, w, False) for w in dict.fromkeys(close) if w not in found
            ]
            repairs += self._misheard_as_two(at)
        return repairs

    def _for_known(self, at: int, sure: bool) -> Iterator[Repair]:
        word = self._words[at]
        for meant in self._homophones(word):
            # A negation is never traded for a word that sounds like it.
            yield Repair(at, at + 1, meant, word not in ("no", "not"))
        yield from (Repair(at, at + 1, meant, True) for meant in self._lexicon.slips.get(word, ()))
        if not sure and word not in self._lexicon.reserved | self._vocabulary.scene_words:
            for meant in self._like_scene_words(word):
                # One colour or kind of object is no slip for another that merely sounds like it.
                if OSA.distance(word, meant) == 1 or word not in self._vocabulary.phrases:
                    yield Repair(at, at + 1, meant, False)
            if word in ("black", "blocked") and "block" in self._vocabulary.scene_words:
                yield Repair(at, at + 1, "block", False)

    def _homophones(self, word: str) -> list[str]:
        return [w for w in self._lexicon.homophones.get(word, ()) if self._vocabulary.knows(w)]

    def _synonyms(self, at: int) -> list[str]:
        word = self._words[at]
        meanings = wordnet.synonyms(word)
        following = self._words[at + 1] if at + 1 < len(self._words) else ""
        before_noun = following in self._vocabulary.phrases or following in ("one", "thing")
        if not before_noun and wordnet.object_noun(word):
            # "The cherry" is a fruit that is not here, not the red block.
            return [meaning for meaning in meanings if meaning not in self._lexicon.colors]
        return meanings

    def _spelt_like(self, word: str) -> list[str]:
        slips = 2 if len(word) >= LONG_WORD else 1
        near = process.extract(
            word, self._vocabulary.spellable, scorer=OSA.distance, score_cutoff=slips, limit=12
        )
        nearest = [meant for meant, distance, _ in near if distance == near[0][1]]
        if not nearest:
            nearest = [w for w in self._like_scene_words(word) if OSA.distance(word, w) <= 2]
            nearest = [w for w in nearest if _sound(w) == _sound(word) and w[0] == word[0]]
        here = self._vocabulary.scene_words
        return sorted(nearest, key=lambda meant: (meant not in here, sorted(meant) != sorted(word)))

    def _run_together(self, word: str) -> list[str]:
        halves = ((word[:cut], word[cut:]) for cut in range(2, min(len(word), 30) - 1))
        return [" ".join(pair) for pair in halves if all(map(self._vocabulary.knows, pair))]

    def _like_scene_words(self, word: str) -> list[str]:
        words = self._fitting(word, sorted(self._vocabulary.scene_words))
        near = process.extract(word, words, scorer=OSA.distance, score_cutoff=3, limit=8)
        return [
            meant
            for meant, distance, _ in near
            if len(meant) > 2 and len(word) > 2 and distance
            if distance == 1
            or _sound(meant) == _sound(word) != ""
            or (distance == 2 and meant[0] == word[0] and min(len(word), len(meant)) > 3)
        ]

    def _fitting(self, word: str, others: list[str]) -> list[str]:
        """In "the rat" stands a noun: no slip for "red", or for the "tennis" of a ball."""
        at = self._words.index(word)
        before, after = self._words[at - 1], [*self._words, ""][at + 1]
        is_noun = before == "the" or wordnet.object_noun(word)
        if not is_noun or after in self._vocabulary.phrases or after in ("one", "thing"):
            return others
        return [other for other in others if other in self._vocabulary.nouns]

    def _pairs(self, at: int) -> Iterator[tuple[int, str]]:
        for start in (at, at - 1):
            if 0 <= start < len(self._words) - 1:
                yield start, self._words[start] + self._words[start + 1]

    def _split_in_two(self, at: int) -> list[Repair]:
        pairs = self._pairs(at)
        return [Repair(s, s + 2, word, True) for s, word in pairs if self._vocabulary.knows(word)]

    def _misheard_as_two(self, at: int) -> list[Repair]:
        return [
            Repair(start, start + 2, meant, False)
            for start, joined in self._pairs(at)
            for meant in sorted(self._vocabulary.scene_words)
            if len(_sound(meant)) > 2 and _sound(meant) == _sound(joined)
            if self._words[start] not in self._lexicon.reserved
        ]

    def _slips_in_names(self) -> Iterator[Repair]:
        """One wrong word in a name whose other words leave no doubt, as in "tennis bowl"."""
        present = set(self._words)
        for name in self._vocabulary.names:
            if len(name) < 2 or present.isdisjoint(name):
                continue
            for start in range(len(self._words) - len(name) + 1):
                heard = self._words[start : start + len(name)]
                wrong = [n for n, word in enumerate(name) if heard[n] != word]
                if len(wrong) == 1 and self._is_slip(name, wrong[0], heard[wrong[0]]):
                    yield Repair(start + wrong[0], start + wrong[0] + 1, name[wrong[0]], True)

    def _is_slip(self, name: Sequence[str], place: int, heard: str) -> bool:
        meant, common = name[place], self._lexicon.colors.keys() | self._lexicon.kinds.keys()
        if len(meant) < 3 or not meant.isalpha() or heard in self._vocabulary.scene_words:
            return False
        distance = OSA.distance(heard, meant)
        if all(word in common for n, word in enumerate(name) if n != place):
            return distance == 1 and len(meant) > 4 and meant not in common
        return distance <= (1 if len(meant) < 4 else 2) or _sound(heard) == _sound(meant)


def _sound(word: str) -> str:
    """A word's consonants, with those that a recogniser confuses made the same."""
    return re.sub(r"(.)\1+", r"\1", word.translate(_SOUND_ALIKE))


def _apart(repairs: Sequence[Repair]) -> bool:
    """No two overlap, though one repair may mend two unknown words."""
    covered = [at for repair in set(repairs) for at in range(repair.start, repair.end)]
    return len(covered) == len(set(covered))
