"""Requests that move the arm, and what the robot says of how they went."""

from collections.abc import Generator
from dataclasses import replace
from datetime import UTC, datetime

from ....templates.builder import Wording
from ....world.answers import Answer, Message, Ref, Status, message
from ....world.errors import BadFile
from ....world.goals import Goal, Impossible, Plan, Rests
from ....world.history import Episode
from ....world.logic import holds, occurs, relation
from ....world.requests import Command, Permit
from ...events import Event, Said
from ..explaining.handlers import explain_refusal, warn_of_exceptions
from ..session import Errand, Session
from .executive import Attempt, Ending
from .restoring import corrected

Doing = Generator[Event, None, Answer]


def command(session: Session, request: Command) -> Doing:
    goals = request.goals
    if request.corrects and session.before_each_move and session.last_command_moved:
        goals = (corrected(goals[0], session.scene, session.before_each_move[-1]), *goals[1:])
    return run_errand(session, Errand(goals))


def permit(session: Session, request: Permit) -> Doing | Answer:
    """If a constraint on these things stood in the way, try again without it."""
    refused = session.refused
    if refused is None or not any(goal.untouched & request.things for goal in refused.goals):
        things = tuple(map(Ref, sorted(request.things)))
        return Answer("control", "ok", (message("goal.nothing_to_permit", things=things),))
    goals = tuple(replace(g, untouched=g.untouched - request.things) for g in refused.goals)
    return run_errand(session, Errand(goals))


def run_errand(session: Session, errand: Errand) -> Doing:
    session.suspended = session.offer = session.refused = None
    session.last_command_moved &= errand.resumes
    if refusal := _refuse_sequence(session, errand):
        return refusal
    start, wording = session.scene, session.wording
    if session.spoken and (errand.approved or not session.body.asks_first):
        yield Said(wording.say(_starting(errand)))
    done: list[Episode] = []
    for index, goal in enumerate(errand.goals):
        attempt = _attempt(session, goal, errand if index == 0 else Errand((goal,)))
        try:
            ending = yield from attempt.run()
        finally:
            session.episodes.append(attempt.episode)
        # A stop before the first action counts too, or "undo" would take back the goal before.
        if (session.carried_out or ending == "stopped") and not session.last_command_moved:
            session.last_command_moved = True
            session.before_each_move += [] if errand.undoes else [start]
        yield from _keep_in_history(session, attempt.episode)
        if ending != "reached":
            rest = replace(errand, goals=errand.goals[index:], approved=(), resumes=True)
            return _unreached(session, attempt, ending, rest, done)
        done.append(attempt.episode)
    if errand.undoes:
        session.before_each_move.pop()
        session.last_command_moved = False
    return _reached(session, errand, done, start is session.scene)


def _starting(errand: Errand) -> Message:
    return message("goal.starting_back" if errand.restores else "goal.starting", goals=errand.goals)


def _attempt(session: Session, goal: Goal, errand: Errand) -> Attempt:
    while errand.resumes and session.episodes and session.episodes[-1].outcome == "previewed":
        session.episodes.pop()
    latest = session.episodes[-1] if session.episodes else None
    unfinished = (goal, "stopped", session.axioms)
    if errand.resumes and latest and (latest.goal, latest.outcome, latest.axioms) == unfinished:
        session.episodes.pop()
        resumed = replace(latest, states=(*latest.states[:-1], session.scene))
        return Attempt(session, resumed, errand.approved)
    return Attempt.begin(session, goal, errand.approved)


def _refuse_sequence(session: Session, errand: Errand) -> Answer | None:
    """A sequence is tried in the mind first, so that the arm does not do half of it."""
    scene = session.scene
    for goal in errand.goals if len(errand.goals) > 1 else ():
        result = session.plan(goal, scene)
        if isinstance(result, Impossible):
            episode = Episode(goal, session.axioms, (scene,), (), "refused", refusal=result)
            session.episodes.append(episode)
            session.refused = errand
            return replace(explain_refusal(session, episode), kind="goal", status="refused")
        if not isinstance(result, Plan):
            break
        for action in result.actions:
            scene = scene.after(action)
    return None


def _keep_in_history(session: Session, episode: Episode) -> Generator[Event, None, None]:
    if not episode.actions:
        return
    entry = {
        "time": datetime.now(UTC).isoformat(timespec="seconds"),
        "scene": session.settings.scene,
        "actions": [[action.verb, *action.arguments] for action in episode.actions],
        "outcome": episode.outcome,
    }
    try:
        session.memory.add_to_journal("actions", entry)
    except BadFile as error:
        yield Said(session.wording.say(message("goal.not_recorded", cause=str(error))))


def _reached(session: Session, errand: Errand, done: list[Episode], unmoved: bool) -> Answer:
    last = done[-1]
    if unmoved and not any(episode.actions for episode in done):
        key = "goal.already_so" if errand.restores or not last.goal.conditions else "goal.already"
        said = message(key, goal=last.goal)
    elif errand.restores:
        said = message("goal.restored")
    else:
        # Look-alikes are named by where they stood when they were asked for.
        goals = tuple(Wording(e.states[0]).phrase(_brought_about(e), "past") for e in done)
        said = message("goal.done", goals=goals)
    warnings = [w for e in done for w in warn_of_exceptions(Plan(e.actions, e.exceptions))]
    literals = [occurs(a.term, step) for e in done for step, a in enumerate(e.actions)]
    things = [condition.thing for episode in done for condition in episode.goal.conditions]
    if not literals:
        resting = (thing for thing in things if session.scene.held != thing)
        literals = [holds(relation("on", t, session.scene.supports[t]), 0) for t in resting]
    return Answer("goal", "ok", (said, *warnings), tuple(literals), tuple(things))


def _brought_about(episode: Episode) -> Goal:
    """The goal without the things that rested as asked all along."""
    goal, moved = episode.goal, {action.thing for action in episode.actions}
    parts = tuple(c for c in goal.conditions if not isinstance(c, Rests) or c.thing in moved)
    return replace(goal, conditions=parts or goal.conditions)


def _unreached(
    session: Session, attempt: Attempt, ending: Ending, rest: Errand, done: list[Episode]
) -> Answer:
    episode = attempt.episode
    so_far = tuple(message("goal.so_far", goal=each.goal) for each in done if each.actions)
    if attempt.proposal:
        session.episodes.append(attempt.proposal)  # so that it can be asked about
        session.awaiting_yes = replace(rest, approved=episode.remaining)
        session.offer = None if rest.restores else Command(rest.goals)  # outlasts a question
        asking = message("goal.may_i", actions=episode.remaining)
        return Answer("goal", "clarify", (*so_far, asking))
    if ending == "stopped":
        session.suspended = rest
        held = session.scene.held
        said = message("goal.stopped_holding", thing=Ref(held)) if held else message("goal.stopped")
        return Answer("goal", "failed", (*so_far, said))
    if episode.refusal is None:
        return Answer("goal", "failed", (*so_far, attempt.trouble or message("goal.failed")))
    session.refused = replace(rest, resumes=False)
    # The cause lies in the scene as it is now, which is not the first one if the arm has moved.
    now = replace(episode, states=episode.states[-1:], actions=(), axioms=session.axioms)
    answer = explain_refusal(session, now)
    status: Status = "failed" if session.carried_out else "refused"
    return replace(answer, kind="goal", status=status, messages=(*so_far, *answer.messages))
