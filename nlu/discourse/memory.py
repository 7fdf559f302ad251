"""Keeps the discourse up to date, turn by turn."""

import math
from dataclasses import replace

from ...world import requests as asked
from ...world.requests import AskWhere, AskWhich, Command, Control, Declined, NotUnderstood
from ...world.scene import FLOOR, HAND, Scene
from ..meaning.context import Discourse
from .outcomes import Outcome
from .substitution import objects_in

MOVED = 0.02  # metres: less than this is the camera's noise
# These neither answer a question of the robot's nor drop it.
_IN_PASSING = ("repeat", "thanks", "okay", "hello", "help", "shorter", "longer", "proof")


def observed(discourse: Discourse, scene: Scene) -> Discourse:
    """The discourse with whatever has moved since the last turn taken into account."""
    seen = discourse.seen
    if seen is None or seen is scene:
        return replace(discourse, seen=scene)
    if seen.things.keys() != scene.things.keys():
        return _still_present(replace(discourse, seen=scene), scene)
    moved = {
        id: old
        for id, old in seen.places.items()
        if old.support != scene.places[id].support
        or math.dist(old.position[:2], scene.places[id].position[:2]) > MOVED
    }
    left = {id: place for id, place in moved.items() if place.support not in (HAND, FLOOR)}
    return replace(
        discourse,
        seen=scene,
        changed=discourse.changed or bool(moved),
        former_places=discourse.former_places | left,
    )


def _still_present(discourse: Discourse, scene: Scene) -> Discourse:
    salient = tuple(id for id in discourse.salient if id in scene.things)
    return Discourse(salient=salient, seen=scene)


def after(discourse: Discourse, outcome: Outcome, scene: Scene) -> Discourse:
    request = outcome.request
    if isinstance(request, Control) and request.word in _IN_PASSING:
        return discourse
    if isinstance(request, NotUnderstood) or _is_missing_answer(discourse, outcome):
        return discourse
    discourse = replace(discourse, pending=outcome.pending)
    if isinstance(request, AskWhich):
        return replace(discourse, group=request.candidates)
    named = [id for id in (*objects_in(request), *outcome.mentioned) if id in scene.things]
    if isinstance(request, Command):
        # After several moves, "it" is what moved last.
        named = [*(part.thing for part in request.goals[-1].conditions[-1:]), *named]
        named = [id for id in named if id in outcome.mentioned] or named
    if named or isinstance(request, asked.WhatIs | asked.WhatHas | asked.Which):
        salient = tuple(dict.fromkeys(named))
        discourse = replace(discourse, salient=salient, group=outcome.group, rivals=outcome.rivals)
    if isinstance(request, asked.Which) and len(request.things) > 1:
        discourse = replace(discourse, salient=(), group=request.things)
    if isinstance(request, AskWhere | asked.DidYouMean):
        return discourse
    if isinstance(request, Control | Declined):
        # "No" alone may be followed by what was meant.
        return discourse if request == Control("no") else replace(discourse, last=None)
    if isinstance(request, Command):
        return replace(discourse, last=request, command=request, changed=False, previewed=None)
    lesson = request.then if isinstance(request, asked.TeachProperty) else request
    if isinstance(lesson, asked.TeachRule):
        discourse = replace(discourse, rules=(*discourse.rules, lesson.axiom, *lesson.more))
    if isinstance(request, asked.Forget) and request.kind in ("rule", "any"):
        discourse = replace(discourse, rules=())
    if isinstance(request, asked.Preview):
        discourse = replace(discourse, previewed=request.goal)
    bare = request in (asked.Why(), asked.WhyNot(), asked.WhyBelieve())
    return discourse if bare and discourse.last else replace(discourse, last=request)


def _is_missing_answer(discourse: Discourse, outcome: Outcome) -> bool:
    """An answer that names nothing here leaves the question open."""
    request = outcome.request
    return (
        discourse.pending is not None
        and isinstance(request, Declined)
        and request.cause == "no_such_object"
        and outcome.tree is not None
        and outcome.tree.name == "answer"
    )
