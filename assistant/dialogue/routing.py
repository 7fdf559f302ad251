"""Which handler answers a request, and what the next turn may refer back to."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ...world import requests as r
from ...world.answers import Answer, message
from .acting import goals
from .acting.goals import Doing
from .explaining.handlers import HANDLERS as EXPLAINING
from .session import Errand, Exchange, Session
from .talking import control, reports, scene_questions, teaching, unclear

_HANDLERS: dict[type, Callable[[Session, Any], Answer | Doing]] = {
    **EXPLAINING,
    r.Command: goals.command,
    r.Permit: goals.permit,
    r.Control: control.control,
    r.DescribeScene: scene_questions.describe_scene,
    r.Where: scene_questions.where,
    r.WhatIs: scene_questions.what_is,
    r.Which: scene_questions.which,
    r.AttributeOf: scene_questions.attribute_of,
    r.DidYou: scene_questions.did_you,
    r.TeachName: teaching.teach_name,
    r.TeachWord: teaching.teach_word,
    r.TeachProperty: teaching.teach_property,
    r.TeachRule: teaching.teach_rule,
    r.Forget: teaching.forget,
    r.ListRules: teaching.list_rules,
    r.Report: reports.report,
    r.AskWhich: unclear.ask_which,
    r.AskWhere: unclear.ask_where,
    r.DidYouMean: unclear.did_you_mean,
    r.Declined: unclear.declined,
    r.NotUnderstood: unclear.not_understood,
}
_DETAILS: tuple[r.Detail, ...] = ("brief", "normal", "full")
_DETAIL_STEPS = {"shorter": -1, "longer": 1, "proof": 2}
_AGREEING = ("yes", "okay", "go_ahead")


def has_consequences(session: Session, request: r.Request) -> bool:
    """Whether it could move the arm or change the memory."""
    if isinstance(request, r.Control):
        return r.moves_arm(request) and session.awaiting_yes is None
    return r.has_effects(request)


def approves_a_plan(session: Session, request: r.Request) -> bool:
    agrees = isinstance(request, r.Control) and request.word in (*_AGREEING, "resume")
    return agrees and isinstance(session.awaiting_yes, Errand)


def answer(session: Session, request: r.Request) -> Doing:
    word = request.word if isinstance(request, r.Control) else None
    awaited = session.awaiting_yes
    if word != "repeat" and not isinstance(request, r.NotUnderstood):
        session.awaiting_yes = None
    if word in _AGREEING and isinstance(awaited, Errand):
        request, result = r.Command(awaited.goals), (yield from goals.run_errand(session, awaited))
    elif word in _AGREEING and awaited and not isinstance(awaited, Errand):
        return (yield from answer(session, awaited))
    elif word in _DETAIL_STEPS:
        return (yield from _reword(session, _DETAIL_STEPS[word]))
    else:
        handled = _HANDLERS[type(request)](session, request)
        result = handled if isinstance(handled, Answer) else (yield from handled)
    _remember(session, request, result)
    return result


def _reword(session: Session, steps: int) -> Doing:
    """Answer the last question again at another level of detail. Nothing is done twice."""
    last = session.last
    if last is None:
        return Answer("control", "ok", (message("control.nothing_to_repeat"),))
    session.detail = _DETAILS[min(max(_DETAILS.index(last.detail) + steps, 0), len(_DETAILS) - 1)]
    request = last.request
    if last.answer.kind == "goal":
        request = r.WhyNot(past=False) if last.answer.status == "refused" else r.DescribePlan()
    elif has_consequences(session, request) or isinstance(request, r.Control):
        return Answer("control", "ok", (message("control.no_other_detail"),))
    else:
        session.rewording = True
    if isinstance(request, r.DescribePlan):
        request = replace(request, detail=session.detail)
    return (yield from answer(session, request))


def _remember(session: Session, request: r.Request, result: Answer) -> None:
    if result.status in ("not_understood", "clarify"):
        return
    if isinstance(request, r.Control | r.Declined) and result.kind != "goal":
        return
    session.last = Exchange(request, result, session.detail)
    if isinstance(request, r.Preview):
        session.offer = r.Command((request.goal,))
    elif isinstance(request, r.WhatIf):
        sole_action = request.then is None and request.doing
        session.offer = r.Command((sole_action,)) if sole_action else None
