"""Questions about plans, reasons and beliefs, and about what would happen."""

from dataclasses import replace
from typing import Literal

from ...world import requests as asked
from ...world.actions import ActionPattern
from ...world.goals import Goal, Rests
from ...world.requests import Claim, Declined, Request, When
from ...world.scene import HAND, TABLE
from ..grammar.tree import Node
from .claims import claim_of, claims_of, in_the_past, when_of
from .context import Context, Trouble, requests
from .deeds import Deed, deeds
from .goals import goal_of
from .objects import stacks
from .objects.descriptions import SIZES, is_anything
from .objects.referents import one, several
from .places import conditions_for


def _is_to_anywhere(deed: Node) -> bool:
    """Of the past, "put it down" and "put it there" mean wherever it went."""
    return deed.name == "put_down" or (deed.name == "put" and deed.args[1].name == "there")


def past_deed(context: Context, tree: Node, when: When = None, taken: bool = True) -> Deed:
    cost = context.cost
    if _is_to_anywhere(tree):
        tree = Node("put_down", tree.args[:1])
    actions = context.situation.actions
    moved = {
        action.thing for action in (actions[when : when + 1] if type(when) is int else actions)
    }

    def happened(deed: Deed) -> bool:
        return not taken or not moved.isdisjoint(deed.things)

    deed = in_the_past(context, when, lambda: deeds.of(context, tree), happened)
    if tree.name == "put":
        # What was done is already so, which makes the question no less likely.
        context.cost = min(context.cost, cost + 1)
    return deed


def pattern_of(context: Context, deed: Deed) -> ActionPattern:
    """The action that people mean by a deed, preferring one that the robot took."""
    rests = [part for part in deed.conditions if isinstance(part, Rests)]
    if deed.verb == "pickup":
        patterns = [ActionPattern("pickup", thing) for thing in deed.things]
    elif deed.verb == "putdown":
        patterns = [ActionPattern("putdown", part.thing, part.support) for part in rests]
        patterns = patterns or [ActionPattern("putdown", thing, TABLE) for thing in deed.things]
    elif deed.verb == "arrange" and not rests and context.situation.earlier:
        start = context.situation.earlier[0]
        loads = [id for base in deed.things for id in reversed(stacks.above(start, base))]
        patterns = [ActionPattern("move", thing) for thing in (*loads, *deed.things)]
    else:
        patterns = [ActionPattern("move", thing) for thing in deed.things]
    taken = (p for p in patterns if any(map(p.matches, context.situation.actions)))
    return next(taken, patterns[0] if patterns else ActionPattern("move"))


def action_of(context: Context, tree: Node, when: When = None) -> ActionPattern:
    pattern = pattern_of(context, past_deed(context, tree, when))
    return replace(pattern, support=None) if _is_to_anywhere(tree) else pattern


@requests
def _with_detail(context: Context, question: Node, level: str) -> Request:
    request = requests.of(context, question)
    context.detail = "brief" if level == "brief" else "full"
    if isinstance(request, asked.DescribePlan):
        return replace(request, detail=context.detail)
    return request


@requests
def _describe(context: Context, when: Node | str | None, deed: Node | None) -> Request:
    return asked.DescribePlan(when_of(when), about=action_of(context, deed) if deed else None)


@requests
def _next_step(context: Context, shift: int) -> Request:
    last = context.discourse.last
    if isinstance(last, asked.DescribePlan) and last.when is not None:
        ends = {"start": 0, "end": len(context.situation.actions) - 1}
        step = last.when if isinstance(last.when, int) else ends[last.when]
        return replace(last, when=max(0, step + shift))
    return _earlier_plan(context) if shift < 0 else asked.DescribePlan()


@requests
def _earlier_plan(context: Context) -> Request:
    last = context.discourse.last
    return asked.DescribePlan(
        goals_back=1 + (last.goals_back if isinstance(last, asked.DescribePlan) else 0)
    )


@requests
def _first_plan(context: Context) -> Request:
    return asked.DescribePlan(goals_back=-1)


@requests
def _in_plan(context: Context, question: Node, goals_back: int) -> Request:
    request = requests.of(context, question)
    if not isinstance(request, asked.DescribePlan | asked.Why | asked.WhyNot | asked.WhyBelieve):
        raise Trouble(Declined("ambiguous"))
    return replace(request, goals_back=goals_back)


@requests
def _could_be_shorter(context: Context) -> Request:
    return asked.CouldBeShorter()


@requests
def _why(
    context: Context, deed: Node | None, at: Node | str | None, rather: Node | None
) -> Request:
    when = None if at == "earlier" else when_of(at)
    action = action_of(context, deed, when) if deed else None
    if not (action and rather):
        return asked.Why(action, when)
    return asked.Why(
        action, when, in_the_past(context, when, lambda: _rival(context, action, rather))
    )


def _rival(context: Context, action: ActionPattern, rather: Node) -> ActionPattern:
    if rather.name == "other_place":
        things = (action.thing,) if action.thing else ()
        conditions = tuple(conditions_for(context, things, rather.args[0]))
        return pattern_of(context, Deed("putdown", things, conditions))
    if rather.name != "other_thing":
        context.moved += [action.thing] if action.thing else []
        return pattern_of(context, deeds.of(context, rather))
    other = one(context, rather.args[0])
    # In "on the table instead of the ball", the ball is the other place.
    return replace(action, support=other) if action.support else replace(action, thing=other)


