"""Describing a plan, and saying whether a shorter one exists."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

from ....asp.analysis.recording import fluent_name
from ....templates.catalog import templates
from ....world.actions import Action
from ....world.answers import Message, ProofLine, Ref, message
from ....world.goals import Plan, Unfinished
from ....world.history import Episode
from ....world.logic import Axiom, Term, occurs
from ....world.requests import CouldBeShorter, DescribePlan
from ..session import Session
from .composing.citing import sentence
from .composing.explanation import Explanation, explanation
from .composing.facts import Tense, at_step
from .composing.locating import (
    counted_back,
    episodes,
    no_such_step,
    replan,
    step_in,
    steps_like,
    tense_of,
    unfinished,
)
from .why import why_at, why_goal

_MOST_STEPS_SAID = 40
_MOST_NAMED = 6
_MOST_GOALS_TOLD = 12


def describe_plan(session: Session, request: DescribePlan) -> Explanation:
    fitting = (
        episode
        for episode in episodes(session)
        if (not request.about or steps_like(episode, request.about))
        and (request.when is None or step_in(episode, request.when, of_action=True) is not None)
    )
    episode = counted_back(fitting, request.goals_back)
    if episode is None:
        key = "plan.no_such_goal" if session.episodes else "plan.nothing_done"
        said = no_such_step(session) if request.when is not None else message(key)
        return explanation("describe_plan", said)
    if (step := step_in(episode, request.when, of_action=True)) is None:
        together = _of_one_command(session, episode) if not request.about else [episode]
        *earlier, last = (describe(session, each) for each in together)
        return replace(reduce(Explanation.joined, (*earlier, last)), deeper=last.deeper)
    action = episode.actions[step]
    did = message(f"plan.step.{tense_of(episode)}", action=action)
    has_ordinal = step < len(templates()["words.ordinals"])
    return explanation(
        "describe_plan",
        message("plan.one_step", step=step, did=did)
        if has_ordinal
        else sentence(at_step(did, step)),
        literals=[occurs(action.term, step)],
        deeper=partial(why_at, session, episode, step),
    )


def _of_one_command(session: Session, episode: Episode) -> list[Episode]:
    """ "Put A on B, then C on A" is two goals, and is told as one plan."""
    if (
        episode is session.episodes[-1]
        and episode.outcome != "previewed"
        and session.last_command_moved
    ):
        recent = session.episodes[-_MOST_GOALS_TOLD:]
        for index, each in enumerate(recent):
            if each.actions and each.states[0] is session.before_each_move[-1]:
                return [e for e in recent[index:] if e.actions and e.outcome != "previewed"]
    return [episode]


def describe(session: Session, episode: Episode) -> Explanation:
    actions, tense = episode.actions, tense_of(episode)
    steps = [message(f"plan.step.{tense}", action=action) for action in actions]
    lines = [ProofLine(sentence(at_step(each, step))) for step, each in enumerate(steps)]
    if not actions:
        said = [message(f"plan.empty.{episode.outcome}", goal=episode.goal)]
    elif session.detail == "brief":
        said = [_summary(episode, tense)]
    elif session.detail == "normal":
        said = [*map(sentence, steps[:_MOST_STEPS_SAID]), *_remarks(episode)]
    else:
        lines = [
            ProofLine(line.says, (ProofLine(why_at(session, episode, step).messages[0]),))
            for step, line in enumerate(lines[:_MOST_STEPS_SAID])
        ]
        said = [each.says for line in lines for each in (line, *line.because)] + _remarks(episode)
    if episode.remaining and tense == "past":
        left = episode.remaining
        said.append(message("plan.remaining", action=left[0], count=len(left)))
    elif actions and episode.outcome == "failed":
        said.append(message("plan.failed", goal=episode.goal))
    return explanation(
        "describe_plan",
        *said,
        literals=(occurs(action.term, step) for step, action in enumerate(actions)),
        proof=lines,
        deeper=partial(why_goal, session, episode),
    )


def could_be_shorter(session: Session, request: CouldBeShorter) -> Explanation:
    episode = next((each for each in episodes(session) if each.actions), None)
    if episode is None:
        return explanation("describe_plan", message("plan.nothing_done"))
    taken = len(episode.actions) + len(episode.remaining) * (episode.outcome != "previewed")
    best = replan(session, episode, 0)
    if not isinstance(best, Plan):
        said = unfinished(best) if isinstance(best, Unfinished) else message("shorter.unreachable")
        return explanation("describe_plan", said)
    if len(best.actions) < taken:
        key = "shorter.mishaps" if episode.surprises else "shorter.yes"
        return explanation("describe_plan", message(key, best=length(best.actions), taken=taken))
    if not best.proven:
        return explanation("describe_plan", message("shorter.unproven"))
    careless = tuple(a for a in episode.axioms if not (a.is_default and _discourages(a)))
    if len(careless) < len(episode.axioms):
        risky = replan(session, replace(episode, axioms=careless), 0)
        if isinstance(risky, Plan) and len(risky.actions) < len(best.actions):
            said = message("shorter.risky", risky=length(risky.actions), best=length(best.actions))
            return explanation("describe_plan", said)
    return explanation("describe_plan", message("shorter.no", best=length(best.actions)))


def length(actions: Sequence[Action], brief: bool = False) -> Message:
    """ "Three moves, which is six steps": people count either way."""
    steps = message("plan.steps", count=len(actions))
    if len(actions) % 2 or not actions or actions[0].support:
        return steps
    return message(
        "plan.moves_only" if brief else "plan.moves", count=len(actions) // 2, steps=steps
    )


def _discourages(default: Axiom) -> bool:
    """Whether overriding it counts against a plan."""
    head = default.head
    if not isinstance(head, Term) or not head.negated:
        return False
    return head.name == "occurs" or fluent_name(head) == "stable"


def _remarks(episode: Episode) -> list[Message]:
    unsaid = len(episode.actions) - _MOST_STEPS_SAID
    said = [message("plan.more", count=unsaid)] * (unsaid > 0)
    for step, surprise in episode.surprises[:3]:
        mishap = message(f"plan.mishap.{surprise.cause}", thing=Ref(surprise.thing))
        said.append(message("plan.mishap.when", mishap=mishap, step=step))
    return said


def _summary(episode: Episode, tense: Tense) -> Message:
    wanted = {condition.thing for condition in episode.goal.conditions}
    moved = dict.fromkeys(action.thing for action in episode.actions)
    others = tuple(Ref(thing) for thing in moved if thing not in wanted)
    if episode.outcome not in ("reached", "previewed"):
        return message("plan.summary.unreached", count=len(episode.actions), goal=episode.goal)
    if not others:
        return message(f"plan.summary.direct.{tense}", goal=episode.goal)
    things = others if len(others) <= _MOST_NAMED else message("plan.objects", count=len(others))
    return message(f"plan.summary.clearing.{tense}", things=things, goal=episode.goal)
