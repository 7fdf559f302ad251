"""How far to trust what Whisper wrote, given what is likely to be said at this table."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ..audio import Audio
from ..english import expected_words, name_words, words

# The odds on a word that is neither in a name nor common in talk to a robot arm.
_SURPRISE_ODDS = 0.12
# Probabilities below which the robot asks first. A wrong name moves the wrong object, while most
# other wrong words only make nonsense.
_SURE_NAME, _SURE_WORD = 0.75, 0.45
# The same for a name that was not Whisper's first: "cake" must not quietly become "pig".
_SURE_NEW_NAME = 0.92
_SURE_SURPRISE = 0.9  # an unexpected word less sure than this is compared with other readings
_MOST_SURPRISES = 2  # with more, the talk is about something else
# Taking one of these for another changes nothing.
_SLIGHT = {"a", "the", "now", "please", "could", "would", "will", "can"}
# After these, Whisper confidently writes "on" for "of", which makes another order.
_SIDES = {"left", "right", "front"}
_RIVALS, _RIVAL_REACH = 30, 8  # how many tokens, and how far below the best in log odds


@dataclass(frozen=True)
class Reading:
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


class Doubts:
    """For one table. `spell` gives a token's text."""

    def __init__(self, names: Sequence[str], spell: Callable[[int], str]) -> None:
        self._spell = spell
        self._named, self._expected = name_words(names), expected_words(names)
        self._slight = _SLIGHT - self._named
        self._beginnings = {w[:end] for w in self._expected for end in range(1, len(w) + 1)}

    def certainties(self, tokens: list[int], logits: Iterable[Audio]) -> list[tuple[str, float]]:
        """Each word, with the probability of its least certain token."""
        pieces: list[tuple[str, float]] = []
        for token, scores in zip(tokens, logits, strict=False):
            piece = self._spell(token)
            start, so_far = pieces.pop() if pieces and not piece.startswith(" ") else ("", 1.0)
            pieces.append((start + piece, min(so_far, self._certainty(start, piece, scores))))
        return [(word, certainty) for piece, certainty in pieces for word in words(piece)]

    def may_be_bettered(self, reading: Reading) -> bool:
        surprises = [p for word, p in reading.certainties if word not in self._expected]
        return 0 < len(surprises) <= _MOST_SURPRISES and min(surprises) < _SURE_SURPRISE

    def weigh(self, first: Reading, others: Iterable[tuple[str, float]]) -> tuple[str, bool]:
        """The likeliest text and whether it is doubtful. `others` have their log probabilities."""
        written = words(first.text)
        text, share = self._likeliest(others, len(written)) or (first.text, 1.0)
        certainty: dict[str, float] = {}
        for word, probability in first.certainties:
            certainty[word] = min(probability, certainty.get(word, 1))
        new = Counter(words(text)) - Counter(written)
        doubtful, before = first.no_speech > 0.3, ""
        for word in words(text):
            # In "red block" it is "red" that picks the object; "lock" is no real rival to "block".
            picks_object = word in self._named and before not in self._named
            if word in new:
                doubtful |= share < (_SURE_NEW_NAME if picks_object else _SURE_WORD)
            elif word not in self._slight:
                doubtful |= certainty[word] < (_SURE_NAME if picks_object else _SURE_WORD)
            doubtful |= word == "on" and before in _SIDES
            before = word
        return text, doubtful

    def _likeliest(
        self, readings: Iterable[tuple[str, float]], length: int
    ) -> tuple[str, float] | None:
        """With its share of the probability. None may get there by dropping words."""
        weights: dict[tuple[str, ...], float] = {}
        texts: dict[tuple[str, ...], str] = {}
        for text, log_probability in readings:
            if len(spoken := words(text)) >= length:
                gist = tuple(word for word in spoken if word not in self._slight)
                odds = _SURPRISE_ODDS ** sum(word not in self._expected for word in gist)
                weights[gist] = weights.get(gist, 0) + odds * math.exp(log_probability)
                texts.setdefault(gist, text)
        if not (total := sum(weights.values())):
            return None
        best = max(weights, key=weights.__getitem__)
        return texts[best], weights[best] / total

    def _certainty(self, start: str, piece: str, logits: Audio) -> float:
        """A token's probability among words: capitals and punctuation are not doubts."""
        if not words(piece):
            return 1.0
        spelling = words(start + piece)
        rivals = np.flatnonzero(logits > logits.max() - _RIVAL_REACH)
        rivals = rivals[np.argsort(logits[rivals])[-_RIVALS:]]
        same = others = 0.0
        for rival, weight in zip(rivals, np.exp(logits[rivals] - logits.max()), strict=True):
            if words(rival_piece := self._spell(int(rival))):
                rival_spelling = words(start + rival_piece)
                weight *= 1 if rival_spelling[-1] in self._beginnings else _SURPRISE_ODDS
                same += weight * (rival_spelling == spelling)
                others += weight * (rival_spelling != spelling)
        return float(same / (same + others or 1))