@requests
def _why_not(context: Context, tree: Node | None, at: Node | str | None, tense: str) -> Request:
    when, past = when_of(at), tense == "past"
    if tree is None:
        return asked.WhyNot(when=when)
    if tree.name in ("move", "put_nowhere", "touch", "lift") and is_anything(tree.args[0]):
        return asked.WhyNot(ActionPattern("move"), when, past)
    deed = past_deed(context, tree, when, taken=False) if past else deeds.of(context, tree)
    single = len(deed.conditions) <= 1 and all(isinstance(c, Rests) for c in deed.conditions)
    if single or (deed.verb == "move" and past):
        return asked.WhyNot(pattern_of(context, deed), when, past)
    return asked.WhyNot(None, when, past, Goal(deed.conditions))


def _last_action(context: Context) -> ActionPattern:
    last = context.discourse.last
    if isinstance(last, asked.Why | asked.WhyNot) and last.action:
        return last.action
    if context.discourse.salient:
        thing = context.discourse.salient[0]
        placed = [a for a in context.situation.actions if a.thing == thing and a.support]
        return (
            ActionPattern("putdown", thing, placed[-1].support)
            if placed
            else ActionPattern("move", thing)
        )
    raise Trouble(Declined("nothing_asked"))


@requests
def _why_not_there(context: Context, place: Node) -> Request:
    return asked.WhyNot(_rival(context, _last_action(context), Node("other_place", (place,))))


@requests
def _why_not_that(context: Context, thing: Node) -> Request:
    if not context.discourse.salient:
        return asked.WhyNot(ActionPattern("move", one(context, thing)))
    return asked.WhyNot(_rival(context, _last_action(context), Node("other_thing", (thing,))))


def _belief(context: Context, fact: Node, when: When, past: bool) -> asked.WhyBelieve:
    things, state, tense = fact.args
    past = past or tense == "past"

    def read() -> tuple[Claim, ...]:
        return claims_of(context, things, state)

    claims = in_the_past(context, when, read) if past else read()
    return asked.WhyBelieve(claims[-1], when, past)


@requests
def _why_believe(context: Context, fact: Node | None, at: Node | str | None) -> Request:
    return _belief(context, fact, when_of(at), False) if fact else asked.WhyBelieve()


@requests
def _why_believed(context: Context, fact: Node, at: Node | str | None) -> Request:
    return _belief(context, fact, when_of(at), fact.args[2] == "past")


@requests
def _why_so(context: Context, fact: Node, at: Node | str | None) -> Request:
    """ "Why is the mug on the box" asks for a reason if the robot put it there."""
    belief = _belief(context, fact, when_of(at), False)
    if belief.claim and belief.claim.true and not belief.past:
        name, *args = map(str, (belief.claim.fluent.name, *belief.claim.fluent.args))
        if name == "in_hand" and context.scene.held == args[1]:
            return asked.Why(ActionPattern("pickup", args[1]))
        if args[0] == "on" and name == "relation":
            action = ActionPattern("putdown", args[1], args[2])
            if any(map(action.matches, context.situation.actions)):
                return asked.Why(action)
    return belief


@requests
def _preview(
    context: Context, steps: Node, wants: Literal["plan", "count", "possible", "advice"]
) -> Request:
    try:
        return asked.Preview(goal_of(context, steps), wants)
    except Trouble as trouble:
        if isinstance(trouble.request, asked.AskWhere) and wants != "advice":
            context.cost += 2
            return asked.Preview(Goal((Rests(trouble.request.thing, HAND),)), wants)
        raise


@requests
def _preview_again(context: Context, wants: Literal["plan", "count"]) -> Request:
    goal = context.discourse.previewed
    if goal:
        return asked.Preview(goal, wants)
    return (
        asked.DidYou(ActionPattern("move"), "steps") if wants == "count" else asked.DescribePlan()
    )


@requests
def _where_could(context: Context, thing: Node) -> Request:
    return asked.WhereCould(one(context, thing))


@requests
def _what_if(context: Context, supposed: Node, result: Node | None) -> Request:
    first = supposed.args[0]
    if supposed.name == "absent":
        request = asked.WhatIf(absent=frozenset(several(context, first)))
    elif supposed.name == "changed":
        claims = [_changed(context, id, supposed.args[1]) for id in several(context, first)]
        request = asked.WhatIf(attributes=tuple(claim.fluent for claim in claims))
    elif supposed.name == "placed":
        request = asked.WhatIf(placed=goal_of(context, first).conditions)
    else:
        request = asked.WhatIf(doing=_supposed_goal(context, first))
    if result is None or is_anything(result.args[0]):
        return request
    if result.name == "doing":
        return replace(request, then=_supposed_goal(context, result.args[0]))
    return replace(request, then=claims_of(context, *result.args[:2])[-1])


def _supposed_goal(context: Context, steps: Node) -> Goal:
    """ "If you moved the mug" needs no place: anywhere on the table will do."""
    try:
        return goal_of(context, steps)
    except Trouble as trouble:
        if not isinstance(trouble.request, asked.AskWhere):
            raise
        context.cost += 2
        thing = trouble.request.thing
        return Goal((Rests(thing, HAND if context.scene.supports[thing] == TABLE else TABLE),))


def _changed(context: Context, thing: str, quality: Node) -> Claim:
    if quality.name == "rank" and quality.args[0] == "size":
        size = SIZES.index(context.scene.things[thing].size) + (
            1 if quality.args[1] == "most" else -1
        )
        quality = Node("size", (SIZES[min(max(size, 0), len(SIZES) - 1)],))
    elif quality.name == "no" and quality.args[0].name in ("size", "surface"):
        opposite = {"flat": "irregular", "irregular": "flat", "medium": "large"}
        inner = quality.args[0]
        quality = Node(inner.name, (opposite.get(inner.args[0], "medium"),))
    claim = claim_of(context, thing, quality)
    if not (claim.true and claim.fluent.name.startswith("has_")):
        raise Trouble(Declined("out_of_scope"))
    return claim
