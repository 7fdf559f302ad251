"""Taking turns: from a line of text to the events that answer it."""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace

from ...asp.planning.planner import Planner
from ...nlu.interpreter import Interpreter
from ...nlu.stop import is_stop
from ...world.answers import Answer, Message, message
from ...world.devices import Body
from ...world.errors import BadInput, as_failure
from ...world.goals import Rests
from ...world.limits import MAX_GOAL_LINE_CHARACTERS, MAX_UTTERANCE_CHARACTERS, user_path
from ...world.requests import Command, Control, Report
from ...world.suggest import hint
from ..body.open import open_body
from ..events import Event, Looked, Said
from ..knowledge import Knowledge
from ..memory import Memory
from ..settings import Settings
from . import routing
from .acting.executive import surprise_messages
from .acting.goals import Doing
from .session import Session
from .slash import parse_goal, parse_move
from .talking.examples import example_messages
from .talking.scene_questions import scene_messages
from .talking.unclear import repair_messages
from .transcript import Transcript
from .turns import finished_turn

_SLASH_WORDS = ("/scene", "/goal", "/move", "/save")


class Conversation:
    def __init__(self, settings: Settings, memory: Memory, planner: Planner, body: Body) -> None:
        self._memory, self._planner = memory, planner
        self._knowledge = Knowledge(settings, memory)
        self._interpreter = Interpreter()  # before the first look, which waits for the simulator
        self.session = Session(settings, memory, self._knowledge, body, planner)
        self._transcript = Transcript(settings, memory)

    def respond(self, text: str, spoken: bool, unsure: bool) -> Iterator[Event]:
        began = time.perf_counter()
        self.session.begin_turn(spoken)
        said: list[str] = []
        turn = self._take_turn(text.strip(), spoken, unsure)
        while True:
            try:
                event = next(turn)
            except StopIteration as end:
                answer: Answer = end.value
                break
            if isinstance(event, Said):
                said.append(event.text)
            yield event
        said.append(self.session.wording.say_all(answer.messages))
        yield Said(said[-1])
        finished = finished_turn(self.session, text, answer, " ".join(said), began)
        self._transcript.add(finished, spoken, unsure, self.session.stopped)
        yield finished

    def examples(self) -> list[str]:
        return [self.session.wording.say(each) for each in example_messages(self.session)]

    def beliefs(self) -> list[str]:
        places = self.session.scene.places.items()
        lines = (message(f"belief_line.{p.source}", resting=Rests(t, p.support)) for t, p in places)
        return [self.session.wording.say(line) for line in lines]

    def trace(self, text: str) -> str:
        return self._interpreter.trace(text, self.session.situation())

    def _take_turn(self, text: str, spoken: bool, unsure: bool) -> Doing:
        is_slash = text.startswith("/") and not spoken
        word, _, rest = " ".join(text.split(None, 1)).partition(" ")
        is_goal = is_slash and word.lower() == "/goal"
        limit = MAX_GOAL_LINE_CHARACTERS if is_goal else MAX_UTTERANCE_CHARACTERS
        if len(text) > limit:
            too_long = message("too_long", length=len(text), limit=limit)
            return Answer("other", "failed" if is_slash else "refused", (too_long,))
        try:
            if is_slash:
                return (yield from self._slash(word.lower(), rest))
            return (yield from self._converse(text, unsure))
        except Exception as error:  # a fault in one turn must not end the conversation
            cause = str(as_failure(error))
            said = message("slash.bad" if is_slash else "trouble", line=word, cause=cause)
            return Answer("goal" if is_goal else "other", "failed", (said,))

    def _converse(self, text: str, unsure: bool) -> Doing:
        session = self.session
        if is_stop(text):
            self._interpreter.read(text, session.situation())  # drops its pending question
            return (yield from routing.answer(session, Control("stop")))
        news = yield from self._catch_up()
        reading = self._interpreter.read(text, session.situation())
        if isinstance(reading.request, Report):
            news = ()  # the person is saying it already
        if asides := (*news, *repair_messages(reading)):
            yield Said(session.wording.say_all(asides))
        if unsure and routing.approves_a_plan(session, reading.request):
            return Answer("other", "clarify", (message("doubted_yes"),))
        if unsure and routing.has_consequences(session, reading.request):
            session.awaiting_yes = reading.request
            return Answer("other", "clarify", (message("unclear.unsure", heard=text.rstrip(".")),))
        session.detail = reading.detail or getattr(reading.request, "detail", "normal")
        return (yield from routing.answer(session, reading.request))

    def _catch_up(self) -> Generator[Event, None, tuple[Message, ...]]:
        """Look before answering. A simulated table changes only by the arm or by /move."""
        session = self.session
        session.notice_other_programs()
        if not (session.disturbed or session.body.asks_first):
            return ()
        surprises = session.look()
        yield Looked(session.scene)
        return surprise_messages(surprises)

    def _slash(self, word: str, rest: str) -> Doing:
        session = self.session
        if word not in _SLASH_WORDS:
            raise BadInput(f"there is no such command; {hint(word, _SLASH_WORDS)}")
        if word == "/goal":
            goal = parse_goal(rest, session.scene)
            if news := (yield from self._catch_up()):
                yield Said(session.wording.say_all(news))
            return (yield from routing.answer(session, Command((goal,))))
        if word == "/move":
            session.body.move_by_hand(*parse_move(rest, session.scene))
            session.disturbed = True
            return Answer("control", "ok", (message("slash.moved"),))
        if not (name := rest.strip("\"'")) or not name.isprintable():
            raise BadInput("name a scene or a file" if word == "/scene" else "name a file")
        if word == "/save":
            self._transcript.save(user_path(name))
            return Answer("control", "ok", (message("slash.saved", path=name),))
        self._change_scene(name)
        yield Looked(self.session.scene)
        return Answer("control", "ok", scene_messages(self.session.scene))

    def _change_scene(self, name: str) -> None:
        """The old scene stays until the new one is known to work."""
        settings, old = replace(self.session.settings, scene=name), self.session.body
        with ExitStack() as on_failure:
            body = open_body(settings, self._memory)
            on_failure.callback(body.close)
            self.session = Session(settings, self._memory, self._knowledge, body, self._planner)
            on_failure.pop_all()
        self._interpreter.reset()
        old.close()
