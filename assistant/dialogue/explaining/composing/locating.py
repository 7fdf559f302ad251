"""Which goal and which step a question is about."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from .....asp.analysis.obstacles import remembers
from .....world.actions import Action, ActionPattern
from .....world.answers import Message, Ref, message
from .....world.goals import Demand, Plan, PlanResult, Unfinished
from .....world.history import Episode, Moment
from .....world.requests import When
from ...session import Session
from .facts import Tense


def episodes(session: Session) -> Iterator[Episode]:
    """The latest first. A preview counts only until something else is asked for."""
    for age, episode in enumerate(reversed(session.episodes)):
        if not age or episode.outcome != "previewed":
            yield episode


def counted_back(latest_first: Iterator[Episode], back: int) -> Episode | None:
    """The latest is 0 and the one before it 1; the first of all is -1."""
    counted = latest_first if back >= 0 else reversed(list(latest_first))
    return next(islice(counted, back if back >= 0 else -back - 1, None), None)


def tense_of(episode: Episode) -> Tense:
    return "would" if episode.outcome == "previewed" else "past"


def now(session: Session) -> Moment:
    """The present, as the last step of the latest goal that the arm worked on."""
    if (latest := session.latest_motion) is None:
        return Moment((session.scene,))
    return latest.at(len(latest.actions)).with_scene(session.scene)


def step_in(episode: Episode, when: When, of_action: bool) -> int | None:
    """The step meant, if this goal has it. There is one more state than there are actions."""
    last = len(episode.actions) - of_action
    step = 0 if when == "start" else last if when == "end" else when
    return step if step is not None and 0 <= step <= last else None


def steps_like(episode: Episode, pattern: ActionPattern | None, when: When = None) -> list[int]:
    if when is None:
        steps = range(len(episode.actions))
    elif (step := step_in(episode, when, of_action=True)) is None:
        return []
    elif pattern and when in ("start", "end"):  # these take in the whole of that move
        steps = range(max(step - (when == "end"), 0), min(step + 2, len(episode.actions)))
    else:
        steps = range(step, step + 1)
    return [step for step in steps if not pattern or pattern.matches(episode.actions[step])]


def find_action(
    session: Session, pattern: ActionPattern | None, when: When = None
) -> tuple[Episode, int] | None:
    """In the latest goal that has such an action, its first occurrence."""
    for episode in episodes(session):
        if steps := steps_like(episode, pattern, when):
            return episode, steps[0]
    return None


def no_such_step(session: Session, of_action: bool = True) -> Message:
    if (latest := session.latest_motion) is None:
        return message("plan.nothing_done")
    return message("plan.no_such_step", last=len(latest.actions) - of_action)


def pattern_phrase(pattern: ActionPattern) -> Message | Action:
    """The verb phrase, such as "move the mug"."""
    if pattern.thing and (pattern.support or pattern.verb == "pickup"):
        return Action(pattern.thing, pattern.support)
    thing = Ref(pattern.thing) if pattern.thing else message("pattern.anything")
    if pattern.support:
        return message("pattern.put_on", thing=thing, support=Ref(pattern.support))
    return message(f"pattern.{pattern.verb}", thing=thing)


def replan(session: Session, episode: Episode, step: int, *demands: Demand) -> PlanResult:
    """What the planner would have made of that goal from that step, under the rules of then."""
    seconds, start = session.settings.planning_seconds, step
    if step and not episode.surprises and remembers(session.analyzer(episode.axioms)):
        # The rules read what came before, so the plan has to begin as it really did.
        start, taken = 0, enumerate(episode.actions[:step])
        demands = (
            *(Demand(ActionPattern(a.verb, a.thing, a.support), at) for at, a in taken),
            *(d if d.step is None else replace(d, step=d.step + step) for d in demands),
        )
    found = session.planner.plan(
        episode.states[start], episode.goal, episode.axioms, seconds, demands
    )
    return (
        replace(found, actions=found.actions[step - start :]) if isinstance(found, Plan) else found
    )


def unfinished(result: Unfinished) -> Message:
    return message(f"plan.unfinished.{result.cause}")
