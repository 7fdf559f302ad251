"""The words that mean something in one scene, and a sentence looked up in them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...world.scene import Thing
from ..grammar.parser import Edge
from ..grammar.tree import Said, node
from ..language import Language
from .lexicon import plural
from .tokens import Token, composed, tokenize

LONGEST_TITLE = 6
# Each further word of a new name costs more than reading it as politeness would.
TITLE_WORD_COST = 0.7
ID_COST = 0.5
SMALL_WORD_COST = 0.3  # to pass over; any other word costs 1
_NAMING = frozenset({"<noun>", "<name>", "<color>"})
_ANYWHERE = frozenset({"<any>", "<title>", "<gap>"})

Phrase = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wording:
    """How one object is spoken of."""

    name: Phrase
    head: str  # "ball" in "tennis ball"
    color: str | None
    properties: frozenset[str]


class Vocabulary:
    def __init__(self, language: Language, things: Iterable[Thing]) -> None:
        self.language, self.lexicon = language, language.lexicon
        self.things = {thing.id: thing for thing in things}
        self._split: dict[str, Phrase] = {}
        self.wordings = {id: self._wording(thing) for id, thing in self.things.items()}
        self.phrases: dict[str, list[tuple[Phrase, str, Any, float]]] = {}
        self.names: dict[Phrase, list[str]] = {}
        self.scene_words = {"table"}
        self._add_attributes()
        self._add_names()
        listed = [entry[0] for entries in self.phrases.values() for entry in entries]
        # The "lime" of "lime green" is known, but alone it may be a fruit.
        self.whole_words = language.grammar.words.union(
            self.lexicon.lemmas, self.lexicon.fillers, (p[0] for p in listed if len(p) == 1)
        )
        self.known = self.whole_words.union(*listed)

    def words_of(self, text: str) -> Phrase:
        if text not in self._split:
            # An id's underscores are spaces; so written, most ids need no tokenizer.
            tokens = tokenize(composed(text).replace("_", " "), self.lexicon.spellings)
            self._split[text] = tuple(token.word for token in tokens)
        return self._split[text]

    def _wording(self, thing: Thing) -> Wording:
        name = self.words_of(thing.name)
        core = name[: name.index("of")] if "of" in name[1:] else name
        nouns = [w for w in core if w in self.lexicon.kinds or w in self.lexicon.synonyms]
        numbered = nouns and (len(core[-1]) == 1 or not core[-1].isalpha())
        head = nouns[-1] if numbered else core[-1] if core else ""
        color = " ".join(self.words_of(thing.color)) if thing.color else None
        properties = frozenset(" ".join(self.words_of(word)) for word in thing.properties)
        return Wording(name, head, color, properties)

    def _add(self, phrase: Phrase, terminal: str, value: Any, cost: float = 0.0) -> None:
        if phrase:
            self.phrases.setdefault(phrase[0], []).append((phrase, terminal, value, cost))

    def _add_attributes(self) -> None:
        wordings = self.wordings.values()
        colors = {wording.color for wording in wordings if wording.color}
        for color in sorted(colors.union(self.lexicon.colors)):
            self._add(tuple(color.split()), "<color>", color)
        for word in sorted({word for wording in wordings for word in wording.properties}):
            self._add(tuple(word.split()), "<property>", word)
        for word, number in self.lexicon.cardinals.items():
            self._add((word,), "<number>", number)
        for word, number in self.lexicon.ordinals.items():
            self._add((word,), "<ordinal>", number)
        grammar = self.language.grammar.words
        parts = {word for wording in wordings for word in wording.name}
        self.scene_words |= parts | colors
        labels = parts - grammar - self.lexicon.colors.keys()
        heads = {wording.head for wording in wordings} - grammar - self.lexicon.cardinals.keys()
        for word in sorted(labels - heads):
            self._add((word,), "<label>", word)
        nouns = heads.union(labels, self.lexicon.kinds, self.lexicon.synonyms)
        for noun in sorted(nouns - {""}):
            self._add(tuple(noun.split()), "<noun>", node("noun", noun, "singular"))
            if len(noun) > 1:
                self._add(tuple(plural(noun).split()), "<noun>", node("noun", noun, "plural"))

    def _add_names(self) -> None:
        ids: dict[Phrase, list[str]] = {}
        for id, thing in self.things.items():
            wording = self.wordings[id]
            # "Red block" and "mug" are read word by word, like any other description.
            plain = wording.name in ((wording.head,), (wording.color, wording.head))
            if not plain or not self._is("<noun>", wording.head):
                self.names.setdefault(wording.name, []).append(id)
            if thing.nickname:
                self.names.setdefault(self.words_of(thing.nickname), []).append(id)
            for phrase in self._tagged(wording.name, thing.shape):
                ids.setdefault(phrase, []).append(id)
            phrase = self.words_of(id)
            if not all(self._is("<noun>", word) or self._is("<color>", word) for word in phrase):
                ids.setdefault(phrase, []).append(id)
        for name, bearers in self.names.items():
            self.scene_words.update(name)
            self._add(name, "<name>", node("name", tuple(bearers), "singular"))
            if name and len(name[-1]) > 2:
                several = (*name[:-1], plural(name[-1]))
                self._add(several, "<name>", node("name", tuple(bearers), "plural"))
        for phrase, bearers in ids.items():
            if phrase not in self.names:
                distinct = tuple(dict.fromkeys(bearers))
                self._add(phrase, "<name>", node("name", distinct, "singular"), ID_COST)
        self.id_words = frozenset(word for phrase in ids for word in phrase)

    def _tagged(self, name: Phrase, shape: str) -> list[Phrase]:
        """ "B" is also "block B", and "block 2" is "cube two" and "number 2"."""
        if not 0 < len(name) <= 2 or not (len(tag := name[-1]) == 1 or tag.isdigit()):
            return []
        kinds = [noun for noun, shapes in self.lexicon.kinds.items() if shape in shapes]
        tags = [tag, *(word for word, n in self.lexicon.cardinals.items() if str(n) == tag)]
        return [(noun, tag) for noun in {*name[:-1], *kinds, "number"} for tag in tags]

    def _is(self, terminal: str, word: str) -> bool:
        return any(entry[:2] == ((word,), terminal) for entry in self.phrases.get(word, ()))

    def knows(self, word: str) -> bool:
        return word in self.known or _numeral(word) is not None

    def is_weighty(self, words: Sequence[str], at: int) -> bool:
        """Whether a sentence would be about something else without this word."""
        word = words[at]
        if word in self.lexicon.weighty or _numeral(word):
            return True
        is_noun = at > 0 and words[at - 1] == "the" and word in self.scene_words  # "the can"
        return word in self.phrases and (is_noun or word not in self.lexicon.small)

    @cached_property
    def nouns(self) -> frozenset[str]:
        """Words that can end a description of something here."""
        heads = {wording.head for wording in self.wordings.values()}
        heads.update(self.lexicon.kinds, self.lexicon.synonyms, *(name[-1:] for name in self.names))
        return frozenset({"table", "tower", "one", *heads, *map(plural, heads)})

    @cached_property
    def spellable(self) -> list[str]:
        """What a misspelt word may have been meant for."""
        bare = (word for word in self.lexicon.spellings if word.isalpha() and len(word) > 3)
        return sorted((self.known - (self.id_words - self.scene_words - self._common)).union(bare))

    @property
    def _common(self) -> frozenset[str]:
        return self.language.grammar.words.union(self.lexicon.colors, self.lexicon.kinds)


def _numeral(word: str) -> tuple[str, int] | None:
    if found := re.fullmatch(r"([0-9]{1,6})(st|nd|rd|th)?", word):
        return "<ordinal>" if found[2] else "<number>", int(found[1])
    return None


class Lookup:
    """One sentence as the parser sees it."""

    def __init__(self, vocabulary: Vocabulary, text: str, tokens: Sequence[Token]) -> None:
        self._vocabulary, self._text, self._tokens = vocabulary, text, tokens
        self._words = words = tuple(token.word for token in tokens)
        self._edges: dict[tuple[str, int], list[Edge]] = {}
        self._said: dict[tuple[int, int], Said] = {}
        self.keys: list[frozenset[str]] = []
        for at, word in enumerate(words):
            found = [
                (terminal, (at + len(phrase), value, cost))
                for phrase, terminal, value, cost in vocabulary.phrases.get(word, ())
                if words[at : at + len(phrase)] == phrase
            ]
            if numeral := _numeral(word):
                found.append((numeral[0], (at + 1, numeral[1], 0.0)))
            elif word not in vocabulary.whole_words and not found:
                found.append(("<new>", (at + 1, word, 0.0)))
            if not numeral or numeral[0] == "<number>":
                found += _typed_id(vocabulary, text, tokens, at)
            for terminal, edge in found:
                self._edges.setdefault((terminal, at), []).append(edge)
            lemma = vocabulary.lexicon.lemmas.get(word, word)
            forms = word, f"{word}!", lemma
            self.keys.append(_ANYWHERE.union(forms, (terminal for terminal, _ in found)))
        self.keys.append(frozenset())

    def edges(self, terminal: str, start: int) -> Sequence[Edge]:
        ends = range(start + 1, len(self._words) + 1)
        if terminal == "<any>":
            return [(end, self.said(start, end), 0.0) for end in ends]
        if terminal == "<title>":
            return [
                (end, self.said(start, end), TITLE_WORD_COST * extra)
                for extra, end in enumerate(ends[:LONGEST_TITLE])
            ]
        if terminal == "<gap>":
            return list(self._gaps(start))
        return self._edges.get((terminal, start), ())

    def _gaps(self, start: int) -> Iterator[Edge]:
        cost = 0.0
        for end, word in enumerate(self._words[start:], start + 1):
            # In "the wooden block", the unknown word may be what tells the blocks apart.
            describes = not self._vocabulary.knows(word) and not _NAMING.isdisjoint(self.keys[end])
            if describes or self._vocabulary.is_weighty(self._words, end - 1):
                return
            cost += SMALL_WORD_COST if word in self._vocabulary.lexicon.small else 1
            yield end, None, cost

    def said(self, start: int, end: int) -> Said:
        if (start, end) not in self._said:
            raw = self._text[self._tokens[start].start : self._tokens[end - 1].end]
            self._said[start, end] = Said(" ".join(self._words[start:end]), raw, start)
        return self._said[start, end]


def _typed_id(
    vocabulary: Vocabulary, text: str, tokens: Sequence[Token], at: int
) -> list[tuple[str, Edge]]:
    """An id such as `red_block`, typed exactly, names that object even among its twins."""
    start, end = tokens[at].start, at + 1
    while end < len(tokens) and text[tokens[end - 1].end : tokens[end].start] == "_":
        end += 1
    typed = text[start : tokens[end - 1].end]
    if end == at + 1 or typed not in vocabulary.things:
        return []
    return [("<name>", (end, node("name", (typed,), "singular"), -1.0))]
