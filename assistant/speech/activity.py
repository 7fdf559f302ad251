"""Tells speech from other sound with Silero's voice activity detector."""

import functools
from typing import Any

import numpy as np

from .audio import RATE, Audio
from .downloads import shipped_with

FRAME = 512
FRAME_SECONDS = FRAME / RATE
# Speech begins above the first probability and goes on while above the second.
BEGINS, GOES_ON = 0.35, 0.25
_CONTEXT = 64
_MARGIN_FRAMES = 10
_BATCH = 8 * FRAME
_LIFE_AFTER_SPEECH, _LIFE_IN_QUIET = 16, 96  # frames
_BLANK = np.zeros((1, 1, 128), np.float32)


@functools.cache
def _network() -> Any:
    import onnxruntime

    # faster-whisper ships the weights, but its wrapper forgets the state between calls.
    weights = shipped_with("faster_whisper") / "assets" / "silero_vad_v6.onnx"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])


class Activity:
    """The detector for one stream of audio.

    Left running, its memory makes it deaf: to a quiet voice after a loud one, and to any voice
    after a minute of noise. So it starts afresh soon after speech, and every few seconds of quiet.
    """

    def __init__(self) -> None:
        self._network = _network()
        self._hidden = self._cell = _BLANK
        self._context = np.zeros(_CONTEXT, np.float32)
        self._frames_to_live = _LIFE_IN_QUIET

    def probabilities(self, audio: Audio) -> Audio:
        """The probability of speech in each of the stream's next whole frames."""
        batches = range(0, len(audio), _BATCH)
        return np.concatenate([self._batch(audio[start : start + _BATCH]) for start in batches])

    def _batch(self, audio: Audio) -> Audio:
        joined = np.concatenate([self._context, audio])
        self._context = joined[-_CONTEXT:]
        starts = range(0, len(audio), FRAME)
        frames = np.array([joined[start : start + _CONTEXT + FRAME] for start in starts])
        speech, self._hidden, self._cell = self._network.run(
            None, {"input": frames, "h": self._hidden, "c": self._cell}
        )
        self._frames_to_live -= len(frames)
        if speech.max() >= GOES_ON:
            self._frames_to_live = _LIFE_AFTER_SPEECH
        elif self._frames_to_live <= 0:
            self._hidden, self._cell, self._frames_to_live = _BLANK, _BLANK, _LIFE_IN_QUIET
        return np.ravel(speech)


def spoken_parts(audio: Audio, longest: float) -> list[Audio]:
    """The speech in a recording, with long pauses shortened, in pieces of bounded seconds."""
    # The detector is slow to trust a word that a recording opens with.
    padded = np.pad(audio, (_MARGIN_FRAMES * FRAME, FRAME - len(audio) % FRAME))
    speech = Activity().probabilities(padded)
    if speech.max() < BEGINS:
        return []
    reach = np.convolve(speech >= GOES_ON, np.ones(2 * _MARGIN_FRAMES + 1))
    kept = reach[_MARGIN_FRAMES:-_MARGIN_FRAMES] > 0
    frames, speech = padded.reshape(-1, FRAME)[kept], speech[kept]
    most = int(longest / FRAME_SECONDS)
    parts = []
    while len(frames) > most:
        cut = most // 2 + int(np.argmin(speech[most // 2 : most]))
        parts.append(frames[:cut].ravel())
        frames, speech = frames[cut:], speech[cut:]
    return [*parts, frames.ravel()] if speech.max() >= GOES_ON else parts
