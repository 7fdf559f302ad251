"""Speaks queued text a sentence at a time, on a thread of its own."""

import collections
import queue
import threading
from collections.abc import Callable

import numpy as np

from ....world.errors import WhybotError
from ...settings import Settings
from ..audio import Sound, silence
from ..english import as_sentence, sentences
from ..voices.base import SENTENCE_GAP_SECONDS, Synthesizer
from ..voices.open import open_synthesizer
from .devices import Devices

UNSPOKEN = "Replies are shown but not spoken."
_RECALL_SECONDS = 2.5


class Talker:
    """Sentences are numbered as they are queued. One is over when it is played or hushed."""

    def __init__(self, settings: Settings, fault: Callable[[str], None]) -> None:
        self._fault = fault
        self._lock = threading.Lock()
        self._devices: Devices | None = None
        self._ready = threading.Event()
        self._queue: queue.SimpleQueue[tuple[int, str] | None] = queue.SimpleQueue()
        self._count = 0
        # Seconds of the microphone's sound, since a busy listener falls behind the clock.
        self._heard_from = self._heard_until = 0.0
        self._pending: collections.deque[tuple[int, str]] = collections.deque()
        self._spoken: collections.deque[tuple[float, str]] = collections.deque(maxlen=8)
        self._mute = self._broken = False
        self._thread = threading.Thread(target=self._run, args=(settings,), daemon=True)
        self._thread.start()

    @property
    def talking(self) -> bool:
        return bool(self._pending) and self._devices is not None

    def recent_words(self) -> str:
        """What is playing, what has just played and, as reports lag, what plays next."""
        with self._lock:
            since = self._heard_from - _RECALL_SECONDS
            past = [sentence for ended, sentence in self._spoken if ended > since]
            return " ".join(past + [sentence for _, sentence in list(self._pending)[:2]])

    def use(self, devices: Devices | None) -> None:
        """Play there from now on, or nowhere. Text queued before the first call waits for it."""
        if self._ready.is_set() or devices is None:
            self.hush()
        self._devices, self._mute = devices, devices is None
        self._ready.set()

    def say(self, text: str) -> None:
        with self._lock:
            for sentence in [] if self._mute or self._broken else sentences(text):
                self._count += 1
                self._pending.append((self._count, sentence))
                self._queue.put((self._count, sentence))

    def hush(self) -> None:
        with self._lock:
            self._spoken.extend((self._heard_until, text) for _, text in list(self._pending)[:1])
            self._pending.clear()
            if self._devices is not None:
                self._devices.hush(self._count)

    def note_finished(self, number: int, seconds: float) -> None:
        """The sentences up to that number ended while the next seconds were being heard."""
        with self._lock:
            self._heard_from, self._heard_until = self._heard_until, self._heard_until + seconds
            while self._pending and self._pending[0][0] <= number:
                self._spoken.append((self._heard_until, self._pending.popleft()[1]))

    def close(self) -> None:
        self.use(None)
        self._queue.put(None)
        self._thread.join(timeout=2)

    def _run(self, settings: Settings) -> None:
        if settings.speaker == "none":
            return
        try:
            voice = open_synthesizer(settings)
        except WhybotError as error:
            self._broken = True
            self._give_up(error)
            return
        try:
            self._ready.wait()
            while item := self._queue.get():
                self._speak(voice, *item)
        finally:
            voice.close()

    def _speak(self, voice: Synthesizer, number: int, sentence: str) -> None:
        with self._lock:
            if not self._pending or number < self._pending[0][0]:
                return
        try:
            sound = voice.speak(sentence)
        except WhybotError as error:
            self._give_up(error)
            return
        spaced = np.concatenate([sound.samples, silence(SENTENCE_GAP_SECONDS, sound.rate)])
        with self._lock:
            wanted = self._pending and number >= self._pending[0][0]
            devices = self._devices if wanted else None
        if devices is not None:
            devices.play(number, Sound(spaced, sound.rate))

    def _give_up(self, error: WhybotError) -> None:
        self.hush()
        self._fault(f"{as_sentence(error)} {UNSPOKEN}")
