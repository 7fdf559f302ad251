"""Joins the clauses of a command into goals."""

from dataclasses import replace

from ...world.actions import Action
from ...world.goals import Goal, Is, Rests
from ...world.logic import Variable, occurs
from ...world.requests import (
    AskWhere,
    Command,
    Control,
    Declined,
    Forget,
    NotUnderstood,
    Permit,
    Request,
)
from ...world.scene import HAND, TABLE
from ..grammar.tree import Node, Said
from . import towers  # noqa: F401 - adds its deed
from .context import Context, Trouble, requests, unknown_word
from .deeds import Deed, deeds
from .objects.referents import several

DETOUR = 4.0
_SECOND_THOUGHTS = ("no", "not", "never", "wait", "mean", "meant", "actually", "but", "and", "then")


def goals_of(context: Context, tree: Node) -> tuple[Goal, ...]:
    constraints = []
    while tree.name == "with_constraint":
        tree, constraint = tree.args
        constraints += [constraint] if constraint else []
    stages = _stages(context, tree)
    context.movers = ()
    untouched = frozenset(id for things in constraints for id in several(context, things))
    return tuple(
        Goal(tuple(dict.fromkeys(c for deed in stage for c in deed.conditions)), untouched)
        for stage in stages
    )


def goal_of(context: Context, tree: Node) -> Goal:
    """For a question, the clauses as one goal: what would hold at the end."""
    goals = goals_of(context, tree)
    final = {(type(c) is Is, c.thing): c for goal in goals for c in goal.conditions}
    return goals[0] if len(goals) == 1 else Goal(tuple(final.values()), goals[0].untouched)


def _stages(context: Context, steps: Node) -> list[list[Deed]]:
    first, *rest = steps.args if steps.name == "steps" else (steps,)
    stages: list[list[Deed]] = []
    for joiner, clause in (("then", first), *((link.name, link.args[0]) for link in rest)):
        previous = stages[-1][-1] if stages else None
        if clause.name == "put_too" and previous and previous.verb != "putdown":
            # There is no "put" to carry over to this clause.
            context.cost += 3
        if clause.name == "put_down" and previous and _lets_go(previous, clause):
            continue
        if clause.name == "likewise" and previous:
            deed = _likewise(context, previous, clause.args[0])
        elif clause.name == "vice_versa" and previous:
            deed = _reversed(previous)
        else:
            deed = deeds.of(context, clause)
        context.moved += deed.things
        if previous and previous.provisional and set(previous.things) == set(deed.things):
            stages[-1][-1] = deed
        elif previous == deed:
            continue
        elif (
            previous and previous.verb == deed.verb == "putdown" and previous.things == deed.things
        ):
            # In "move the mug on the box and put it on the block", the box is where the mug is.
            context.cost += DETOUR
            stages.append([deed])
        elif joiner == "also" and all(_go_together(other, deed) for other in stages[-1]):
            stages[-1].append(deed)
        else:
            stages.append([deed])
    for deed in (deed for stage in stages for deed in stage):
        if deed.unplaced:
            raise Trouble(AskWhere(deed.things[0]), deed.unplaced)
        if deed.verb == "move" and not deed.conditions:
            raise Trouble(Declined("out_of_scope", "touch"))
    return stages


def _lets_go(previous: Deed, put_down: Node) -> bool:
    """In "carry it to the box and set it down", the setting down is on the box."""
    things = put_down.args[0]
    return previous.verb == "putdown" and (things is None or things.name in ("it", "them"))


def _likewise(context: Context, deed: Deed, things: Node) -> Deed:
    if len(deed.things) != 1 or any(c.thing != deed.things[0] for c in deed.conditions):
        raise Trouble(Declined("unclear_same"))
    ids = several(context, things, "mover")
    conditions = tuple(replace(c, thing=id) for id in ids for c in deed.conditions)
    return replace(deed, things=ids, conditions=conditions)


