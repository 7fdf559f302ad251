"""Finds the objects that a description fits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ....world.requests import Declined
from ....world.scene import HAND, TABLE
from ...grammar.tree import Node, Said, members
from ..context import Context, Meanings, Trouble, missing, unknown_word
from . import pronouns, space, stacks
from .matching import by_head, color_words, has_color, is_called, note_words, property_name

Role = Literal["mover", "support", "reference", "mention"]
STRETCH = 0.5  # the cost of each loosening of a word's meaning
NO_NOUN = 3.0  # "on the left" is a part of the table sooner than the object there
SIZES = ("small", "medium", "large")


@dataclass(frozen=True, slots=True)
class Found:
    ids: tuple[str, ...]
    number: Literal["one", "all", "any"] = "one"
    count: int = 1  # how many of "any"; for "all", how many there must be, or 1 if unsaid
    tower: bool = False  # each id is the top of a tower, or of its lower part
    doubtful: bool = False  # no preference may choose among them


@dataclass(slots=True)
class Search:
    """One attempt to fit a description."""

    ids: list[str]
    loose: bool
    plural: bool
    tower: bool
    doubtful: bool = False


filters: Meanings[Sequence[str]] = Meanings()
# These compare the objects that all else fits, so they come last.
selectors: Meanings[Sequence[str]] = Meanings()


def said_of(tree: Node) -> Said:
    last = tree.args[-1]
    return last if isinstance(last, Said) else said_of(tree.args[0])


def find(context: Context, tree: Node, role: Role) -> Found:
    """Raises Trouble when nothing fits."""
    context.budget.spend(1 + len(context.scene.things) // 8)
    if tree.name == "alternative":
        return find(context, tree.args[0], role)
    if tree.name != "together" and isinstance(chosen := context.answers.get(said_of(tree)), tuple):
        as_tower = tree.name == "thing" and tree.args[2].name == "tower"
        return Found(chosen, "one" if len(chosen) == 1 else "all", tower=as_tower)
    if tree.name == "thing":
        return _described(context, role, *tree.args)
    if tree.name == "together":
        parts = (find(context, part, role).ids for part in tree.args)
        return Found(tuple(dict.fromkeys(id for ids in parts for id in ids)), "all")
    if tree.name == "counted":
        return _counted(find(context, tree.args[1], role), tree.args[0], True)
    if tree.name == "known":
        return Found(tree.args[0], "all")
    if tree.name == "them":
        return Found(pronouns.them(context, tree.args[0]), "all")
    return Found(pronouns.it(context, role, tree.args[0], reflexive=tree.name == "itself"))


def _counted(found: Found, det: Node | None, plural: bool) -> Found:
    match det and det.name:
        case "some" | "another":
            return replace(found, number="any")
        case "number" if det:
            return replace(found, number="any", count=det.args[0])
        case "exactly" if det:
            return replace(found, number="all", count=det.args[0])
    return replace(found, number="all" if det or plural else "one")


def is_anything(things: Node) -> bool:
    return things.name == "thing" and said_of(things).text in ("anything", "something")


def is_plural(head: Node) -> bool:
    return "plural" in head.args or (head.name == "new" and head.args[0].endswith("s"))


def _described(
    context: Context,
    role: Role,
    det: Node | None,
    mods: Node | None,
    head: Node,
    posts: Node | None,
    said: Said,
) -> Found:
    parts = [*members(mods), *members(posts)]
    if head.name == "tower":
        parts += members(head.args[1])
    if det and det.name == "another":
        parts.append(Node("other"))
    for part in parts:
        if part.name == "new":
            defined_by_rules(context, part.args[0])
    if head.name == "headless" and role == "support" and all(map(_names_a_place, parts)):
        context.cost += NO_NOUN
    if head.name == "headless" and _ends_in_a_noun(context, said):
        context.cost += NO_NOUN
    colors = list(dict.fromkeys(color_words(parts)))
    parts = [part for part in parts if part.name != "color"]
    several = is_plural(head) or bool(det and det.name == "every")
    for tower in _as_tower(role, det, head, colors):
        plural = several and (not tower or head.name == "tower")
        for stretch, (noun, color, place) in _LOOSENINGS:
            if tower:
                ids = stacks.stacks(context, colors, noun, role != "reference" and not place)
            else:
                ids = _fitting(context, head, colors, noun, color)
            if role == "support" and not set(ids) <= set(context.movers):
                ids = [id for id in ids if id not in context.movers]
            search = Search(ids, place, plural, tower)
            if ids and narrow(context, search, parts):
                context.cost += stretch * STRETCH
                ids = _likeliest(context, search, role, head, colors, bare=not parts)
                found = Found(tuple(ids), tower=tower, doubtful=search.doubtful)
                return _counted(found, det, plural or (len(colors) > 1 and not tower))
    if head.name == "new":
        context.cost -= 1  # the noun is the trouble, whichever way the rest is read
    raise missing(said)


def _ends_in_a_noun(context: Context, said: Said) -> bool:
    """ "The orange" and "the top" are the fruit and the toy, if those are here."""
    return any(said.text.endswith(f"the {w.head}") for w in context.vocabulary.wordings.values())


def _names_a_place(part: Node) -> bool:
    return part.name == "at" or part.args in (("middle",), ("centre",))


# In the order tried: whether the noun, the colour and the place may be stretched.
_LOOSENINGS = (
    (0, (False, False, False)),
    (1, (False, True, False)),
    (1, (True, False, False)),
    (2, (True, True, False)),
    (2, (False, False, True)),
    (3, (True, True, True)),
)


def _as_tower(role: Role, det: Node | None, head: Node, colors: Sequence[str]) -> tuple[bool, ...]:
    """ "The green cubes" and "the red and blue block" are towers when something goes on them."""
    if head.name == "tower":
        return (True, False) if len(colors) == 1 and role != "mention" else (True,)
    if len(colors) > 1:
        return (True,) if role in ("support", "reference") else (False,)
    return (
        (True, False) if role == "support" and colors and is_plural(head) and not det else (False,)
    )


def _fitting(
    context: Context, head: Node, colors: Sequence[str], loose_noun: bool, loose_color: bool
) -> list[str]:
    ids = by_head(context, head, loose_noun)
    if not colors:
        return ids
    each = [[id for id in ids if has_color(context, id, word, loose_color)] for word in colors]
    return list(dict.fromkeys(id for found in each for id in found)) if all(each) else []


def narrow(context: Context, search: Search, parts: Sequence[Node]) -> list[str]:
    sizes_last = sorted(parts, key=lambda part: part.name == "size")
    for stage in (filters, selectors):
        # After size, the last selector said is applied first: "the biggest block on the left".
        for part in reversed(sizes_last):
            if part.name in stage and search.ids:
                search.ids = list(stage.of(context, part, search))
    return search.ids


def _likeliest(
    context: Context, search: Search, role: Role, head: Node, colors: Sequence[str], bare: bool
) -> list[str]:
    ids, wordings = search.ids, context.vocabulary.wordings
    if search.tower:
        if role == "reference":
            return ids
        ordered = stacks.in_order_said(context, ids, colors) if len(colors) > 2 else []
        return list(dict.fromkeys(stacks.top_of(context.scene, id) for id in ordered or ids))
    if not search.plural and len(colors) < 2:
        if head.name == "noun" and bare:
            name = (*colors, head.args[0])
            ids = [id for id in ids if wordings[id].name == name and not colors] or ids
        if colors:
            ids = [id for id in ids if wordings[id].color == colors[0]] or ids
    note_words(context, ids, head, colors)
    return ids


def _keep(search: Search, wanted: Collection[str]) -> list[str]:
    return [id for id in search.ids if id in wanted]


@filters
def _anyhow(context: Context, search: Search) -> list[str]:
    return search.ids


@filters
def _new(context: Context, search: Search, word: str) -> list[str]:
    return _keep(search, defined_by_rules(context, word))


@filters
def _own_word(context: Context, search: Search, word: Said) -> list[str]:
    return _keep(search, defined_by_rules(context, word.text))


def defined_by_rules(context: Context, word: str) -> frozenset[str]:
    """The objects of which a rule file's own predicate, such as `heavy(A)`, is true."""
    if ids := _having(context, word):
        return ids
    context.cost += 0.1  # so that any other reading of the word is blamed first
    raise unknown_word(word)


