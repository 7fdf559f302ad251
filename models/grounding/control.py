"""The control node (thesis section 3.2.4): trust the grounding that has agreed more with people."""

import itertools
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...world.scene import Grounded, Source
from . import qualitative
from .metric import MetricModel, word_length
from .pairs import CONVERSE, DISTANCES, POSITIONS, Cloud, Pair, opposite

# Before any feedback; it weighs as much as one answer.
FIRST_TRUST = {Source.QUALITATIVE: 0.75, Source.METRIC: 0.5}
MOST_REPEATS = 3


@dataclass
class Grounding:
    """Trust is kept answer by answer: a grounding may be good at "left" and bad at "in"."""

    metric: MetricModel = field(default_factory=MetricModel)
    # Keyed "source relation": how often people agreed with that answer, and judged it.
    tally: dict[str, tuple[int, int]] = field(default_factory=dict)

    def trust(self, answer: Grounded) -> float:
        """The share of such answers that people agreed with. All others count as one more."""
        trust = FIRST_TRUST[answer.source]
        if not self.tally:
            return trust
        for words in (DISTANCES if answer.relation in DISTANCES else POSITIONS, [answer.relation]):
            counts = [self.tally.get(f"{answer.source} {word}", (0, 0)) for word in words]
            agreed, judged = map(sum, zip(*counts, strict=True))
            trust = (agreed + trust) / (judged + 1)
        return trust

    def position(self, pair: Pair, allowed: Collection[str] = POSITIONS) -> Grounded:
        return max(self.positions(pair, allowed), key=self.trust)

    def distance(self, pair: Pair) -> Grounded:
        return max(self._distances(pair), key=self.trust)

    def practise(self, pairs: Iterable[Pair]) -> None:
        """Let the qualitative grounding teach the metric one."""
        for pair in pairs:
            for relation in (qualitative.position(pair), qualitative.distance(pair)):
                self.metric.learn(pair, relation, from_person=False)

    def correct(
        self, pair: Pair, relation: str, true: bool = True, allowed: Collection[str] = POSITIONS
    ) -> None:
        """A person says that the relation holds, or that it does not."""
        if not self.metric.words:
            self.practise(_textbook_pairs())
        lessons = [(pair.by_breadth if relation in DISTANCES else pair, relation)]
        if relation in CONVERSE:
            lessons.append((pair.converse, CONVERSE[relation]))
        for case, said in lessons:
            self.judge(case, said, true, allowed)
            if true:
                self.metric.learn(case, said, from_person=True)

    def insist(self, pair: Pair, relation: str, true: bool, allowed: Collection[str]) -> None:
        """Take a correction again if once leaves the pair misjudged."""
        for _ in range(MOST_REPEATS):
            self.correct(pair, relation, true, allowed)
            answer = self.distance(pair) if relation in DISTANCES else self.position(pair, allowed)
            if not true or answer.relation == relation:
                return

    def judge(
        self, pair: Pair, said: str, true: bool = True, allowed: Collection[str] = POSITIONS
    ) -> None:
        """Count each grounding's answer as right or wrong. A denial bears only on that word."""
        for answer in self._distances(pair) if said in DISTANCES else self.positions(pair, allowed):
            if true or answer.relation == said:
                key = f"{answer.source} {answer.relation}"
                agreed, judged = self.tally.get(key, (0, 0))
                self.tally[key] = agreed + (true and answer.relation == said), judged + 1

    def positions(self, pair: Pair, allowed: Collection[str] = POSITIONS) -> Iterator[Grounded]:
        """Each grounding's answer, with the broader object as the reference.

        Converses then agree, and a base is not judged by the rim that shows around its load.
        """
        if pair.by_breadth is not pair:
            words = [word for word in POSITIONS if opposite(word) in allowed]
            for answer in self.positions(pair.converse, words):
                yield Grounded(opposite(answer.relation), answer.source)
            return
        yield Grounded(qualitative.position(pair, allowed), Source.QUALITATIVE)
        if self.metric.words and (learned := self.metric.position(pair, allowed)):
            yield Grounded(learned, Source.METRIC)

    def _distances(self, pair: Pair) -> Iterator[Grounded]:
        pair = pair.by_breadth
        yield Grounded(qualitative.distance(pair), Source.QUALITATIVE)
        if self.metric.words and (learned := self.metric.distance(pair)):
            yield Grounded(learned, Source.METRIC)

    def as_record(self) -> dict[str, Any]:
        words = {name: word.round(6).tolist() for name, word in self.metric.words.items()}
        return {"words": words, "examples": self.metric.examples, "tally": self.tally}

    @classmethod
    def from_record(cls, record: dict[str, Any] | None) -> "Grounding":
        if not record:
            return cls()
        words = {name: np.array(word, float) for name, word in record["words"].items()}
        tally = {key: (agreed, judged) for key, (agreed, judged) in record["tally"].items()}
        examples = {name: int(record["examples"][name]) for name in words}
        for name, word in words.items():
            if word.shape != (word_length(name),) or not (word >= 0).all() or examples[name] < 1:
                raise ValueError(f"the histogram of '{name}' is malformed")
        if not all(0 <= agreed <= judged for agreed, judged in tally.values()):
            raise ValueError("a count of agreements is impossible")
        return cls(MetricModel(words, examples), tally)


def _textbook_pairs() -> Iterator[Pair]:
    """Cubes around a cube, in and near it and far away, so that every word has a meaning."""
    random = np.random.default_rng(0)
    cube = np.array(list(itertools.product(np.linspace(-0.025, 0.025, 5), repeat=3)))
    reference = Cloud(cube)
    for _ in range(3):
        yield Pair(Cloud(cube / 2 + random.uniform(-0.01, 0.01, 3)), reference)
        for gap in random.permutation(
            (0.002, 0.007, 0.02, 0.04, 0.08, 0.15, 0.3, 0.55, 0.8, 1.2, 2)
        ):
            for axis in np.vstack([np.eye(3), -np.eye(3)]):
                aside = random.uniform(-0.5, 0.5, 3) * (1 - np.abs(axis)) * min(gap, 0.3)
                yield Pair(Cloud(cube + axis * (0.05 + gap) + aside), reference)
