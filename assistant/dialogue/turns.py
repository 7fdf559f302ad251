"""The record of a finished turn."""

import time
from collections.abc import Iterator

from ...templates.builder import Wording
from ...world.answers import Answer, ProofLine, message
from ...world.logic import Term
from ..events import Proof, Turn
from .session import Session


def finished_turn(session: Session, heard: str, answer: Answer, reply: str, began: float) -> Turn:
    scene = session.scene
    mentioned = (*(c for literal in answer.literals for c in _arguments(literal)), *answer.about)
    highlight = tuple(dict.fromkeys(thing for thing in mentioned if thing in scene.things))
    # A saved script leaves out the /save line, so that must change nothing.
    if answer.status != "not_understood" and not heard.lstrip().lower().startswith("/save"):
        session.last_reply = reply
        session.focus = highlight or session.focus
    truth = scene.supports if session.settings.is_imagined else session.body.true_supports()
    return Turn(
        heard=heard,
        kind=answer.kind,
        status=answer.status,
        reply=reply,
        actions=tuple((action.verb, *action.arguments) for action in session.carried_out),
        literals=tuple(dict.fromkeys(map(str, answer.literals))),
        highlight=highlight,
        believed=scene.supports,
        world=truth,
        positions={
            thing: (round(x, 4), round(y, 4), round(z, 4))
            for thing, place in scene.places.items()
            for x, y, z in (place.position,)
        },
        proof=tuple(_worded(line, session.wording) for line in answer.proof),
        farewell=answer.messages == (message("control.goodbye"),),
        ms=round((time.perf_counter() - began) * 1000, 2),
    )


def _arguments(literal: Term) -> Iterator[str]:
    """The constants that can be objects: a colour or a relation may be spelt like an id."""
    if literal.name.startswith("has_"):
        literal = Term(literal.name, literal.args[:1])
    for argument in literal.args[literal.name == "relation" :]:
        if isinstance(argument, Term):
            yield from _arguments(argument)
        elif isinstance(argument, str):
            yield argument


def _worded(line: ProofLine, wording: Wording) -> Proof:
    return Proof(wording.say(line.says), tuple(_worded(each, wording) for each in line.because))
