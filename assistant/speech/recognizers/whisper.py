"""Whisper on CTranslate2, with a short window, a prompt about the scene and gates against noise."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ....world.errors import BadFile, DeviceError
from ..audio import RATE, Audio
from ..english import example_talk, words
from .base import Heard, Recognizer
from .whisper_model import fetch_whisper

# The encoder's cost follows its window. Whisper was trained on 30 s, and below 10 s it loops.
SHORT_WINDOW, FULL_WINDOW = 10, 30
_CLOSING_SILENCE = 3
_MOST_PROMPT_TOKENS = 160
_LEAST_LOG_PROBABILITY = -1.0
_MOST_NO_SPEECH = 0.2
_SURE_WORD = 0.5


@dataclass(frozen=True)
class Attempt:
    text: str
    log_probability: float  # per token
    no_speech: float
    weakest_word: float  # the probability of the least certain one
    looped: bool


class Whisper(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer

        chosen = folder or fetch_whisper()
        # Without this file faster-whisper would go to the network for another model's.
        if not (chosen / "tokenizer.json").is_file():
            raise _unusable(chosen, folder is None, "it has no tokenizer.json")
        try:
            self.model = WhisperModel(str(chosen), device="cpu", compute_type="int8")
        # The tokenizer library raises bare exceptions.
        except Exception as error:
            raise _unusable(chosen, folder is None, str(error)) from error
        multilingual = self.model.model.is_multilingual
        self._tokenizer = Tokenizer(self.model.hf_tokenizer, multilingual, "transcribe", "en")

    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        window = int(np.clip(len(speech) / RATE + _CLOSING_SILENCE, SHORT_WINDOW, FULL_WINDOW))
        attempt = self.attempt(speech, names, window)
        if attempt.looped and window < FULL_WINDOW:
            attempt = self.attempt(speech, names, FULL_WINDOW)
        if (
            attempt.looped
            or not words(attempt.text)
            or attempt.log_probability < _LEAST_LOG_PROBABILITY
            or attempt.no_speech > _MOST_NO_SPEECH
        ):
            return Heard()
        return Heard(attempt.text, attempt.weakest_word < _SURE_WORD)

    def attempt(self, speech: Audio, names: tuple[str, ...], window: int) -> Attempt:
        """Decode greedily with the audio padded to `window` seconds."""
        tokenizer = self._tokenizer
        talk = tokenizer.encode(" " + example_talk(names))[-_MOST_PROMPT_TOKENS:]
        prompt = [tokenizer.sot_prev, *talk, *tokenizer.sot_sequence, tokenizer.no_timestamps]
        most_tokens = min(12 + 7 * len(speech) // RATE, 220)
        [result] = self.model.model.generate(
            self.model.encode(self._features(speech, window)),
            [prompt],
            beam_size=1,
            # CTranslate2 generates at most half of `max_length`.
            max_length=min(max(2 * most_tokens, len(prompt) + most_tokens), 448),
            return_scores=True,
            return_no_speech_prob=True,
            return_logits_vocab=True,
        )
        tokens = result.sequences_ids[0]
        text = tokenizer.decode(tokens).strip()
        certainties = [
            self._certainty(token, np.asarray(logits).ravel())
            for token, logits in zip(tokens, result.logits[0], strict=False)
        ]
        return Attempt(
            text,
            result.scores[0] * len(tokens) / (len(tokens) + 1),
            result.no_speech_prob,
            min(certainties, default=0.0),
            len(tokens) >= most_tokens or _repeats_itself(text),
        )

    def _features(self, speech: Audio, window: int) -> Audio:
        """The spectrogram of the padded audio, computed for the speech alone."""
        extractor = self.model.feature_extractor
        loud = speech * (0.5 / max(float(np.abs(speech).max()), 0.01))
        features = extractor(loud, padding=2 * extractor.n_fft)
        missing = window * self.model.frames_per_second - features.shape[1]
        return np.pad(features, ((0, 0), (0, missing)), mode="edge")

    def _certainty(self, token: int, logits: Audio) -> float:
        """A token's probability among words: capitals and punctuation are not doubts."""
        spelling = words(self._tokenizer.decode([token]))
        if not spelling:
            return 1.0
        rivals = np.flatnonzero(logits > logits.max() - 6)
        rivals = rivals[np.argsort(logits[rivals])[-30:]]
        same = others = 0.0
        for rival, weight in zip(rivals, np.exp(logits[rivals] - logits.max()), strict=True):
            rival_spelling = words(self._tokenizer.decode([int(rival)]))
            same += weight * (rival_spelling == spelling)
            others += weight * bool(rival_spelling and rival_spelling != spelling)
        return float(same / (same + others or 1))


def _repeats_itself(text: str) -> bool:
    return len(text) > 2.4 * len(zlib.compress(text.encode()))


def _unusable(folder: Path, ours: bool, cause: str) -> Exception:
    if ours:
        return DeviceError(
            f"The Whisper model is damaged ({cause}). Delete {folder} and try again."
        )
    return BadFile(folder, f"is not a Whisper model in CTranslate2's format ({cause})")
