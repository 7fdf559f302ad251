"""The one thread that owns the Dialogue, and the one that films the table while it works."""

import importlib
import queue
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from textual.message import Message

from ...world.errors import WhybotError
from ..events import Acting, Looked, Said, Turn
from ..settings import Settings
from .messages import Crashed, Dropped, Filmed, Happened, Overview, Utterance

if TYPE_CHECKING:
    from ...world.frame import Picture
    from ..dialogue.manager import Dialogue

_FRAME_SECONDS = 0.2
_IDLE_FRAME_SECONDS = 1.0  # of a real camera, whose table changes without the robot
_CLOSING_SECONDS = 5.0


class DialogueThread:
    """Answers utterances in order. Every public method is safe on any thread."""

    def __init__(
        self, settings: Settings, post: Callable[[Message], object], say: Callable[[str], None]
    ) -> None:
        self._settings, self._post, self._say = settings, post, say
        self.names: Mapping[str, str] = {}
        self._dialogue: Dialogue | None = None
        # Each utterance waits with the number of stops made before it came.
        self._waiting: queue.SimpleQueue[tuple[Utterance, int] | None] = queue.SimpleQueue()
        self._stops = 0
        self._moving = threading.Event()
        self._closing = threading.Event()
        self._filming = threading.Lock()
        self._overview: Overview | None = None
        self._session: object = None  # what the last overview was made from
        self._axioms: object = None
        self._thread = threading.Thread(target=self._run, name="dialogue", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def submit(self, utterance: Utterance) -> None:
        self._waiting.put((utterance, self._stops))

    def stop(self) -> None:
        """Halt the turn in progress, and drop those that wait: nothing may move after a stop."""
        self._stops += 1
        if dialogue := self._dialogue:
            dialogue.stop()

    def close(self) -> None:
        """While it is still loading there is nothing to save, and its children end with us."""
        self._closing.set()
        self.stop()
        self._waiting.put(None)
        if self._dialogue:
            self._thread.join(None if self._settings.record else _CLOSING_SECONDS)

    def _run(self) -> None:
        try:
            from ..dialogue.manager import Dialogue

            with Dialogue(self._settings) as dialogue:
                self._dialogue = dialogue
                # Loaded here, so that the screen's thread never waits for it.
                importlib.import_module(".drawing.painting", __package__)
                self._post_overview(dialogue)
                threading.Thread(target=self._film, args=[dialogue], daemon=True).start()
                while waiting := self._waiting.get():
                    self._take_turn(dialogue, *waiting)
        except Exception as error:
            self._post(Crashed(error))
        finally:
            self._closing.set()
            self._moving.set()

    def _take_turn(self, dialogue: "Dialogue", utterance: Utterance, stops: int) -> None:
        if stops != self._stops:
            self._post(Dropped(utterance, "Dropped, because you stopped the robot first."))
            return
        try:
            self._answer(dialogue, utterance, stops)
        except Exception as error:  # one faulty turn should not cost the whole conversation
            dialogue.stop()
            self._moving.clear()
            self._post(Dropped(utterance, f"Unexpected {type(error).__name__}: {error}"))

    def _answer(self, dialogue: "Dialogue", utterance: Utterance, stops: int) -> None:
        for event in dialogue.respond(utterance.text, utterance.spoken, utterance.unsure):
            picture = None
            match event:
                case Said(text):
                    self._say(text)
                case Acting():
                    self._moving.set()
                case Looked():
                    picture = _picture(dialogue)
                case Turn():
                    self._moving.clear()
                    self._post_overview(dialogue)
            stopped = stops != self._stops
            if stopped and not isinstance(event, Turn):
                dialogue.stop()  # a stop that came just as the turn began was cleared by it
            self._post(Happened(utterance, event, picture, stopped))

    def _post_overview(self, dialogue: "Dialogue") -> None:
        from ...sim.scene_file import bundled_scenes

        session, last = dialogue.session, self._overview
        if last is None or session is not self._session:
            last, self._session, self._axioms = None, session, None
        # Only what has changed is put into words again; examples take planning, so only once.
        same_scene = last if last and last.scene is session.scene else None
        self.names = same_scene.names if same_scene else dialogue.names()
        beliefs = same_scene.beliefs if same_scene else dialogue.beliefs()
        rules = last.rules if last and self._axioms is session.axioms else dialogue.rules()
        examples = last.examples if last else dialogue.examples()
        with self._filming:
            self._axioms, self._overview = (
                session.axioms,
                Overview(
                    fresh=last is None,
                    settings=dialogue.settings,
                    scene=session.scene,
                    picture=_picture(dialogue),
                    names=self.names,
                    examples=examples,
                    beliefs=beliefs,
                    rules=rules,
                    scenes=last.scenes if last else list(bundled_scenes()),
                ),
            )
            self._post(self._overview)

    def _film(self, dialogue: "Dialogue") -> None:
        real = not (self._settings.is_simulated or self._settings.is_imagined)
        while True:
            self._moving.wait(_IDLE_FRAME_SECONDS if real else None)
            if self._closing.wait(_FRAME_SECONDS):
                return
            with self._filming:  # or a late frame could replace the turn's last picture
                if (real or self._moving.is_set()) and (picture := _picture(dialogue)):
                    self._post(Filmed(picture))


def _picture(dialogue: "Dialogue") -> "Picture | None":
    """A lost camera is for the next reply to report; meanwhile the beliefs are drawn."""
    try:
        return dialogue.picture()
    except WhybotError:
        return None
