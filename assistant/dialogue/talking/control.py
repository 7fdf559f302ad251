"""Words that steer the conversation: stop, carry on, undo, help and the like."""

from collections.abc import Callable

from ....world.answers import Answer, Message, message
from ....world.requests import Control
from ....world.scene import Scene
from ..acting.goals import Doing, command, run_errand
from ..acting.restoring import restoring
from ..session import Errand, Session
from .examples import example_messages


def control(session: Session, request: Control) -> Doing | Answer:
    if handler := _HANDLERS.get(request.word):
        return handler(session)
    return _reply(message(f"control.{request.word}"))


def _reply(*messages: Message) -> Answer:
    return Answer("control", "ok", messages)


def _stop(session: Session) -> Answer:
    session.offer = None
    return _reply(message("control.stopped_midway" if session.suspended else "control.stop"))


def _cancel(session: Session) -> Answer:
    session.offer = session.suspended = session.refused = None
    return _reply(message("control.cancel"))


def _no(session: Session) -> Answer:
    session.offer = None
    return _reply(message("control.no"))


def _resume(session: Session) -> Doing | Answer:
    if session.suspended is None:
        return _reply(message("control.nothing_suspended"))
    return run_errand(session, session.suspended)


def _go_ahead(session: Session) -> Doing | Answer:
    if session.offer:
        return command(session, session.offer)
    return _resume(session) if session.suspended else _reply(message("control.nothing_offered"))


def _undo(session: Session) -> Doing | Answer:
    if not session.before_each_move:
        return _reply(message("control.nothing_to_undo"))
    return _put_back(session, session.before_each_move[-1], undoes=True)


def _restore(session: Session) -> Doing:
    return _put_back(session, session.first_scene, undoes=False)


def _put_back(session: Session, scene: Scene, undoes: bool) -> Doing:
    goal = restoring(session.scene, scene)
    return run_errand(session, Errand((goal,), restores=True, undoes=undoes))


def _repeat(session: Session) -> Answer:
    if not session.last_reply:
        return _reply(message("control.nothing_to_repeat"))
    return _reply(message("verbatim", text=session.last_reply))


def _hello(session: Session) -> Answer:
    suggestions = [message("control.suggest", example=e) for e in example_messages(session)[:1]]
    return Answer("other", "ok", (message("control.hello"), *suggestions))


def _help(session: Session) -> Answer:
    examples = tuple(message("quoted", words=each) for each in example_messages(session))
    return _reply(message("control.help", examples=examples))


_HANDLERS: dict[str, Callable[[Session], Doing | Answer]] = {
    "stop": _stop,
    "cancel": _cancel,
    "no": _no,
    "resume": _resume,
    "go_ahead": _go_ahead,
    "undo": _undo,
    "restore": _restore,
    "repeat": _repeat,
    "hello": _hello,
    "help": _help,
}
