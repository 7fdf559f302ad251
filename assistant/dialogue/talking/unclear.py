"""Replies to sentences that cannot be acted on as they stand."""

from ....templates.naming import Naming
from ....world.answers import Answer, Kind, Message, Ref, Status, message
from ....world.requests import AskWhere, AskWhich, Declined, DidYouMean, NotUnderstood, Reading
from ..session import Session

_MOST_CANDIDATES_NAMED = 6
_DECLINED: dict[str, tuple[Kind, Status]] = {
    "negated": ("control", "ok"),
    "reported": ("other", "ok"),
    "own_voice": ("other", "not_understood"),
    "deferred": ("goal", "refused"),
    "no_such_object": ("other", "refused"),
    "immovable": ("goal", "refused"),
    "no_referent": ("other", "clarify"),
    "unclear_same": ("other", "clarify"),
    "ambiguous": ("other", "clarify"),
    "reserved_word": ("teach", "refused"),
    "no_earlier_place": ("goal", "refused"),
    "too_few": ("goal", "refused"),
    "no_inside": ("goal", "refused"),
    "no_such_rule": ("teach", "refused"),
    "out_of_scope": ("other", "refused"),
}


def repair_messages(reading: Reading) -> tuple[Message, ...]:
    """Says how words were taken, if any was taken for another."""
    pairs = tuple(
        message("taken.pair" if said else "taken.whole", said=said, meant=meant)
        for said, meant in reading.taken_as
    )
    return (message("taken.all", pairs=pairs),) if pairs else ()


def ask_which(session: Session, request: AskWhich) -> Answer:
    # In a crowd of look-alikes, "the leftmost" of the candidates says more than coordinates do.
    everywhere, here = session.wording.name, Naming(session.scene, request.candidates)
    named = tuple(
        (here if any(map(str.isdigit, everywhere(thing))) else everywhere)(thing)
        for thing in request.candidates[:_MOST_CANDIDATES_NAMED]
    )
    key = "unclear.which" if len(named) == len(request.candidates) else "unclear.which_of_many"
    asking = message(key, things=named, count=len(request.candidates))
    return Answer("goal", "clarify", (asking,), about=request.candidates)


def ask_where(session: Session, request: AskWhere) -> Answer:
    asking = message("unclear.where", thing=Ref(request.thing))
    return Answer("goal", "clarify", (asking,), about=(request.thing,))


def did_you_mean(session: Session, request: DidYouMean) -> Answer:
    asking = message("unclear.did_you_mean", sentence=request.sentence.rstrip(".?!"))
    absent = [message("declined.no_such_object.one", words=request.missing)] * bool(request.missing)
    return Answer("goal", "clarify", (*absent, asking))


def declined(session: Session, request: Declined) -> Answer:
    kind, status = _DECLINED.get(request.cause, ("other", "not_understood"))
    said = message(f"declined.{request.cause}", words=request.words, count=int(bool(request.words)))
    return Answer(kind, status, (said,))


def not_understood(session: Session, request: NotUnderstood) -> Answer:
    said = message(f"unclear.{request.cause}", word=request.word, count=int(bool(request.word)))
    return Answer("other", "not_understood", (said,))