def _having(context: Context, word: str) -> frozenset[str]:
    having = context.situation.having
    return having(word, True) if having and word.isascii() and word.isalpha() else frozenset()


@filters
def _all_of(context: Context, search: Search, *parts: Node) -> list[str]:
    return narrow(context, search, parts)


@filters
def _no(context: Context, search: Search, part: Node) -> list[str]:
    if part.name == "fluent" and part.args == ("stable", "yes"):
        # What the rules leave open is not called unstable.
        return narrow(context, search, [Node("fluent", ("stable", "no"))])
    excluded = set(narrow(context, replace(search, loose=False), [part]))
    return [id for id in search.ids if id not in excluded]


@filters
def _among(context: Context, search: Search, group: Node | None) -> list[str]:
    if group is None:
        return search.ids
    if group.name == "together":
        return _keep(search, find(context, group, "mention").ids)
    return _keep(search, everything_in(context, find(context, group, "mention")))


def everything_in(context: Context, found: Found) -> tuple[str, ...]:
    if not found.tower:
        return found.ids
    tops = dict.fromkeys(stacks.top_of(context.scene, id) for id in found.ids)
    return tuple(id for top in tops for id in stacks.column(context.scene, top))


@filters
def _part_of(context: Context, search: Search, whole: Node) -> list[str]:
    """ "The top block of the tower"; but "the block of the mug" is nothing."""
    found = find(context, whole, "mention")
    several = found.tower or found.number == "all"
    return _keep(search, everything_in(context, found)) if several else []