def _reversed(deed: Deed) -> Deed:
    pairs = [(c.support, c.thing) for c in deed.conditions if isinstance(c, Rests)]
    if len(pairs) != 1 or pairs[0][0] in (TABLE, HAND):
        raise Trouble(Declined("ambiguous"))
    return Deed("putdown", pairs[0][:1], (Rests(*pairs[0]),))


def _go_together(earlier: Deed, later: Deed) -> bool:
    """Whether "and" asks for both at once. If one undoes the other, it means "and then"."""
    if not set(earlier.things).isdisjoint(later.things) or not earlier.things:
        return False
    cleared = {c.thing for c in earlier.conditions if isinstance(c, Is)}
    supports = {c.support for c in earlier.conditions if isinstance(c, Rests)}
    loaded = {c.support for c in later.conditions if isinstance(c, Rests)}
    lifted = later.verb == "pickup" and not supports.isdisjoint(later.things)
    return cleared.isdisjoint(loaded) and HAND not in supports and not lifted


@requests
def command(context: Context, steps: Node) -> Request:
    try:
        return Command(goals_of(context, steps))
    except Trouble as trouble:
        # After "without moving the mug" was refused, "fine, move the mug" gives leave.
        if isinstance(asking := trouble.request, AskWhere) and asking.thing in held_back(context):
            return Permit(frozenset({asking.thing}))
        raise


@requests
def _given(context: Context, remark: Node, order: Node) -> Request:
    """ "The box is free, so put the mug on it": the remark says what "it" is."""
    things, state = remark.args[:2]
    if state is None and not any(f"{pronoun}(" in str(order) for pronoun in ("it", "them")):
        raise Trouble(Declined("ambiguous"))
    if state and (state.args[0] if state.name == "no" else state).name in ("has_property", "new"):
        raise Trouble(Declined("ambiguous"))  # a lesson, which must not pass unnoticed
    if things.name == "thing" and things.args[0] and things.args[0].name == "some":
        things = Node("thing", (None, *things.args[1:]))  # "there is a mug" means that one
    context.discourse = replace(context.discourse, salient=several(context, things), last=None)
    context.mentioned.clear()
    return requests.of(context, order)


@requests
def _with_reason(context: Context, order: Node, reason: Said) -> Request:
    lexicon = context.vocabulary.lexicon
    for word in reason.text.split():
        if not context.vocabulary.knows(word):
            raise unknown_word(word)
        if word in lexicon.framing or word in _SECOND_THOUGHTS:
            raise Trouble(NotUnderstood("grammar", word))
    return requests.of(context, order)


@requests
def _drop_it(context: Context) -> Request:
    if context.scene.held and not context.discourse.pending:
        return command(context, Node("put_down", (None,)))
    return Control("cancel")


def held_back(context: Context) -> frozenset[str]:
    """What the last command forbade the robot to move, if nothing came of that command."""
    discourse = context.discourse
    if discourse.command is None or discourse.changed:
        return frozenset()
    return frozenset().union(*(goal.untouched for goal in discourse.command.goals))


@requests
def _imperative(context: Context, steps: Node, said: Said) -> Request:
    verb = said.text.split()[0]
    if verb in context.vocabulary.lexicon.lemmas:
        # "Picked up the mug" or "putting it down" tells; it does not ask.
        raise Trouble(Declined("reported", verb))
    return command(context, steps)


@requests
def _permit(context: Context, things: Node | None) -> Request:
    if (things is None or things.name in ("it", "them")) and (held := held_back(context)):
        return Permit(held)
    if things is None:
        raise Trouble(Declined("nothing_asked"))
    ids = frozenset(several(context, things))
    bans = [occurs(Action(id).term, Variable("I"), False) for id in ids - held_back(context)]
    rule = next((rule for rule in context.discourse.rules if rule.head in bans), None)
    return Forget("rule", axiom=rule) if rule else Permit(ids)


@requests
def _control(context: Context, word: str) -> Request:
    return Control(word)  # type: ignore[arg-type]


@requests
def _declined(context: Context, cause: str, said: Said) -> Request:
    return Declined(cause, said.raw)  # type: ignore[arg-type]
