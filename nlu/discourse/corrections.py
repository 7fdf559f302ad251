"""Second thoughts, within a sentence or after it: "no, I meant the pig"."""

from dataclasses import replace

from ...world.goals import Rests
from ...world.requests import Command, Declined, DidYouMean, Request
from ...world.scene import HAND, TABLE
from ..grammar.tree import Node
from ..meaning.context import Context, Trouble, requests
from ..meaning.objects.descriptions import find, said_of
from ..meaning.objects.referents import one
from ..meaning.places import conditions_for
from .followups import (
    answer,
    answer_place,
    ask_again_there,
    last_request,
    nothing_asked,
    objects_of,
    slots_for,
)
from .substitution import substitute


@requests
def _amended(context: Context, first: Node, correction: Node) -> Request:
    """Second thoughts within one sentence."""
    if correction.name in requests:
        if "it(" in str(correction):
            _named_in(context, first)
        if "onto(it(" in str(correction):
            # What was to move is forgotten; the place stands.
            context.mentioned = [id for id in context.mentioned if id not in context.moved]
            context.moved.clear()
        return requests.of(context, correction)
    if correction.name == "other_move":
        put = Node("put", correction.args)
        if correction.args[0].name == "it":
            _named_in(context, first)
        return requests.of(context, Node("command", (put,)))
    request = requests.of(context, first)
    context.moved.clear()
    context.mentioned.clear()
    return _mended(context, request, correction, last_said=True)


def _named_in(context: Context, order: Node) -> None:
    try:
        requests.of(context, order)
    except Trouble:
        context.moved += context.movers[:1]


@requests
def _corrected(context: Context, correction: Node) -> Request:
    discourse = context.discourse
    pending, last = discourse.pending, discourse.last
    if pending and correction.name in ("other_thing", "other_place"):
        reply = answer if correction.name == "other_thing" else answer_place
        return reply(context, correction.args[0])
    if pending and correction.name == "replacing":
        return answer(context, correction.args[1])
    if correction.name == "other_move":
        correction = Node("command", (Node("put", correction.args),))
    if correction.name in requests:
        request = requests.of(context, correction)
    else:
        request = _mended(context, last_request(context), correction, last_said=False)
    moved = discourse.changed and isinstance(last, Command)
    if not isinstance(request, Command):
        return request
    request = replace(request, corrects=moved and not pending)
    if context.offered:
        context.offered = request
        return DidYouMean(_sentence(context, request))
    return request


def _mended(context: Context, request: Request, correction: Node, last_said: bool) -> Request:
    named = objects_of(context, request)
    if not named:
        raise nothing_asked()
    if correction.name == "replacing":
        wrong = [id for id in find(context, correction.args[0], "mention").ids if id in named]
        if not wrong:
            raise Trouble(Declined("ambiguous", said_of(correction.args[0]).text))
        context.discourse = replace(context.discourse, salient=(wrong[0],))
        return substitute(request, wrong[0], one(context, correction.args[1], "mover"))
    if correction.name == "other_place":
        if not isinstance(request, Command):
            return ask_again_there(context, correction.args[0])
        goal = request.goals[-1]
        thing = goal.conditions[-1].thing
        context.mentioned.append(thing)
        kept = tuple(part for part in goal.conditions if part.thing != thing)
        parts = (*kept, *conditions_for(context, (thing,), correction.args[0]))
        return Command((*request.goals[:-1], replace(goal, conditions=parts)))
    context.discourse = replace(context.discourse, salient=tuple(named))
    new = one(context, correction.args[0], "mover")
    slots = slots_for(context, request, new)
    if len(slots) == 1 or last_said:
        return substitute(request, slots[-1], new)
    # It could stand for either object, so a command waits for a yes.
    context.offered = substitute(request, slots[0], new)
    return context.offered


def _sentence(context: Context, command: Command) -> str:
    def name(id: str) -> str:
        return f"the {context.scene.things[id].name if id != TABLE else id}"

    return " and ".join(
        f"pick up {name(part.thing)}"
        if part.support == HAND
        else f"put {name(part.thing)} on {name(part.support)}"
        for goal in command.goals
        for part in goal.conditions
        if isinstance(part, Rests)
    )