@filters
def _color(context: Context, search: Search, word: str) -> list[str]:
    return [id for id in search.ids if has_color(context, id, word, False)]


@filters
def _is_a(context: Context, search: Search, noun: Node) -> list[str]:
    return [id for id in search.ids if is_called(context, id, noun.args[0], True)]


@filters
def _label(context: Context, search: Search, word: str) -> list[str]:
    return [id for id in search.ids if word in context.vocabulary.wordings[id].name]


@filters
def _surface(context: Context, search: Search, surface: str) -> list[str]:
    return [id for id in search.ids if context.scene.things[id].surface == surface]


@filters
def _shaped(context: Context, search: Search, *shapes: str) -> list[str]:
    return [id for id in search.ids if context.scene.things[id].shape in shapes]


@filters
def _has_property(context: Context, search: Search, word: str | Said) -> list[str]:
    name, things = property_name(context, word), context.scene.things
    defined = _having(context, name)
    return [id for id in search.ids if id in defined or name in things[id].properties]


@filters
def _fluent(context: Context, search: Search, fluent: str, truth: str) -> list[str]:
    having = context.situation.having
    if having is None:
        raise Trouble(Declined("out_of_scope", fluent))
    if (fluent, truth) == ("occluded", "no"):
        return [id for id in search.ids if id not in having(fluent, True)]
    return _keep(search, having(fluent, truth == "yes"))


@filters
def _clear(context: Context, search: Search) -> list[str]:
    return [id for id in search.ids if context.scene.is_clear(id)]


@filters
def _held(context: Context, search: Search) -> list[str]:
    return _keep(search, context.scene.resting_on(HAND))


@filters
def _on_table(context: Context, search: Search) -> list[str]:
    if search.loose or search.tower:
        return space.standing(context.scene, search.ids)
    return _keep(search, set(context.scene.resting_on(TABLE)))


@filters
def _single(context: Context, search: Search) -> list[str]:
    scene = context.scene
    return [id for id in _keep(search, set(scene.resting_on(TABLE))) if scene.is_clear(id)]


@filters
def _moved(context: Context, search: Search) -> list[str]:
    moved = [a.thing for a in reversed(context.situation.actions) if a.thing in search.ids]
    return list(dict.fromkeys(moved))[: None if search.plural else 1]


@filters
def _formerly(context: Context, search: Search, part: Node) -> list[str]:
    present = context.scene
    context.scene = next(iter(context.situation.earlier), present)
    try:
        return narrow(context, search, [part])
    finally:
        context.scene = present


@filters
def _other(context: Context, search: Search) -> list[str]:
    return pronouns.others(context, search.ids)
