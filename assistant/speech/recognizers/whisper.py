"""Whisper on CTranslate2, with a short window, a prompt about the scene and gates against noise."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..audio import RATE, Audio
from ..downloads import unusable
from ..english import example_talk, name_words, unexpected_words, words
from .base import Heard, Recognizer
from .whisper_model import fetch_whisper

# The encoder's cost follows its window. Whisper was trained on 30 s, and below 10 s it loops.
SHORT_WINDOW, FULL_WINDOW = 10, 30
_KIND = "a Whisper model in CTranslate2's format"
_CLOSING_SILENCE = 3
_MOST_PROMPT_TOKENS = 160
_BRIEF = round(1.5 * RATE)
# Probabilities below which the robot asks first. A wrong name moves the wrong object, while most
# other wrong words only make nonsense.
_SURE_NAME, _SURE_WORD = 0.7, 0.4
# An unexpected word less sure than this is compared with other readings, at a cost in log odds.
_SURE_SURPRISE, _SURPRISE_COST, _BEAMS = 0.9, 2.0, 4


@dataclass(frozen=True)
class _Input:
    """Encoded audio with its prompt."""

    encoded: Any
    prompt: list[int]
    most_tokens: int


@dataclass(frozen=True)
class _Reading:
    text: str
    log_probability: float  # per token
    no_speech: float
    certainties: list[tuple[str, float]]  # for each word
    looped: bool

    @property
    def only_stop(self) -> bool:
        """A clipped "stop" scores as noise, and a frantic one as a loop. Neither may be missed."""
        return set(words(self.text)) == {"stop"} and self.log_probability > -0.6

    @property
    def invented(self) -> bool:
        """Whisper writes something for any sound."""
        if self.looped or not self.certainties or self.log_probability < -1:
            return True
        # A clear sentence that resembles the prompt scores somewhat like noise.
        return self.no_speech > (0.5 if self.log_probability > -0.25 else 0.2)

    def is_doubtful(self, named: set[str]) -> bool:
        before = ""
        for word, certainty in self.certainties:
            # In "red block" it is "red" that picks the object; "lock" is no real rival to "block".
            picks_object = word in named and before not in named
            if word not in ("a", "the") and certainty < (
                _SURE_NAME if picks_object else _SURE_WORD
            ):
                return True
            before = word
        return self.no_speech > 0.3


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
        reading = self._read(given := self._encode(speech, names, window))
        if reading.only_stop:
            return Heard("Stop.")
        if reading.looped and window < FULL_WINDOW:
            reading = self._read(given := self._encode(speech, names, FULL_WINDOW))
        if reading.invented:
            return Heard()
        surprises = unexpected_words(reading.text, names)
        doubted = any(p < _SURE_SURPRISE for word, p in reading.certainties if word in surprises)
        if doubted and len(surprises) <= 2 and len(speech) > _BRIEF:
            likelier = self._likeliest(given, reading.text, names)
            if words(likelier) != words(reading.text):
                return Heard(likelier, unsure=True)
        return Heard(reading.text, reading.is_doubtful(name_words(names)))

    def _encode(self, speech: Audio, names: tuple[str, ...], window: int) -> _Input:
        tokenizer = self._tokenizer
        talk = tokenizer.encode(" " + example_talk(names, brief=len(speech) <= _BRIEF))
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

    def _read(self, given: _Input) -> _Reading:
        result = self._generate(
            given, beam_size=1, return_no_speech_prob=True, return_logits_vocab=True
        )
        tokens = result.sequences_ids[0]
        text = self._tokenizer.decode(tokens).strip()
        return _Reading(
            text,
            result.scores[0] * len(tokens) / (len(tokens) + 1),
            result.no_speech_prob,
            self._certainties(tokens, result.logits[0]),
            looped=len(tokens) >= given.most_tokens,
        )

    def _likeliest(self, given: _Input, text: str, names: tuple[str, ...]) -> str:
        """The best of several readings on this table. None may get there by dropping words."""
        result = self._generate(given, beam_size=_BEAMS, num_hypotheses=_BEAMS, length_penalty=0)
        readings = (self._tokenizer.decode(tokens).strip() for tokens in result.sequences_ids)
        scores = {
            reading: score - _SURPRISE_COST * len(unexpected_words(reading, names))
            for reading, score in zip(readings, result.scores, strict=True)
            if len(words(reading)) >= len(words(text))
        }
        return max(scores, key=scores.__getitem__, default=text)

    def _features(self, speech: Audio, window: int) -> Audio:
        """The spectrogram of the padded audio, computed for the speech alone."""
        extractor = self.model.feature_extractor
        loud = speech * (0.5 / max(float(np.abs(speech).max()), 0.01))
        features = extractor(loud, padding=2 * extractor.n_fft)
        missing = window * self.model.frames_per_second - features.shape[1]
        return np.pad(features, ((0, 0), (0, missing)), mode="edge")

    def _certainties(self, tokens: list[int], logits: list[Any]) -> list[tuple[str, float]]:
        """Each word, with the probability of its least certain token."""
        pieces: list[tuple[str, float]] = []
        for token, scores in zip(tokens, logits, strict=False):
            piece = self._tokenizer.decode([token])
            certainty = self._certainty(token, np.asarray(scores).ravel())
            if pieces and not piece.startswith(" "):
                start, so_far = pieces.pop()
                piece, certainty = start + piece, min(so_far, certainty)
            pieces.append((piece, certainty))
        return [(word, certainty) for piece, certainty in pieces for word in words(piece)]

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
