"""Questions about the scene and its history."""

from functools import partial
from typing import Literal

from ...world import requests as asked
from ...world.actions import ActionPattern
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
    if found.tower and name in ("height", "size", "looks", "material", "color"):
        return asked.Which(found.ids, towers=True)
    first, *others = everything_in(context, found)
    return asked.AttributeOf(first, "size" if name == "height" else name, tuple(others))


@requests
def _distance(context: Context, thing: Node, other: Node) -> Request:
    return asked.AttributeOf(one(context, thing), "distance", (one(context, other),))


@requests
def _either_or(context: Context, things: Node, first: Node, second: Node) -> Request:
    """ "Is it on the mug or on the box" asks about whichever of the two seems to be so."""
    if first.name == second.name and first.name in ("size", "color", "surface"):
        return _attribute(context, things, first.name)
    fits_second = _fitting(context, several(context, things), second, plural=True)
    return whether(context, Node("fact", (things, second if fits_second else first, "now")), None)


@requests
def _did_you(context: Context, deed: Node, form: Literal["whether", "when", "times"]) -> Request:
    things = deed.args[0] if deed.args else None
    if isinstance(things, Node) and is_anything(things):
        return _moved_ones(context, "name", None, deed.args[1] if deed.name == "put" else None)
    return asked.DidYou(action_of(context, deed), form)


@requests
def _moved_ones(
    context: Context,
    form: Literal["name", "count", "spared"],
    kind: Node | None,
    place: Node | None,
) -> Request:
    pattern = ActionPattern("move")
    if place is not None:
        if place.name not in ("onto", "onto_table"):
            raise Trouble(Declined("out_of_scope"))
        pattern = ActionPattern("putdown", None, one(context, *place.args) if place.args else TABLE)
    return asked.DidYou(pattern, form, _some_of(context, _candidates(context, kind)))


@requests
def _last_goal(context: Context, form: Literal["asked", "steps"]) -> Request:
    return asked.DidYou(ActionPattern("move"), form)


def _some_of(context: Context, ids: tuple[str, ...]) -> frozenset[str] | None:
    return frozenset(ids) if len(ids) < len(context.scene.things) else None


def _is_tower(things: Node | None) -> bool:
    return things is not None and things.name == "thing" and things.args[2].name == "tower"


def _is_bare(things: Node) -> bool:
    return things.name != "thing" or not (things.args[1] or things.args[3])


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
        kind = Node("any_kind") if inner.name in ("compared", "between") else kind
        peers = Node("thing", (Node("every"), None, kind, None, things.args[-1]))
        fitting = _fitting(context, _candidates(context, peers), state, plural=False)
        return asked.Which(ids if set(ids) <= set(fitting) else (), "verdict")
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
    among = _some_of(context, ids)
    towers = _is_tower(kind)
    if state is None or (state.name == "on_table" and (form != "name" or towers)):
        context.group = ids
        return asked.Which(ids, form, towers)
    if kind is None and state.name == "among" and _is_tower(state.args[0]):
        return asked.Which(_candidates(context, state.args[0]), form, towers=True)
    if form == "name" and kind is None and state.name == "among" and _is_bare(state.args[0]):
        return _attribute(context, state.args[0], "looks")  # "what is Percy"
    if towers:
        tops = narrow(context, Search(list(ids), False, False, True), members(state))
        return asked.Which(tuple(tops), form, towers=True)
    if request := _for_the_rules(context, form, among, state, when):
        return request
    comparing = state.name in ("rank", "nearest", "farthest", "size", "storey")
    comparing |= state.name == "related" and state.args[0] == "on" and _is_tower(state.args[1])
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
