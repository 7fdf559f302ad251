"""The operating system's voice, through pyttsx3."""

import queue
import tempfile
from pathlib import Path

from ....world.child import Child
from ....world.errors import DeviceError, WhybotError
from ..audio import Sound
from ..recordings import read_sound
from .base import Synthesizer

_WORDS_PER_MINUTE = 175
_PATIENCE_SECONDS = 30


class SystemVoice(Synthesizer):
    """pyttsx3 prints, can hang and on macOS needs a main thread, so it has its own process."""

    def __init__(self) -> None:
        self._child = self._start()

    def _start(self) -> Child:
        return Child("the system voice", f"{__name__}:Engine")

    def _render(self, sentence: str) -> Sound:
        if not self._child.alive:
            self._child.close()
            self._child = self._start()
        with tempfile.TemporaryDirectory(prefix="whybot-") as folder:
            path = Path(folder, "sentence.wav")
            try:
                self._child.call("save", sentence, str(path), timeout=_PATIENCE_SECONDS)
                return read_sound(path)
            except WhybotError as error:
                raise DeviceError(
                    f"The system voice does not work ({error}). On Linux, install espeak-ng."
                ) from error

    def close(self) -> None:
        self._child.close()


class Engine:
    """The child's side."""

    def __init__(self) -> None:
        import pyttsx3

        self._engine = pyttsx3.init()
        self._engine.setProperty("rate", _WORDS_PER_MINUTE)
        self._finished: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._engine.connect(
            "finished-utterance", lambda completed, **_: self._finished.put(completed)
        )

    def save(self, sentence: str, path: str) -> None:
        self._engine.save_to_file(sentence, path)
        self._engine.runAndWait()
        self._finished.get()  # on eSpeak `runAndWait` can return early
        if self._engine.driver_name == "espeak":
            from pyttsx3.drivers import _espeak

            # While eSpeak is still winding down, pyttsx3 would cancel the next sentence.
            _espeak.Synchronize()
