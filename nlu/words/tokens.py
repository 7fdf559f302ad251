"""Text to words: lower case, without accents or punctuation, and with contractions written out."""

import re
import sys
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

# Chunks like these hold nothing for a tokenizer to decide, so most turns never wait for spaCy.
_PLAIN = re.compile(r"([^\W_]+(?:'[a-z]+)?)[.,?!]*", re.IGNORECASE)
_PIECE = re.compile(r"'s\b|n't\b|[^\W_]+|[^\w\s]", re.IGNORECASE)
_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc`\u00b4", "'''''")


class Token(NamedTuple):
    word: str
    start: int  # in the text as typed
    end: int


class _WithoutTorch:
    """spaCy imports torch if it can, which quadruples its start-up and serves no tokenizer."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def find_spec(self, name: str, *_: object) -> None:
        if name == "torch" and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(name, name=name)


@cache
def spacy_tokenizer() -> Any:
    finder = _WithoutTorch()
    sys.meta_path.insert(0, finder)
    try:
        import spacy
    finally:
        # A new list, since another thread may be looking through the old one.
        sys.meta_path = [other for other in sys.meta_path if other is not finder]
    return spacy.blank("en").tokenizer


def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def tokenize(text: str, spellings: Mapping[str, str]) -> list[Token]:
    return [
        Token(word, start, end)
        for piece, start, end in _pieces(text.translate(_APOSTROPHES), spellings)
        for word in spellings.get(piece, piece).split()
    ]


def composed(text: str) -> str:
    """The text with each accent on its letter, and without invisible or unencodable characters."""
    text = unicodedata.normalize("NFC", text)
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " * (unicodedata.category(c) != "Cf") for c in text)


def _pieces(text: str, spellings: Mapping[str, str]) -> Iterator[Token]:
    for chunk in re.finditer(r"\S+", text):
        plain = _PLAIN.fullmatch(chunk[0])
        if plain and ("'" not in plain[1] or fold(plain[1]) in spellings):
            yield Token(fold(plain[1]), chunk.start(), chunk.start() + plain.end(1))
        else:
            yield from _split(chunk[0], chunk.start(), spellings)


def _split(chunk: str, offset: int, spellings: Mapping[str, str]) -> Iterator[Token]:
    tokens = list(spacy_tokenizer()(chunk))
    while tokens:
        token = tokens.pop(0)
        text, start = token.text, offset + token.idx
        if tokens and fold(text + tokens[0].text) in spellings:
            text += tokens.pop(0).text
        if fold(text) in spellings or fold(text) == "o'clock":
            yield Token(fold(text), start, start + len(text))
            continue
        # spaCy keeps "red_block" and "mug/cup" whole; names are matched word by word.
        for piece in _PIECE.finditer(text):
            if len(piece[0]) > 1 or not unicodedata.category(piece[0]).startswith("P"):
                yield Token(fold(piece[0]), start + piece.start(), start + piece.end())
