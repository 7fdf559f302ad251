"""A sentence without the words that add nothing: stutters, asides, strays and remarks."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .tokens import Token
from .vocabulary import Vocabulary

LONGEST_STUTTER = 4
MOST_VERSIONS = 7
_ARTICLES = ("a", "the", "that")
_PAUSE = re.compile(r"[,.;:!?\u2013\u2014]| - ")


def tidied_versions(vocabulary: Vocabulary, tokens: list[Token]) -> list[list[Token]]:
    """The sentence without stutters, then without each aside in turn, then without all."""
    count, tokens = len(tokens), _without_stutters(tokens)
    versions = [tokens]
    words = [token.word for token in tokens]
    dropped: set[int] = set()
    for aside in vocabulary.lexicon.asides:
        for at in range(len(words)):
            if tuple(words[at : at + len(aside)]) == aside and _is_aside(vocabulary, words, at):
                versions.append(tokens[:at] + tokens[at + len(aside) :])
                dropped.update(range(at, at + len(aside)))
    barest = [token for at, token in enumerate(tokens) if at not in dropped]
    distinct = {tuple(version): version for version in (*versions[:MOST_VERSIONS], barest)}
    return [version for version in distinct.values() if 0 < len(version) < count]


def without_a_stray(vocabulary: Vocabulary, tokens: list[Token]) -> list[list[Token]]:
    """Each way to drop one of two small words in a row, as in "put it to on the mug"."""
    words = [token.word for token in tokens]
    small = [word in vocabulary.lexicon.strays for word in words]
    return [
        tokens[:at] + tokens[at + 1 :]
        for at in range(2, len(tokens) - 1)
        if small[at] and (small[at - 1] or small[at + 1])
        # Without its "on", "the mug on the box" would be a list of two.
        if (small[at - 1] and words[at - 1] != "it")
        or words[at] in _ARTICLES
        or words[at + 1] not in _ARTICLES
    ][: 2 * MOST_VERSIONS]


def without_remarks(vocabulary: Vocabulary, text: str, tokens: list[Token]) -> list[list[Token]]:
    """Each way to drop whole clauses, from either end, that name nothing and set no condition."""
    breaks = _pauses(text, tokens)
    words = [token.word for token in tokens]
    needed = [
        at
        for at, word in enumerate(words)
        if vocabulary.is_weighty(words, at) or word in vocabulary.lexicon.framing
    ]
    starts = [at for at in (0, *breaks) if not needed or at <= needed[0]]
    ends = [at for at in (*breaks, len(tokens)) if not needed or at > needed[-1]]
    spans = [(start, end) for start in starts[:MOST_VERSIONS] for end in ends[-MOST_VERSIONS:]]
    clauses = [tokens[start:end] for start, end in spans if 0 < end - start < len(tokens)]
    return sorted(clauses, key=len)[::-1][:MOST_VERSIONS]


def last_clauses(vocabulary: Vocabulary, text: str, tokens: list[Token]) -> list[int]:
    """Where a closing question may begin, after remarks that suppose nothing."""
    supposing = vocabulary.lexicon.supposing
    needed = (at for at, t in enumerate(tokens) if t.word in supposing or t.word == "step")
    limit = next(needed, len(tokens))
    return [at for at in _pauses(text, tokens) if at <= limit][-MOST_VERSIONS:]


def _pauses(text: str, tokens: list[Token]) -> list[int]:
    gaps = (text[before.end : token.start] for before, token in pairwise(tokens))
    return [at for at, gap in enumerate(gaps, 1) if _PAUSE.search(gap)]


def _is_aside(vocabulary: Vocabulary, words: Sequence[str], at: int) -> bool:
    """After an article, "right", "back" and "first" describe something."""
    describes = words[at] in ("right", "back", "first") and at > 0
    describes &= words[at - 1] in ("the", "far", "top", "bottom", "its", "your", "on", "to")
    following = words[at + 1] if at + 1 < len(words) else ""
    describes |= words[at] in ("right", "back") and (
        following in vocabulary.phrases or following in ("of", "one", "corner", "edge")
    )
    return not describes and words[at] not in vocabulary.scene_words


def _without_stutters(tokens: list[Token]) -> list[Token]:
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        words = [token.word for token in kept[-2 * LONGEST_STUTTER :]]
        for length in range(1, len(words) // 2 + 1):
            if words[-length:] == words[-2 * length : -length]:
                del kept[-length:]
                break
    return kept
