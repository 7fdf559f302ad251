"""What "it", "them" and "the other one" point at."""

from collections.abc import Sequence

from ....world.requests import Declined, WhatHas, WhatIs, Which
from ...grammar.tree import Said
from ..context import Context, Trouble

_ALIVE = ("animal", "duck")


def _recent(context: Context) -> list[tuple[str, ...]]:
    """Groups of objects from the turn before, likeliest first; within a group none is likelier."""
    discourse, focus = context.discourse, context.situation.focus
    named = [(id,) for id in discourse.salient]
    news = tuple(id for id in focus if id not in discourse.salient)
    # After "what is on the mug?", it is what the robot answered.
    answered = isinstance(discourse.last, WhatIs | WhatHas | Which)
    return [news, *named] if answered else [*named, news]


def it(context: Context, role: str, said: Said, reflexive: bool = False) -> tuple[str, ...]:
    if reflexive and context.movers:
        return context.movers
    held, things = context.scene.held, context.scene.things
    groups = [(id,) for id in reversed(context.moved)]
    groups += [(id,) for id in context.mentioned if role != "mover"]
    recent = [group for group in _recent(context) if group]
    if held and role == "mover" and not groups:
        # With one thing in the hand and another just spoken of, either may be meant.
        spoken_of = recent[0] if recent and len(recent[0]) == 1 else ()
        return tuple(dict.fromkeys((held, *spoken_of)))
    excluded = context.movers if role in ("support", "reference") else ()
    fitting = set(things)
    last_resort: tuple[str | None, ...] = (held,)
    if said.text in ("he", "him", "she", "her"):
        last_resort = tuple(t.id for t in things.values() if t.shape in _ALIVE or t.nickname)
        fitting = set(filter(None, last_resort))
    for group in (*groups, *recent, last_resort):
        if ids := tuple(id for id in group if id in fitting and id not in excluded):
            return tuple(id for id in ids if id)
    raise Trouble(Declined("no_referent", said.text))


def them(context: Context, said: Said) -> tuple[str, ...]:
    discourse = context.discourse
    for group in (context.group, discourse.group, *_recent(context), discourse.salient):
        if len(ids := tuple(id for id in group if id in context.scene.things)) > 1:
            return ids
    raise Trouble(Declined("no_referent", said.text))


def _in_the_same_role(context: Context) -> list[str]:
    """What "the other one" is the other of: what last moved, or what it was put on."""
    movers, salient = context.movers, context.discourse.salient
    if not movers:
        return context.moved[-1:]
    spoken_of = (*reversed(context.mentioned), *salient * (movers[0] in salient))
    return [*(id for id in spoken_of if id not in (*movers, *context.moved)), *movers]


def others(context: Context, ids: Sequence[str]) -> list[str]:
    """All but those already in play: in this sentence, or else in the one before."""
    scene, discourse = context.scene, context.discourse
    under = [id for mover in context.movers for id in scene.beneath(mover)]
    here = {*context.mentioned, *under}
    before = set(discourse.salient[:1] if len(ids) == len(scene.things) else discourse.salient)
    models = _in_the_same_role(context) if context.mentioned else list(before)
    if models and len(ids) >= len(scene.things) - len(context.movers):
        # A bare "other one" is another of the same kind.
        wordings, model = context.vocabulary.wordings, models[0]
        twins = [id for id in ids if wordings[id].name == wordings[model].name and id != model]
        alike = [id for id in ids if wordings[id].head == wordings[model].head and id != model]
        ids = [id for id in discourse.rivals if id in ids] or twins or alike or ids
    taken = here if not here.isdisjoint(ids) else before
    return [id for id in ids if id not in taken]
