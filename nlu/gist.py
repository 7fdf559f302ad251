"""Turns what gist.grammar finds in a sentence into plain sentences."""

from collections.abc import Iterator, Sequence

from .grammar.tree import Node, Said
from .words.lexicon import Lexicon

FARTHEST = 7.0  # the cost past which too much of the sentence has been passed over
MOST_TRIED = 8


def plain_sentences(parses: Sequence[tuple[Node, float]], lexicon: Lexicon) -> list[str]:
    """Likeliest first."""
    sentences = (" ".join(_words(tree, lexicon)) for tree, cost in parses if cost <= FARTHEST)
    return list(dict.fromkeys(sentences))[:MOST_TRIED]


def _words(tree: Node, lexicon: Lexicon) -> Iterator[str]:
    for part in tree.args:
        if isinstance(part, Said):
            # "You picked up" becomes "did you pick up".
            first, *rest = part.text.split()
            yield " ".join([lexicon.lemmas.get(first, first) if rest else first, *rest])
        elif part:
            yield part.replace("_", " ")
