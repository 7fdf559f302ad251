"""A person says how things are. The robot looks, and takes their word where it cannot see."""

from ....world.answers import Answer, Message, message
from ....world.errors import BadInput
from ....world.goals import Rests
from ....world.logic import Term, holds
from ....world.requests import Claim, Report
from ....world.scene import TABLE, Source
from ...body.imagined import ImaginedBody
from ..session import Session


def report(session: Session, request: Report) -> Answer:
    claim = request.claim
    stated = holds(claim.fluent, session.step, claim.true)
    if session.beliefs(session.scene).truth(claim.fluent) is claim.true:
        return _answer(message("report.agreed", claim=stated), stated)
    if resting := _resting(claim):
        return _told_of_support(session, *resting, stated)
    match claim.fluent:
        case Term("relation", (str(name), str(thing), str(reference))):
            if scene := session.corrections.take(session.scene, name, thing, reference, claim.true):
                session.scene = scene
                return _answer(message("report.corrected", claim=stated), stated)
    return _answer(message("report.cannot_take", claim=stated))


def _resting(claim: Claim) -> tuple[str, str] | None:
    match claim:
        case Claim(Term("relation", ("on", str(thing), str(support))), True):
            return thing, support
        case Claim(Term("relation", ("under", str(support), str(thing))), True):
            return thing, support
    return None


def _told_of_support(session: Session, thing: str, support: str, stated: Term) -> Answer:
    body, scene = session.body, session.scene
    if isinstance(body, ImaginedBody):
        try:
            body.move_by_hand(thing, support, Source.TOLD)
        except BadInput:
            known = (*scene.resting_on(support)[: support != TABLE], thing)[0]
            return _answer(
                message("report.impossible", resting=Rests(known, scene.supports[known]))
            )
        session.look()
        return _answer(message("report.taken", claim=stated), stated)
    return _answer(message("report.seen_otherwise", resting=Rests(thing, scene.supports[thing])))


def _answer(said: Message, *literals: Term) -> Answer:
    return Answer("teach", "ok", (said,), literals)
