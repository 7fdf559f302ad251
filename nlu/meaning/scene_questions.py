"""Questions about the scene and its history."""

from functools import partial
from typing import Literal

from ...world import requests as asked
from ...world.requests import Declined, Request, When
from ...world.scene import HAND, TABLE
from ..grammar.tree import Node, Said, members
from .claims import claims_of, in_the_past, states, when_of
from .context import Context, Trouble, requests
from .explanations import action_of
from .objects.descriptions import Search, everything_in, find, is_anything, narrow
from .objects.referents import choose, one, several

Form = Literal["name", "count", "whether"]


@requests
def _describe_scene(context: Context) -> Request:
    return asked.DescribeScene()


@requests
def _where(context: Context, things: Node, at: Node | str | None) -> Request:
    """With several that fit, saying where each is beats asking which."""
    found = find(context, things, "mention")
    if things.name == "it" or len(found.ids) == 1:
        found = choose(context, things, "mention")
    context.mentioned += found.ids
    return asked.Where(everything_in(context, found), when_of(at))


@requests
def _attribute(context: Context, things: Node, attribute: str | Said) -> Request:
    name = attribute.text if isinstance(attribute, Said) else attribute
    found = choose(context, things, "mention")
    if found.tower:
        return asked.Which(everything_in(context, found), "count" if name == "height" else "name")
    if len(found.ids) > 1:
        return asked.Which(found.ids)
    return asked.AttributeOf(found.ids[0], "size" if name == "height" else name)


@requests
def _did_you(context: Context, deed: Node) -> Request:
    if deed.args and isinstance(things := deed.args[0], Node) and is_anything(things):
        return asked.DescribePlan()
    return asked.DidYou(action_of(context, deed))


def _is_indefinite(things: Node) -> bool:
    return things.name == "thing" and things.args[0] is not None and things.args[0].name == "some"


@requests
def whether(context: Context, fact: Node, at: Node | str | None) -> Request:
    things, state, tense = fact.args
    when = when_of(at) if at or tense != "past" else "start"
    if _is_indefinite(things):
        return _which(context, "whether", things, state, at)
    inner = state.args[0] if state.name == "no" else state
    if inner.name == "related" and _is_indefinite(inner.args[1]):
        if inner.args[0] == "on":
            return _where(context, things, at)
        flipped = Node("related", (_OPPOSITE.get(inner.args[0], inner.args[0]), things))
        return _which(context, "whether", inner.args[1], flipped, at)
    if inner.name not in states:
        ids = several(context, things)
        kind = things.args[2] if things.name == "thing" else Node("any_kind")
        peers = Node("thing", (Node("every"), None, kind, None, things.args[-1]))
        fitting = _fitting(context, _candidates(context, peers), state, plural=False)
        return asked.Which(tuple(id for id in ids if id in fitting), "whether")
    if when is None:
        return asked.Whether(claims_of(context, things, state))
    return asked.Whether(
        in_the_past(context, when, lambda: claims_of(context, things, state)), when
    )


_OPPOSITE = {
    "under": "on", "below": "above", "above": "below", "left": "right", "right": "left",
    "front": "behind", "behind": "front",
}  # fmt: skip


def _candidates(context: Context, kind: Node | None) -> tuple[str, ...]:
    if kind is None:
        return tuple(context.scene.things)
    try:
        return find(context, kind, "mention").ids
    except Trouble as trouble:
        if isinstance(trouble.request, Declined) and trouble.request.cause == "no_such_object":
            context.cost += 1.5
            return ()
        raise


def _fitting(context: Context, ids: tuple[str, ...], state: Node, plural: bool) -> tuple[str, ...]:
    return tuple(narrow(context, Search(list(ids), False, plural, False), members(state)))


@requests
def _which(
    context: Context, form: Form, kind: Node | None, state: Node | None, at: Node | str | None
) -> Request:
    ids, when = _candidates(context, kind), when_of(at)
    among = frozenset(ids) if len(ids) < len(context.scene.things) else None
    towers = kind is not None and kind.name == "thing" and kind.args[2].name == "tower"
    if state is None or (state.name == "on_table" and (form != "name" or towers)):
        context.group = ids
        return asked.Which(ids, form)
    if towers:
        tops = narrow(context, Search(list(ids), False, False, True), members(state))
        return asked.Which(tuple(tops), form)
    if request := _for_the_rules(context, form, among, state, when):
        return request
    comparing = state.name in ("rank", "nearest", "farthest", "size", "storey")
    fitting = partial(_fitting, context, ids, state, not comparing)
    return asked.Which(in_the_past(context, when, fitting) if at else fitting(), form)


def _for_the_rules(
    context: Context, form: Form, among: frozenset[str] | None, state: Node, when: When
) -> Request | None:
    """A question about relations or fluents goes to the rules, which can say why afterwards."""
    true = state.name != "no"
    state = state if true else state.args[0]
    if state.name == "fluent":
        return asked.WhatHas(state.args[0], (state.args[1] == "yes") == true, among, form)
    if state.name == "clear":
        return asked.WhatHas("clear", true, among, form)
    if not true:
        return None
    if state.name == "held":
        return asked.WhatIs("in", HAND, among, when, form)
    if state.name == "on_table":
        everything = among is None and when is None
        return asked.DescribeScene() if everything else asked.WhatIs("on", TABLE, among, when, form)
    if state.name == "related":
        relation, reference = state.args
        cost = context.cost
        found = find(context, reference, "mention")
        context.cost = cost
        if found.number == "one" and not found.tower:
            return asked.WhatIs(relation, one(context, reference), among, when, form)
    return None
