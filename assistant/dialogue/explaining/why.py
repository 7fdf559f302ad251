"""Why an action was taken: what it made possible, and so on up to what was asked for."""

from dataclasses import replace
from functools import partial

from ....asp.analysis.analyzer import Beliefs
from ....asp.analysis.obstacles import enabled_by
from ....asp.state import resting
from ....world.actions import Action, ActionPattern
from ....world.answers import Message, ProofLine, Ref, message
from ....world.explanations import Enabling
from ....world.geometry import is_met
from ....world.goals import Condition, Demand, Goal, Impossible, Is, Plan, Rests
from ....world.history import Episode
from ....world.logic import Not, Term, holds, occurs
from ....world.requests import Why
from ....world.scene import HAND, Scene
from ..session import Session
from .composing.citing import facts_phrase, proof_line, sentence
from .composing.explanation import Explanation, explanation
from .composing.grounds import grounds_of_literals
from .composing.locating import (
    find_action,
    no_such_step,
    pattern_phrase,
    replan,
    tense_of,
    unfinished,
)
from .composing.reasons import premises, reason
from .refusal import refusal_of
from .why_not import why_not_at

_STATE_FLUENTS = {
    "clear": ("clear", True),
    "uncovered": ("occluded", False),
    "stable": ("stable", True),
}


def why(session: Session, request: Why) -> Explanation:
    found = find_action(session, request.action, request.when)
    if found is None:
        return _false_premise(session, request)
    episode, step = found
    if (rival := request.instead_of) is None:
        return why_at(session, episode, step)
    taken = episode.actions[step]
    if rival.support and not taken.support:  # "why did you move it there and not here"
        step = min(step + 1, len(episode.actions) - 1)
    rival = replace(rival, thing=rival.thing or taken.thing)
    return replace(why_not_at(session, episode, step, rival), kind="why")


def why_at(session: Session, episode: Episode, step: int) -> Explanation:
    beliefs = session.analyzer(episode.axioms).beliefs(episode.at(step))
    if (thing := dict(episode.making_room).get(step)) is not None:
        said = message("why.making_room", thing=Ref(thing))
        return explanation("why", said, about=[thing], deeper=partial(why_goal, session, episode))
    answer = _as_asked(episode, beliefs) or _as_enabling(session, episode, beliefs)
    answer = answer or _by_replanning(session, episode, step)
    return answer if answer.literals else replace(answer, about=episode.actions[step].arguments)


def why_goal(session: Session, episode: Episode) -> Explanation:
    """The top of every chain."""
    if episode.refusal:
        return replace(refusal_of(session, episode), kind="why")
    things = (condition.thing for condition in episode.goal.conditions)
    return explanation("why", _asked(episode, episode.goal), about=things, deeper=_top)


def _top() -> Explanation:
    return explanation("why", message("why.top"), deeper=_top)


def _asked(episode: Episode, part: Goal | Condition, key: str = "why.asked") -> Message:
    return message(f"{key}.{tense_of(episode)}", goal=part)


def _as_asked(episode: Episode, beliefs: Beliefs) -> Explanation | None:
    """The action itself brought about part of the goal."""
    step, tense = beliefs.moment.step, tense_of(episode)
    action = beliefs.moment.actions[step]
    after = beliefs.moment.then(action)
    moved_again = any(each.thing == action.thing for each in episode.actions[step + 2 :])
    for condition in episode.goal.conditions:
        if isinstance(condition, Is):
            name, wanted = _STATE_FLUENTS[condition.state]
            unmet = Term(name, (condition.thing,))
            before = beliefs.prove(beliefs.literal(unmet, not wanted))
            if before and beliefs.analyzer.beliefs(after).truth(unmet) is not (not wanted):
                (proof, *_), *_ = before.values()
                facts = [each.literal for each in proof.because] or [proof.literal]
                said = message(
                    f"why.unmet.{tense}", goal=condition, facts=facts_phrase(facts, tense)
                )
                lines = [proof_line(proof, beliefs.moment, tense)]
                return explanation("why", said, literals=facts, proof=lines, deeper=_top)
        elif condition.thing == action.thing and _is_placed(condition, action, after.scene):
            if not moved_again or _slipped(episode, step):
                literals = [occurs(action.term, step)]
                return explanation(
                    "why", _asked(episode, condition), literals=literals, deeper=_top
                )
    return None


def _is_placed(condition: Condition, action: Action, after: Scene) -> bool:
    if isinstance(condition, Rests):
        return condition.support == (action.support or HAND)
    return bool(is_met(after, condition))


def _slipped(episode: Episode, step: int) -> bool:
    """Whether something outside the plan later undid this step."""
    thing = episode.actions[step].thing
    return any(seen > step and each.thing == thing for seen, each in episode.surprises)


