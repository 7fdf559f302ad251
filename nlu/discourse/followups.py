"""Turns that lean on the one before: answers to the robot's questions, and ellipsis."""

from dataclasses import replace

from ...world import requests as asked
from ...world.actions import ActionPattern
from ...world.goals import Goal, Rests
from ...world.requests import AskWhere, AskWhich, Command, Declined, Request
from ..grammar.tree import Node
from ..meaning.claims import when_of
from ..meaning.context import Context, Pending, Trouble, requests
from ..meaning.objects.descriptions import find
from ..meaning.objects.referents import one, several
from ..meaning.places import conditions_for
from .substitution import objects_in, substitute

EXPECTED = 3.0  # how much likelier a fragment is when the robot has just asked for one


class Answered(Exception):
    """The turn answers the pending question, whose sentence is to be read again."""

    def __init__(self, pending: Pending, answer: tuple[str, ...] | Node) -> None:
        super().__init__()
        assert pending.slot is not None
        self.pending = replace(pending, answers={**pending.answers, pending.slot: answer})


def nothing_asked() -> Trouble:
    return Trouble(Declined("nothing_asked"))


def objects_of(context: Context, request: Request | None) -> list[str]:
    return [id for id in dict.fromkeys(objects_in(request)) if id in context.scene.things]


@requests
def answer(context: Context, things: Node) -> Request:
    pending = context.discourse.pending
    if pending and pending.offered:
        return _in_place_of_doubted(context, pending.offered, things)
    if not pending or pending.slot is None:
        if context.asked and _was_question(context):
            return _ask_again(context, things)
        find(context, things, "mention")
        raise nothing_asked()
    context.cost -= EXPECTED
    if not isinstance(pending.question, AskWhich):
        return answer_place(context, Node("onto", (things,)))
    raise Answered(pending, _picked(context, pending, pending.question.candidates, things))


def _was_question(context: Context) -> bool:
    last = context.discourse.last
    return last is not None and not asked.has_effects(last)


def _in_place_of_doubted(context: Context, offered: Request, things: Node) -> Request:
    """ "Did you mean ...?" "No, the mug." Of two objects, it replaces the one of its kind."""
    named, new = objects_of(context, offered), one(context, things, "mover")
    if new in named:
        return offered
    slots = alike(context, named, new) if named[1:] else named
    if len(slots) != 1:
        raise Trouble(Declined("ambiguous"))
    return substitute(offered, slots[0], new)


def _picked(
    context: Context, pending: Pending, candidates: tuple[str, ...], things: Node
) -> tuple[str, ...]:
    if things.name == "them":
        return candidates
    if things.name == "together":
        return several(context, things)
    if things.name != "thing":
        raise Trouble(pending.question)
    det, mods, head, posts, said = things.args
    offered = Node("among", (Node("known", (candidates, said)),))
    posts = Node("all_of", (*(posts.args if posts else ()), offered))
    try:
        found = find(context, Node("thing", (det, mods, head, posts, said)), "mention")
    except Trouble:
        # None of those offered: the person has thought of another.
        context.cost += 1
        found = find(context, things, "mention")
    if found.number == "any":
        return tuple(sorted(found.ids, key=lambda id: not context.scene.is_clear(id)))[
            : found.count
        ]
    if found.number == "one" and len(found.ids) > 1:
        raise Trouble(AskWhich(found.ids))
    return found.ids


@requests
def answer_place(context: Context, place: Node) -> Request:
    pending = context.discourse.pending
    if pending and pending.slot is not None and isinstance(pending.question, AskWhere):
        context.cost -= EXPECTED
        raise Answered(pending, place)
    if pending and isinstance(pending.question, AskWhich) and place.name == "onto":
        context.cost += 1
        return answer(context, place.args[0])
    if not pending and isinstance(context.discourse.last, asked.WhatIs):
        return ask_again_there(context, place)
    if context.scene.held and not pending:
        return Command((Goal(tuple(conditions_for(context, (context.scene.held,), place))),))
    raise nothing_asked()


def _with_other(context: Context, request: Request, things: Node) -> Request:
    """A request again, with these objects in place of its subject."""
    named = objects_of(context, request)
    if not named:
        raise nothing_asked()
    if not isinstance(request, Command):
        return substitute(request, named[0], one(context, things))
    ids = several(context, things, "mover")
    if named[0] in ids and len(ids) == 1:
        return request
    goals = [substitute(request, named[0], id).goals for id in ids]
    return Command(
        tuple(
            replace(stage[0], conditions=tuple(c for goal in stage for c in goal.conditions))
            for stage in zip(*goals, strict=True)
        )
    )


