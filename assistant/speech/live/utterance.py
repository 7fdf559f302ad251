"""The audio of one utterance as it grows, and what is known about it."""

from collections.abc import Sequence

import numpy as np

from ....world.limits import MAX_AUDIO_SECONDS
from ..activity import FRAME, FRAME_SECONDS
from ..audio import RATE, Audio
from ..recognizers.base import Heard, Stream

# Room for the lead-in and the closing pause, which do not count towards the limit.
_CAPACITY = (MAX_AUDIO_SECONDS + 2) * RATE


class Utterance:
    def __init__(self, lead_in: Sequence[Audio], stream: Stream) -> None:
        self.stream = stream
        self.guess: Heard | None = None  # made in the present pause
        self.pause = 0.0  # all times are in seconds
        self.alone = 0.0  # speech while the robot was silent
        self.overlap = 0.0  # speech while the robot may have been audible
        self.unchecked = 0.0  # speech not yet searched for a stop
        self.wordless = False  # so far it is only noise, so guessing again would be a waste
        self.stopped = False
        self.too_long = False
        self._samples = np.empty(_CAPACITY, np.float32)
        self._length = 0
        for frame in lead_in:
            self._keep(frame)

    @property
    def audio(self) -> Audio:
        return self._samples[: self._length]

    def add(self, frame: Audio, speech: bool, robot_audible: bool) -> None:
        self._keep(frame)
        if not speech:
            self.pause += FRAME_SECONDS
            return
        self.pause, self.guess = 0.0, None
        self.unchecked += FRAME_SECONDS
        if robot_audible:
            self.overlap += FRAME_SECONDS
        else:
            self.alone += FRAME_SECONDS

    def _keep(self, frame: Audio) -> None:
        if self._length + FRAME > _CAPACITY:
            # It will be refused, but its latest seconds must still be searched for a stop.
            self.too_long, self._length = True, 2 * RATE
            self._samples[: self._length] = self._samples[-self._length - FRAME : -FRAME]
        self._samples[self._length : self._length + FRAME] = frame
        self._length += FRAME