def _as_enabling(session: Session, episode: Episode, beliefs: Beliefs) -> Explanation | None:
    """Thesis table 5.1: a later action was forbidden before this one and not after it."""
    step, tense = beliefs.moment.step, tense_of(episode)
    plan = (*episode.actions, *episode.remaining)
    chosen = _most_telling(episode, beliefs)
    if chosen is None:
        return None
    later = plan[chosen.step]
    if later.thing == plan[step].thing and _as_asked(episode, _next(episode, beliefs)) is None:
        return None  # it was picked up to be put down, which only moves the question
    group = [each for each in chosen.obstacles if each.axiom == chosen.obstacles[0].axiom]
    facts = premises(beliefs, group, with_absent=False)
    literals = [fact for fact in facts if isinstance(fact, Term)]
    literals += beliefs.find(*(f.literal.complement() for f in facts if isinstance(f, Not)))
    because = reason(session, beliefs, group, tense, with_step=False)
    said = [
        message(
            f"why.{'enabled' if session.detail != 'brief' else 'briefly'}.{tense}",
            action=later,
            reason=because,
        )
    ]
    own = _own_placement(episode, step)
    if own and later.thing != own.thing and session.detail != "brief":
        said.append(_asked(episode, own, "why.also_asked"))
    lines = tuple(proof_line(each.derivation, beliefs.moment, tense) for each in group)
    needed = ProofLine(sentence(message(f"why.needed.{tense}", action=later, step=chosen.step)))
    taken = chosen.step < len(episode.actions)
    deeper = (
        partial(why_at, session, episode, chosen.step)
        if taken
        else partial(why_goal, session, episode)
    )
    answer = explanation("why", *said, literals=literals, proof=(needed, *lines), deeper=deeper)
    return replace(answer, grounds=partial(grounds_of_literals, session, beliefs, literals, tense))


def _most_telling(episode: Episode, beliefs: Beliefs) -> Enabling | None:
    """Of the actions enabled before this object is next picked up, the one nearest the goal.

    Freeing another object tells more than being able to put this one down, and freeing one that
    the goal names tells more still. After a putdown, what matters is the next use of the hand.
    """
    step = beliefs.moment.step
    plan = (*episode.actions, *episode.remaining)
    thing, later = plan[step].thing, plan[step + 1 :]
    again = (at for at, each in enumerate(later) if each.thing == thing and not each.support)
    later = later[: 1 if plan[step].support else next(again, len(later))]
    wanted = {condition.thing for condition in episode.goal.conditions}
    near = {thing, *beliefs.moment.scene.beneath(thing)}
    # Under added rules any action may have been enabled, but the likely ones are tried first.
    likely = [at for at, each in enumerate(later, step + 1) if near & set(each.arguments)]
    found: list[Enabling] = []
    for steps in (
        likely,
        [at for at in range(step + 1, step + 1 + len(later)) if at not in {*likely}],
    ):
        for enabling in enabled_by(beliefs, {at: plan[at] for at in steps}):
            found.append(enabling)
            if plan[enabling.step].thing in wanted - {thing}:
                return enabling
        if others := [each for each in found if plan[each.step].thing != thing]:
            return others[0]
    return next(iter(found), None)


def _next(episode: Episode, beliefs: Beliefs) -> Beliefs:
    """The following step, which may have been planned and never taken."""
    moment = beliefs.moment
    after = moment.then(moment.actions[moment.step])
    planned = (*episode.actions, *episode.remaining)
    return beliefs.analyzer.beliefs(replace(after, actions=planned))


def _own_placement(episode: Episode, step: int) -> Condition | None:
    """The part of the goal that the move beginning at this step meets, if any."""
    plan = (*episode.actions, *episode.remaining)
    if plan[step].support or step + 1 >= len(plan):
        return None
    placed = Rests(plan[step + 1].thing, plan[step + 1].support or HAND)
    return (
        placed if placed in episode.goal.conditions and placed.thing == plan[step].thing else None
    )


def _by_replanning(session: Session, episode: Episode, step: int) -> Explanation:
    """No rule names a reason, so see what the planner makes of doing without the action."""
    action, tense = episode.actions[step], tense_of(episode)
    deeper = partial(why_goal, session, episode)
    if action.support and step == len(episode.actions) + len(episode.remaining) - 1:
        said = message(f"why.last.{tense}", thing=Ref(action.thing))
        held = holds(resting(action.thing, HAND), step)
        earlier = partial(why_at, session, episode, step - 1) if step else deeper
        return explanation("why", said, literals=[held], deeper=earlier)
    pattern = ActionPattern(action.verb, action.thing, action.support)
    best, other = (
        replan(session, episode, step),
        replan(session, episode, step, Demand(pattern, wanted=False)),
    )
    if isinstance(other, Impossible):
        said = message("why.only_way", goal=episode.goal)
    elif not isinstance(other, Plan):
        said = unfinished(other)
    elif isinstance(best, Plan) and len(other.exceptions) > len(best.exceptions):
        said = message("why.safer", goal=episode.goal)
    elif isinstance(best, Plan) and len(other.actions) > len(best.actions):
        said = message(
            "why.shorter", goal=episode.goal, count=len(other.actions) - len(best.actions)
        )
    else:
        said = message("why.one_way", goal=episode.goal)
    return explanation("why", said, deeper=deeper)


def _false_premise(session: Session, request: Why) -> Explanation:
    pattern = request.action
    if pattern is None:
        return explanation("why", no_such_step(session))
    about = (pattern.thing, pattern.support)
    said = message("why.did_not", action=pattern_phrase(pattern))
    if request.when is not None and (elsewhen := find_action(session, pattern)):
        episode, step = elsewhen
        correction = message("why.other_step", action=episode.actions[step], step=step)
        return why_at(session, episode, step).after(correction)
    nearest = ActionPattern("putdown", pattern.thing) if pattern.support and pattern.thing else None
    found = (
        find_action(session, nearest, request.when) if nearest or request.when is not None else None
    )
    if found is None or tense_of(found[0]) != "past":
        return explanation("why", said, about=about)
    episode, step = found
    return explanation(
        "why",
        said,
        message("why.instead", action=episode.actions[step], step=step),
        literals=[occurs(episode.actions[step].term, step)],
        about=about,
        deeper=partial(why_at, session, episode, step),
    )
