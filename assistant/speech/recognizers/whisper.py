"""Whisper on CTranslate2, with a short window, a prompt about the scene and gates against noise."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..audio import RATE, Audio
from ..downloads import unusable
from ..english import example_talk
from .base import BRIEF, Heard, Recognizer
from .whisper_doubts import Doubts, Reading
from .whisper_model import fetch_whisper

# The encoder's cost follows its window. Whisper was trained on 30 s, and below 10 s it loops.
SHORT_WINDOW, FULL_WINDOW = 10, 30
_KIND = "a Whisper model in CTranslate2's format"
_CLOSING_SILENCE = 3
_MOST_PROMPT_TOKENS = 160
_BEAMS = 4


@dataclass(frozen=True)
class _Input:
    """Encoded audio with its prompt."""

    encoded: Any
    prompt: list[int]
    most_tokens: int


class Whisper(Recognizer):
    def __init__(self, folder: Path | None = None) -> None:
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer

        chosen = folder or fetch_whisper()
        # Without this file faster-whisper would go to the network for another model's.
        if not (chosen / "tokenizer.json").is_file():
            raise unusable(chosen, _KIND, "it has no tokenizer.json")
        try:
            self.model = WhisperModel(str(chosen), device="cpu", compute_type="int8")
        # The tokenizer library raises bare exceptions.
        except Exception as error:
            raise unusable(chosen, _KIND, str(error)) from error
        multilingual = self.model.model.is_multilingual
        self._tokenizer = Tokenizer(self.model.hf_tokenizer, multilingual, "transcribe", "en")

    def decode(self, speech: Audio, names: tuple[str, ...]) -> Heard:
        window = int(np.clip(len(speech) / RATE + _CLOSING_SILENCE, SHORT_WINDOW, FULL_WINDOW))
        doubts = Doubts(names, lambda token: self._tokenizer.decode([token]))
        reading = self._read(given := self._encode(speech, names, window), doubts)
        if reading.only_stop:
            return Heard("Stop.")
        if reading.looped and window < FULL_WINDOW:
            reading = self._read(given := self._encode(speech, names, FULL_WINDOW), doubts)
        if reading.invented:
            return Heard()
        compared = len(speech) > BRIEF and doubts.may_be_bettered(reading)
        return Heard(*doubts.weigh(reading, self._other_readings(given) if compared else ()))

    def _encode(self, speech: Audio, names: tuple[str, ...], window: int) -> _Input:
        tokenizer = self._tokenizer
        talk = tokenizer.encode(" " + example_talk(names, brief=len(speech) <= BRIEF))
        opening = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        return _Input(
            self.model.encode(self._features(speech, window)),
            [tokenizer.sot_prev, *talk[-_MOST_PROMPT_TOKENS:], *opening],
            most_tokens=min(12 + 7 * len(speech) // RATE, 220),
        )

    def _generate(self, given: _Input, **options: Any) -> Any:
        # CTranslate2 generates at most half of `max_length`.
        length = given.most_tokens + max(given.most_tokens, len(given.prompt))
        [result] = self.model.model.generate(
            given.encoded, [given.prompt], max_length=length, return_scores=True, **options
        )
        return result

    def _read(self, given: _Input, doubts: Doubts) -> Reading:
        result = self._generate(
            given, beam_size=1, return_no_speech_prob=True, return_logits_vocab=True
        )
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).strip()
        return Reading(
            text,
            result.scores[0] * len(tokens) / (len(tokens) + 1),
            result.no_speech_prob,
            doubts.certainties(tokens, (np.asarray(each).ravel() for each in result.logits[0])),
            looped=len(tokens) >= given.most_tokens,
        )

    def _other_readings(self, given: _Input) -> list[tuple[str, float]]:
        """Several texts with their log probabilities, best first."""
        result = self._generate(given, beam_size=_BEAMS, num_hypotheses=_BEAMS, length_penalty=0)
        texts = (self._tokenizer.decode(tokens).strip() for tokens in result.sequences_ids)
        return list(zip(texts, result.scores, strict=True))

    def _features(self, speech: Audio, window: int) -> Audio:
        """The spectrogram of the padded audio, computed for the speech alone."""
        extractor = self.model.feature_extractor
        loud = speech * (0.5 / max(float(np.abs(speech).max()), 0.01))
        features = extractor(loud, padding=2 * extractor.n_fft)
        missing = window * self.model.frames_per_second - features.shape[1]
        return np.pad(features, ((0, 0), (0, missing)), mode="edge")
