"""The explanatory requests, and how a bare "why?" takes up the last answer."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any

from ....world import requests as r
from ....world.answers import Answer, Kind, message
from ....world.history import Episode
from ..session import Session
from .beliefs import what_has, whether, why_believe
from .composing.explanation import Explanation, explanation, finished
from .composing.grounds import grounds_of_literals
from .composing.locating import counted_back, episodes, now
from .composing.reasons import warn_of_exceptions
from .plans import could_be_shorter, describe_plan
from .previews import preview, where_could
from .refusal import contradictions, refusal_of
from .what_if import what_if
from .why import why, why_goal
from .why_not import why_not

__all__ = ["HANDLERS", "contradictions", "explain_refusal", "warn_of_exceptions"]

_EXPLAINERS: dict[type, Callable[[Session, Any], Explanation]] = {
    r.DescribePlan: describe_plan,
    r.CouldBeShorter: could_be_shorter,
    r.Why: why,
    r.WhyNot: why_not,
    r.WhyBelieve: why_believe,
    r.Preview: preview,
    r.WhatIf: what_if,
    r.WhereCould: where_could,
    r.Whether: whether,
    r.WhatHas: what_has,
}


def explain(session: Session, request: r.Request) -> Answer:
    last = session.last.answer if session.last else None
    # "Explain in full" asks for more of the last answer, and not for the reason behind it.
    wants_more = request == r.Why() and session.detail == "full"
    wants_more &= session.last is not None and session.last.detail != "full"
    if (session.rewording or wants_more) and isinstance(last, Explanation) and last.again:
        ask = last.again
    elif _is_bare(request):
        ask = partial(_follow_up, session, request, last)
    else:
        ask = partial(_about_its_goal, session, request)
    return replace(finished(ask(), session.detail), again=ask)


HANDLERS: dict[type, Callable[[Session, Any], Answer]] = dict.fromkeys(_EXPLAINERS, explain)


def explain_refusal(session: Session, episode: Episode) -> Answer:
    return finished(refusal_of(session, episode, opening="refusal.because"), session.detail)


def _about_its_goal(session: Session, request: r.Request) -> Explanation:
    """A question that names a goal is answered as if that had been the only one."""
    if isinstance(request, r.Why | r.WhyNot | r.WhyBelieve) and request.goals_back:
        if (episode := counted_back(episodes(session), request.goals_back)) is None:
            return explanation(_kind_of(request), message("plan.no_such_goal"))
        session = copy(session)
        session.episodes = [episode]
        request = request if isinstance(request, r.Why) else replace(request, past=True)
    return _EXPLAINERS[type(request)](session, request)


def _kind_of(request: r.Request) -> Kind:
    return (
        "why"
        if isinstance(request, r.Why)
        else "why_not"
        if isinstance(request, r.WhyNot)
        else "belief"
    )


def _is_bare(request: r.Request) -> bool:
    match request:
        case r.Why(None, None) | r.WhyNot(action=None, goal=None) | r.WhyBelieve(None):
            return True
    return False


def _follow_up(session: Session, request: r.Request, last: Answer | None) -> Explanation:
    latest = next(episodes(session), None)
    kind = _kind_of(request)
    about_goal = last is not None and last.kind == "goal" and latest is not None
    if isinstance(request, r.WhyBelieve) and last and last.kind in ("why", "goal"):
        found = _how_known(session, last)
    elif isinstance(request, r.Why) and request.instead_of and latest and latest.actions:
        found = why(session, replace(request, when="end"))
    elif last and latest and about_goal and last.status == "failed" and not latest.refusal:
        found = explanation(kind, *last.messages)
    elif latest and about_goal and (latest.refusal or kind == "why"):
        found = why_goal(session, latest)
    elif kind == "why_not" and not (last and last.kind in ("scene_question", "what_if", "why_not")):
        refusal = next((each for each in episodes(session) if each.refusal), None)
        found = (
            refusal_of(session, refusal)
            if refusal
            else explanation(kind, message("why_not.no_refusal"))
        )
    elif isinstance(last, Explanation):
        found = last.deeper() if last.deeper else explanation(kind, message("belief.no_deeper"))
    else:
        found = _how_known(session, last)
    return replace(found, kind=kind)


def _how_known(session: Session, last: Answer | None) -> Explanation:
    """The grounds of whatever the last answer cited."""
    if isinstance(last, Explanation) and last.grounds:
        return last.grounds()
    if last is None or not last.literals:
        key = (
            "belief.nothing_claimed"
            if last is None or last.kind != "scene_question"
            else "belief.looked"
        )
        return explanation("belief", message(key))
    moment, book = now(session), session.analyzer().book
    latest = session.latest_motion
    if last.literals[-1].name == "occurs":
        done = last.literals[-1]
        return explanation("belief", message("belief.did", action=done), literals=[done])
    step = book.step_of(last.literals[0])
    if latest and isinstance(step, int) and step < moment.step and last.kind != "goal":
        beliefs = session.analyzer(latest.axioms).beliefs(latest.at(step))
        return grounds_of_literals(session, beliefs, last.literals, "past")
    literals = [book.at_step(each, moment.step) for each in last.literals]
    return grounds_of_literals(session, session.beliefs(moment), literals, "present")
