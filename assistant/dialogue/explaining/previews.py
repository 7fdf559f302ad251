"""What the robot would do, and where it could put a thing. Nothing moves."""

from dataclasses import replace
from functools import partial

from ....asp.analysis.obstacles import obstacles
from ....world.actions import Action
from ....world.answers import Message, ProofLine, Ref, message
from ....world.geometry import free_spots, gap
from ....world.goals import Goal, Impossible, Plan, Rests, Unfinished
from ....world.history import Episode
from ....world.requests import Preview, WhereCould
from ....world.scene import FLOOR, HAND, TABLE, Scene
from ..session import Session
from .composing.citing import proof_line
from .composing.explanation import Explanation, explanation
from .composing.locating import unfinished
from .composing.reasons import reasons, warn_of_exceptions
from .composing.supposing import ready_to_put
from .plans import describe, length
from .refusal import refusal_of, refused

_MOST_SUPPORTS_TRIED = 10


def preview(session: Session, request: Preview) -> Explanation:
    goal, result = request.goal, session.plan(request.goal)
    if isinstance(result, Unfinished):
        return replace(explanation("what_if", unfinished(result)), status="failed")
    if session.episodes and session.episodes[-1].outcome == "previewed":
        session.episodes.pop()
    if isinstance(result, Impossible):
        answer = refusal_of(session, refused(session, goal, result), opening="refusal.because")
        verdict = [message("no")] * (request.wants in ("possible", "advice"))
        return replace(answer.after(*verdict), kind="what_if")
    episode = foreseen(session, session.scene, goal, result)
    session.episodes.append(episode)
    answer = replace(describe(session, episode), kind="what_if")
    if result.actions and request.wants != "plan":
        key = "risky" if request.wants == "advice" and result.exceptions else request.wants
        answer = replace(
            answer, messages=(message(f"preview.{key}", length=length(result.actions)),)
        )
    return answer.then(*warn_of_exceptions(result))


def foreseen(session: Session, scene: Scene, goal: Goal, plan: Plan) -> Episode:
    """A plan with the states that it should lead through."""
    states = [scene]
    for step, action in enumerate(plan.actions):
        scene = scene.after(action)
        for at, effect in plan.side_effects:
            scene = scene.after(effect) if at == step else scene
        states.append(scene)
    return Episode(
        goal, session.axioms, tuple(states), plan.actions, "previewed", exceptions=plan.exceptions
    )


def where_could(session: Session, request: WhereCould) -> Explanation:
    thing, scene = request.thing, session.scene
    lifting = Goal((Rests(thing, HAND),))
    if isinstance(result := session.plan(lifting), Impossible):
        answer = refusal_of(session, refused(session, lifting, result), opening="refusal.because")
        return replace(answer, kind="what_if")
    beliefs = session.beliefs(scene)
    others = [t for t in scene.things if t != thing and scene.supports[t] not in (HAND, FLOOR)]
    if len(others) > _MOST_SUPPORTS_TRIED:
        flat = {t for t in others if scene.things[t].surface == "flat"}
        others.sort(key=lambda t: (not scene.is_clear(t), t not in flat, gap(scene, thing, t)))
    spot = next(free_spots(scene, thing), None)
    tried = [TABLE] * (spot is not None) + others[:_MOST_SUPPORTS_TRIED]
    groups: dict[str, list[Ref]] = {"now": [], "cleared": [], "risky": []}
    ruled_out = []
    for support in tried:
        ready = beliefs.moment.with_scene(ready_to_put(scene, thing, support, cleared=True))
        found = obstacles(beliefs, Action(thing, support, spot), ready)
        ruled_out += found
        is_free = support == TABLE or scene.resting_on(support) in ((), (thing,))
        if all(each.axiom.is_default for each in found):
            groups["risky" if found else "now" if is_free else "cleared"].append(Ref(support))
    said: list[Message] = [
        message(f"where_could.{key}", thing=Ref(thing), supports=tuple(group), count=len(group))
        for key, group in groups.items()
        if group
    ] or [message("where_could.nowhere", thing=Ref(thing))]
    if (untried := len(others) - _MOST_SUPPORTS_TRIED) > 0:
        said.append(message("where_could.untried", count=untried))
    lines = (proof_line(each.derivation, beliefs.moment, "would") for each in ruled_out)
    return explanation(
        "what_if",
        *said,
        about=(thing, *(support.id for group in groups.values() for support in group)),
        proof=(*map(ProofLine, said), *lines),
        deeper=partial(reasons, session, beliefs, ruled_out, "present") if ruled_out else None,
    )
