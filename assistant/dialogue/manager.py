"""The one way in: keys, speech and scripts all call `Dialogue.respond`."""

import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ...asp.planning.planner import Planner
from ...nlu.interpreter import Interpreter
from ...nlu.stop import is_stop
from ...world.answers import Answer, Message, message
from ...world.devices import Body
from ...world.errors import BadInput, WhybotError
from ...world.goals import Rests
from ...world.limits import MAX_GOAL_LINE_CHARACTERS, MAX_UTTERANCE_CHARACTERS
from ...world.requests import Command, Control, Reading, Report
from ...world.suggest import hint
from ..body.open import open_body
from ..events import Event, Looked, Said, Turn
from ..knowledge import Knowledge, RuleLine, rule_lines
from ..memory import Memory
from ..settings import Settings
from . import routing
from .acting.executive import surprise_messages
from .acting.goals import Doing
from .session import Session
from .slash import parse_goal, parse_move
from .talking.examples import example_messages
from .talking.scene_questions import scene_messages
from .transcript import Transcript
from .turns import finished_turn

if TYPE_CHECKING:
    from ...world.frame import Picture

_SLASH_WORDS = ("/scene", "/goal", "/move", "/save")


class Dialogue:
    """A conversation with the robot. One thread calls it, but any may call `stop` and `picture`.

    `known` is an exported memory to start from.
    """

    def __init__(self, settings: Settings, known: str | None = None) -> None:
        with ExitStack() as resources:
            self._memory = resources.enter_context(Memory(settings.memory))
            if known:
                from ..memory_export import import_text

                import_text(self._memory, known, "the starting memory")
            self._planner = Planner()
            resources.callback(self._planner.close)
            self._planner.warm_up()
            self._knowledge = Knowledge(settings, self._memory)
            body = open_body(settings, self._memory)
            with ExitStack() as on_failure:
                on_failure.callback(body.close)
                self._interpreter = Interpreter()  # loads while the simulator does
                self._begin(settings, body)
                on_failure.pop_all()
            resources.callback(lambda: self.session.body.close())
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def settings(self) -> Settings:
        return self.session.settings

    def respond(self, text: str, spoken: bool = False, unsure: bool = False) -> Iterator[Event]:
        """The events of one turn; the last is a `Turn`. `unsure` is the recogniser's doubt."""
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

    def say(self, text: str, spoken: bool = False, unsure: bool = False) -> Turn:
        """Take a whole turn and give its result."""
        return next(e for e in self.respond(text, spoken, unsure) if isinstance(e, Turn))

    def stop(self) -> None:
        """Halt the arm and the planner at once."""
        self.session.stopped = True
        self.session.body.halt()
        self._planner.stop()

    def picture(self) -> "Picture | None":
        return self.session.body.picture()

    def names(self) -> dict[str, str]:
        """What each object is called, such as "red block"."""
        things = self.session.scene.things.values()
        return {thing.id: thing.nickname or thing.name for thing in things}

    def examples(self) -> list[str]:
        return [self.session.wording.say(each) for each in example_messages(self.session)]

    def beliefs(self) -> list[str]:
        places = self.session.scene.places.items()
        lines = (message(f"belief_line.{p.source}", resting=Rests(t, p.support)) for t, p in places)
        return [self.session.wording.say(line) for line in lines]

    def rules(self) -> list[RuleLine]:
        return rule_lines(self.session.axioms, self.session.wording.name)

    def trace(self, text: str) -> str:
        """How a sentence would be read now."""
        return self._interpreter.trace(text, self.session.situation())

    def _begin(self, settings: Settings, body: Body) -> None:
        self.session = Session(settings, self._memory, self._knowledge, body, self._planner)
        self._transcript = Transcript(settings, self._memory)
        self._interpreter.reset()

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
        except WhybotError as error:
            said = message("slash.bad" if is_slash else "trouble", line=word, cause=str(error))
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
        if asides := (*news, *_repairs(reading)):
            yield Said(session.wording.say_all(asides))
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
        if not (name := rest.strip("\"'")):
            raise BadInput("name a scene or a file" if word == "/scene" else "name a file")
        if word == "/save":
            self._transcript.save(Path(name).expanduser())
            return Answer("control", "ok", (message("slash.saved", path=name),))
        self._change_scene(name)
        yield Looked(self.session.scene)
        return Answer("control", "ok", scene_messages(self.session.scene))

    def _change_scene(self, name: str) -> None:
        """The old scene stays until the new one is known to work."""
        settings, old = replace(self.settings, scene=name), self.session.body
        with ExitStack() as on_failure:
            body = open_body(settings, self._memory)
            on_failure.callback(body.close)
            self.session = Session(settings, self._memory, self._knowledge, body, self._planner)
            on_failure.pop_all()
        self._interpreter.reset()
        old.close()


def _repairs(reading: Reading) -> tuple[Message, ...]:
    pairs = tuple(message("taken.pair", said=said, meant=meant) for said, meant in reading.taken_as)
    return (message("taken.all", pairs=pairs),) if pairs else ()
