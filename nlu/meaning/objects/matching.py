"""Which objects a noun or a colour word fits, plainly or at a stretch."""

from collections.abc import Iterable, Sequence

from ...grammar.tree import Node, Said
from ...words import wordnet
from ..context import Context, unknown_word

_SPELT_TWO_WAYS = {"gray", "grey"}


def by_head(context: Context, head: Node, loose: bool) -> list[str]:
    vocabulary = context.vocabulary
    present = context.scene.things
    if head.name == "name":
        return [id for id in head.args[0] if id in present]
    if head.name == "noun":
        return [id for id in present if is_called(context, id, head.args[0], loose)]
    if head.name != "new":
        return list(present)
    if not (noun := wordnet.object_noun(head.args[0])):
        raise unknown_word(head.args[0])
    return [
        id
        for id, thing in present.items()
        if loose and wordnet.covers(noun, _plain_noun(context, id), thing.shape)
        if id in vocabulary.things
    ]


def _plain_noun(context: Context, id: str) -> str:
    """WordNet's first "block" is a lump of anything, and its kinds would fit too much."""
    head = context.vocabulary.wordings[id].head
    return "cube" if head == "block" else head


def is_called(context: Context, id: str, noun: str, loose: bool) -> bool:
    lexicon, wording = context.vocabulary.lexicon, context.vocabulary.wordings[id]
    shape = context.scene.things[id].shape
    if noun == wording.head or shape in lexicon.kinds.get(noun, ()):
        return True
    others = lexicon.synonyms.get(noun, ())
    return loose and (noun in wording.name or shape in others or wording.head in others)


def has_color(context: Context, id: str, word: str, loose: bool) -> bool:
    lexicon, wording = context.vocabulary.lexicon, context.vocabulary.wordings[id]
    if word in wording.name[:-1]:
        return True
    if wording.color is None:
        return False
    said, real = lexicon.family(word), lexicon.family(wording.color)
    return said == real or (
        loose and real in lexicon.neighbours.get(word, lexicon.neighbours.get(said, ()))
    )


def property_name(context: Context, word: str | Said) -> str:
    """A property as it was taught, if something has it already under this or a like word."""
    word, vocabulary = word.text if isinstance(word, Said) else word, context.vocabulary
    names = (name for thing in context.scene.things.values() for name in thing.properties)
    taught = {" ".join(vocabulary.words_of(name)): name for name in names}
    alike = [other for other in vocabulary.lexicon.properties.get(word, ()) if other in taught]
    if word in taught or not alike:
        return taught.get(word, word)
    context.taken_as.append((word, alike[0]))
    return taught[alike[0]]


def color_words(mods: Iterable[Node]) -> list[str]:
    return [mod.args[0] for mod in mods if mod.name == "color"]


def note_words(context: Context, ids: Sequence[str], head: Node, colors: Sequence[str]) -> None:
    """Records each word that was taken for another, so that the reply can say so."""
    wordings = [context.vocabulary.wordings[id] for id in ids]
    for word in colors:
        real = [
            w.color
            for id, w in zip(ids, wordings, strict=True)
            if has_color(context, id, word, True)
        ]
        exact = word in real or any(word in wording.name for wording in wordings)
        if real and real[0] and not exact and {word, real[0]} != _SPELT_TWO_WAYS:
            context.taken_as.append((word, real[0]))
    if head.name in ("noun", "new") and len({wording.head for wording in wordings}) == 1:
        noun = head.args[0]
        if not is_called(context, ids[0], noun, False) and noun not in wordings[0].name:
            context.taken_as.append((noun, wordings[0].head))
