"""Why an action was not taken: the rule that blocked it, or else what it would have cost."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ....asp.analysis.analyzer import Beliefs
from ....asp.analysis.obstacles import obstacles
from ....world.actions import Action, ActionPattern
from ....world.answers import Message, Ref, message
from ....world.explanations import Obstacle
from ....world.geometry import free_spots
from ....world.goals import Demand, Goal, Impossible, Plan, Rests, Unfinished
from ....world.history import Episode
from ....world.logic import Origin, occurs
from ....world.requests import WhyNot
from ....world.scene import HAND, TABLE, Scene
from ..session import Session
from .composing.citing import citation, sentence
from .composing.explanation import Explanation, explanation
from .composing.locating import (
    episodes,
    no_such_step,
    replan,
    step_in,
    steps_like,
    tense_of,
    unfinished,
)
from .composing.reasons import is_permanent, reasons, warn_of_exceptions
from .composing.supposing import ready_to_put
from .refusal import refusal_of, refused

_MOST_RULES_SAID = 2


def why_not(session: Session, request: WhyNot) -> Explanation:
    pattern, when = request.action, request.when
    goal = request.goal or _goal_of(pattern)
    if goal and when is None and (episode := _refusal_about(session, goal, request.past)):
        return refusal_of(session, episode)
    is_past = request.past or when is not None
    if pattern and is_past and (episode := _episode_for(session, pattern, request)):
        return _in_episode(session, episode, pattern, request)
    if isinstance(when, int) and when:
        return explanation("why_not", no_such_step(session))
    if goal is None:
        return explanation("why_not", message("why_not.unasked"))
    return _now(session, goal, unasked=request.past)


def why_not_at(
    session: Session, episode: Episode, step: int, pattern: ActionPattern
) -> Explanation:
    """At one step of a goal."""
    tense, scene = tense_of(episode), episode.states[step]
    if step < len(episode.actions) and pattern.matches(episode.actions[step]):
        return _did(episode, step)
    if (action := _concrete(pattern, scene)) is None:
        return _by_replanning(session, episode, step, Demand(pattern, 0))
    beliefs = session.analyzer(episode.axioms).beliefs(episode.at(step))
    found = _against(beliefs, action, episode.goal, by_itself=True)
    if found:
        answer = reasons(session, beliefs, found, tense)
    else:
        answer = _by_replanning(session, episode, step, Demand(pattern, 0))
    return _asked_not_to(episode, action, answer)


def _in_episode(
    session: Session, episode: Episode, pattern: ActionPattern, request: WhyNot
) -> Explanation:
    done = steps_like(episode, pattern, request.when)
    if done:
        return _did(episode, done[0])
    if request.when is not None:
        step = step_in(episode, request.when, of_action=False) or 0
        step -= request.when == "end" and step > 0
        answer = why_not_at(session, episode, step, pattern)
        later = [at for at in steps_like(episode, pattern) if session.detail != "brief"]
        key = f"why_not.did_later.{tense_of(episode)}"
        return answer.then(*(message(key, step=at) for at in later[:1]))
    if pattern.support and (held := steps_like(episode, ActionPattern("putdown", pattern.thing))):
        return why_not_at(session, episode, held[0], pattern)
    return _never_done(session, episode, pattern)


def _never_done(session: Session, episode: Episode, pattern: ActionPattern) -> Explanation:
    """No step is named, so a passing obstacle is only part of the answer."""
    beliefs = session.analyzer(episode.axioms).beliefs(episode.at(0))
    if (action := _concrete(pattern, episode.states[0])) is None:
        return _by_replanning(session, episode, 0, Demand(pattern))
    found = _against(beliefs, action, episode.goal, by_itself=False)
    answer = reasons(session, beliefs, found, tense_of(episode)) if found else None
    if answer and any(map(is_permanent, found)):
        return _asked_not_to(episode, action, answer)
    if action.thing in episode.goal.untouched:
        return _asked_not_to(episode, action, explanation("why_not"))
    cost = _by_replanning(session, episode, 0, Demand(pattern), later=bool(answer))
    return _asked_not_to(episode, action, answer.joined(cost) if answer else cost)


def _against(beliefs: Beliefs, action: Action, goal: Goal, by_itself: bool) -> list[Obstacle]:
    """The obstacles to an action. Unless it is to be judged `by_itself`, it ends a whole move."""
    moment, scene = beliefs.moment, beliefs.moment.scene
    if not action.support or scene.held == action.thing:
        found = obstacles(beliefs, action)
    else:
        ready = moment.with_scene(ready_to_put(scene, action.thing, action.support, cleared=False))
        found = obstacles(beliefs, action, ready)
        prior = obstacles(beliefs, action if by_itself else Action(action.thing))
        found += [each for each in prior if each.axiom not in {o.axiom for o in found}]
    # A default does not count against a placement that the goal itself names.
    named = Rests(action.thing, action.support or HAND) in goal.conditions
    return [each for each in found if not (named and each.axiom.is_default)]


def _by_replanning(
    session: Session, episode: Episode, step: int, demand: Demand, later: bool = False
) -> Explanation:
    tense, pattern = tense_of(episode), demand.action
    about = (pattern.thing, pattern.support)
    forced = replan(session, episode, step, demand)
    if isinstance(forced, Unfinished):
        return explanation("why_not", unfinished(forced), about=about)
    if isinstance(forced, Impossible):
        if forced.no_room and pattern.support == TABLE:
            return explanation("why_not", message("refusal.no_room"), about=about)
        said = message(f"why_not.dead_end.{tense}", goal=episode.goal)
        blamed = (each.axiom for each in forced.rules if each.axiom.origin is not Origin.BUILT_IN)
        rules = [sentence(citation(rule, False)) for rule in dict.fromkeys(blamed)]
        return explanation("why_not", said, *rules[:_MOST_RULES_SAID], about=about)
    best = replan(session, episode, step)
    opening = f"why_not.{'could_later' if later else 'could'}.{tense}"
    said = message(opening, cost=_cost(episode, step, forced, best, demand))
    answer = explanation("why_not", said, about=about)
    taken = episode.actions[step] if step < len(episode.actions) and demand.step == 0 else None
    is_a_tie = said.slots["cost"] == message(f"why_not.as_good.{tense}")
    if is_a_tie and taken and taken.support == TABLE != pattern.support:
        return answer.then(message("why_not.table_first"))
    return answer


def _cost(episode: Episode, step: int, forced: Plan, best: object, demand: Demand) -> Message:
    tense = tense_of(episode)
    if not isinstance(best, Plan):
        return message(f"why_not.possible.{tense}")
    if len(forced.exceptions) > len(best.exceptions) and not forced.proven:
        return message(f"why_not.possible.{tense}")
    if len(forced.exceptions) > len(best.exceptions):
        return message(f"why_not.riskier.{tense}")
    if (extra := len(forced.actions) - len(best.actions)) > 0:
        key = "needless" if demand.step is None else "longer"
        key = key if forced.proven else "longer_found"
        return message(f"why_not.{key}.{tense}", count=extra, goal=episode.goal)
    return message(f"why_not.as_good.{tense}")


def _now(session: Session, goal: Goal, unasked: bool) -> Explanation:
    """ "Why can't you ...?" Perhaps it can."""
    result = session.plan(goal)
    about = [condition.thing for condition in goal.conditions]
    if isinstance(result, Unfinished):
        return explanation("why_not", unfinished(result), about=about)
    if isinstance(result, Impossible):
        return refusal_of(session, refused(session, goal, result))
    if not result.actions:
        return explanation("why_not", message("why_not.already", goal=goal), about=about)
    beliefs = session.beliefs(session.scene)
    found: list[Obstacle] = []
    if len(goal.conditions) == 1 and isinstance(wanted := goal.conditions[0], Rests):
        action = _action_of(wanted, session.scene)
        found = [o for o in _against(beliefs, action, goal, False) if not o.axiom.is_default]
    count = len(result.actions)
    if unasked:
        answer = explanation(
            "why_not", message("why_not.unasked"), message("why_not.could_now", count=count)
        )
    elif found:
        answer = reasons(session, beliefs, found, "present", opening="why_not.not_yet")
        answer = answer.then(message("why_not.after_clearing", count=count))
    else:
        answer = explanation("why_not", message("why_not.can", count=count))
    return replace(answer.then(*warn_of_exceptions(result)), about=tuple(about))


def _did(episode: Episode, step: int) -> Explanation:
    action = episode.actions[step]
    said = message(f"why_not.did.{tense_of(episode)}", action=action, step=step)
    return explanation("why_not", said, literals=[occurs(action.term, step)])


def _asked_not_to(episode: Episode, action: Action, answer: Explanation) -> Explanation:
    """What the goal itself said against the action."""
    if not answer.literals:
        answer = replace(answer, about=(*answer.about, *action.arguments))
    if action.thing in episode.goal.untouched:
        said = message("why_not.untouched", thing=Ref(action.thing))
        return explanation("why_not", said, about=[action.thing])
    for wanted in episode.goal.conditions if action.support and not answer.literals else ():
        is_elsewhere = isinstance(wanted, Rests) and wanted.support not in (action.support, HAND)
        if is_elsewhere and wanted.thing == action.thing:
            return answer.then(message("why_not.asked_otherwise", goal=wanted))
    return answer


def _episode_for(session: Session, pattern: ActionPattern, request: WhyNot) -> Episode | None:
    """The latest goal with that step.

    Asking where else a thing could have gone, or why it was not taken straight away, implies that
    it was moved: the latest goal in which it was comes first.
    """
    when = request.when

    def fitting() -> Iterator[Episode]:
        for episode in episodes(session):
            if episode.actions and (when is None or step_in(episode, when, False) is not None):
                yield episode

    moved = ActionPattern("putdown" if pattern.support else "move", pattern.thing)
    implied = fitting() if pattern.support or when == "start" else ()
    moving = (e for e in implied if steps_like(e, moved, None if when == "start" else when))
    return next(chain(moving, fitting()), None)


def _refusal_about(session: Session, goal: Goal, past: bool) -> Episode | None:
    """The refusal that the question takes up: any since the object moved, or a standing one."""
    wanted, things = set(goal.conditions), {condition.thing for condition in goal.conditions}
    for episode in episodes(session):
        stands = episode.axioms is session.axioms and episode.states[-1] is session.scene
        if not (past or stands):
            return None
        if (
            episode.refusal
            and wanted <= set(episode.goal.conditions)
            and (wanted & set(episode.refusal.conditions) or not episode.actions)
        ):
            return episode
        if any(action.thing in things for action in episode.actions):
            return None
    return None


def _goal_of(pattern: ActionPattern | None) -> Goal | None:
    if pattern is None or pattern.thing is None:
        return None
    support = pattern.support or (TABLE if pattern.verb == "putdown" else HAND)
    return Goal((Rests(pattern.thing, support),))


def _concrete(pattern: ActionPattern, scene: Scene) -> Action | None:
    thing = pattern.thing or (scene.held if pattern.verb != "pickup" else None)
    goal = _goal_of(replace(pattern, thing=thing))
    wanted = goal.conditions[0] if goal else None
    return _action_of(wanted, scene) if isinstance(wanted, Rests) else None


def _action_of(wanted: Rests, scene: Scene) -> Action:
    if wanted.support == TABLE:
        return Action(wanted.thing, TABLE, next(free_spots(scene, wanted.thing), None))
    return Action(wanted.thing, None if wanted.support == HAND else wanted.support)