def last_request(context: Context) -> Request:
    if context.discourse.last is None:
        raise nothing_asked()
    return context.discourse.last


@requests
def _ask_again(context: Context, things: Node) -> Request:
    if context.discourse.pending:
        return answer(context, things)
    last = last_request(context)
    if isinstance(last, Command):
        # "What about the pig?" is no order.
        context.cost += 1
        return _preview_of(_swapped(context, last, things))
    if isinstance(last, asked.WhyNot | asked.Preview | asked.WhatIf):
        return _swapped(context, last, things)
    if isinstance(last, asked.WhatIs | asked.Where | asked.Which) and not objects_of(context, last):
        return asked.Where(several(context, things))
    return _with_other(context, last, things)


def _preview_of(command: Request) -> Request:
    assert isinstance(command, Command)
    return asked.Preview(command.goals[-1], "possible")


def slots_for(context: Context, request: Request, new: str) -> list[str]:
    """Which of a request's objects a new one may stand for: one of its own kind, or the subject."""
    named, things = objects_of(context, request), context.scene.things
    if len(named) < 2 or new in named:
        return named[:1]
    # After "the pig on the ball", "what about the box?" offers a better base, not another load.
    is_base = things[new].surface == "flat" != things[named[0]].surface
    return alike(context, named, new) or named[is_base:][:1]


def alike(context: Context, ids: list[str], model: str) -> list[str]:
    wordings, things = context.vocabulary.wordings, context.scene.things
    namesakes = [id for id in ids if wordings[id].name == wordings[model].name]
    return namesakes or [id for id in ids if things[id].shape == things[model].shape]


def _swapped(context: Context, request: Request, things: Node) -> Request:
    new = one(context, things)
    if not (slots := slots_for(context, request, new)):
        raise nothing_asked()
    return substitute(request, slots[0], new)


@requests
def ask_again_there(context: Context, place: Node) -> Request:
    if context.discourse.pending:
        return answer_place(context, place)
    last = last_request(context)
    named = objects_of(context, last)
    if isinstance(last, asked.WhatIs) and place.name in ("onto", "beneath"):
        relation = "on" if place.name == "onto" else "under"
        return replace(last, relation=relation, reference=one(context, place.args[0]))
    if not named:
        raise nothing_asked()
    goal = Goal(tuple(conditions_for(context, (named[0],), place)))
    part = goal.conditions[0]
    if isinstance(last, asked.Why | asked.WhyNot) and isinstance(part, Rests):
        action = ActionPattern("putdown", part.thing, part.support)
        return asked.WhyNot(action, past=getattr(last, "past", True))
    return asked.WhatIf(goal) if isinstance(last, asked.WhatIf) else asked.Preview(goal, "possible")


@requests
def _ask_again_then(context: Context, when: Node | str) -> Request:
    last = last_request(context)
    if isinstance(last, asked.Why):
        return asked.Why(when=when_of(when))
    timed = asked.DescribePlan | asked.WhyNot | asked.WhyBelieve | asked.Where | asked.WhatIs
    if isinstance(last, timed | asked.Whether):
        return replace(last, when=when_of(when))
    return asked.DescribePlan(when_of(when))


@requests
def _same_with(context: Context, things: Node) -> Request:
    last = context.discourse.last
    if last is None or len(objects_of(context, last)) == 0:
        raise Trouble(Declined("unclear_same"))
    request = _with_other(context, last, things)
    if isinstance(request, Command):
        parts = [part for goal in request.goals for part in goal.conditions]
        subjects = {part.thing for goal in last.goals for part in goal.conditions}  # type: ignore[union-attr]
        supports = context.scene.supports
        idle = all(
            isinstance(p, Rests) and p.support in (supports[p.thing], p.thing) for p in parts
        )
        if idle or len(subjects) > 1:
            raise Trouble(Declined("unclear_same"))
        return replace(request, corrects=False)
    return request


@requests
def _again_with(context: Context, things: Node) -> Request:
    if context.discourse.pending:
        return answer(context, things)
    if not isinstance(last_request(context), Command):
        return _ask_again(context, things)
    return _same_with(context, things)


@requests
def _so_is(context: Context, things: Node) -> Request:
    last = last_request(context)
    if not isinstance(last, asked.TeachProperty) or context.asked:
        raise Trouble(Declined("unclear_same"))
    return replace(last, things=several(context, things))


@requests
def _same_again(context: Context) -> Request:
    if context.discourse.command is None:
        raise Trouble(Declined("unclear_same"))
    return replace(context.discourse.command, corrects=False)
