"""Candidate axioms from an ensemble of decision trees: lines 3 to 9 of the thesis's Algorithm 1."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from .examples import Mask
from .facts import Body
from .features import Feature

_DEEPEST = 4
# A branch: the answers on the way to a node, each as (feature's column, yes or no).
Branch: TypeAlias = tuple[tuple[int, bool], ...]


@dataclass(frozen=True)
class Thresholds:
    normal_purity: float = 0.95
    default_purity: float = 0.70
    widened_purity: float = 0.90  # of a warning that was refused an exception
    support: float = 0.05
    votes: float = 0.40
    trees: int = 100
    fewest_cases: int = 12  # a share alone would let three objects make a law

    def purity(self, default: bool) -> float:
        return self.default_purity if default else self.normal_purity

    def enough(self, rows: int, default: bool) -> float:
        """A default needs no share of the rows: no number of scenes makes tall towers common."""
        return self.fewest_cases if default else max(self.support * rows, self.fewest_cases)


def induce(
    columns: Iterable[tuple[Feature, Mask]],
    truth: Mask,
    labels: Sequence[bool],
    default: bool,
    thresholds: Thresholds,
    random: np.random.Generator,
) -> list[tuple[bool, list[Body]]]:
    """The rules for `labels` that enough trees found and validated, each as a label and its tests.

    `columns` gives each feature's answer in every row, and `truth` the rows' labels.
    """
    if len(truth) < thresholds.fewest_cases or truth.all() or not truth.any():
        return []
    distinct: dict[bytes, tuple[Feature, Mask]] = {}
    for feature, column in columns:
        if column.any() and not column.all():
            # A column and its complement split alike, so they share a key.
            distinct.setdefault((column ^ column[0]).tobytes(), (feature, column))
    if not distinct:
        return []
    features = [feature for feature, _ in distinct.values()]
    table = np.column_stack([column for _, column in distinct.values()])
    sayable = np.array([feature.no is not None for feature in features])
    purity, enough = thresholds.purity(default), thresholds.enough(len(truth), default) / 2
    votes: Counter[tuple[bool, Branch]] = Counter()
    for _ in range(thresholds.trees):
        training, validation = (
            _Half(table[rows], truth[rows], purity, enough) for rows in _halves(truth, random)
        )
        found = set()
        stumps = training.best_stumps(labels, sayable)
        for label, branch in (*training.pure_branches(labels, random), *stumps):
            branch = tuple(test for test in branch if test[1] or sayable[test[0]])
            if branch and training.bears_out(label, branch):
                found.add((label, training.generalised(label, branch)))
        votes.update(sorted(pair for pair in found if validation.bears_out(*pair)))
    return [
        (label, [features[i].yes if yes else features[i].no or () for i, yes in branch])
        for (label, branch), count in votes.most_common()
        if count >= thresholds.votes * thresholds.trees
    ]


def _halves(truth: Mask, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A random split that gives each half the same share of each label."""
    order = random.permutation(len(truth))
    order = order[np.argsort(truth[order], kind="stable")]
    first = int(random.integers(2))
    return order[first::2], order[1 - first :: 2]


@dataclass(frozen=True)
class _Half:
    table: Mask
    truth: Mask
    purity: float
    enough: float

    def rows(self, branch: Branch) -> Mask:
        rows = np.ones(len(self.truth), dtype=bool)
        for column, yes in branch:
            rows &= self.table[:, column] == yes
        return rows

    def bears_out(self, label: bool, branch: Branch) -> bool:
        reached = self.truth[self.rows(branch)]
        return len(reached) >= int(self.enough) and self._is_pure(reached, label)

    def generalised(self, label: bool, branch: Branch) -> Branch:
        """Drop each test whose absence only adds rows that obey the rule too."""
        while len(branch) > 1:
            rows = self.rows(branch)
            shorter = (branch[:i] + branch[i + 1 :] for i in range(len(branch)))
            sound = [b for b in shorter if self._is_pure(self.truth[self.rows(b) & ~rows], label)]
            if not sound:
                break
            branch = max(sound, key=lambda kept: int(self.rows(kept).sum()))
        return tuple(sorted(branch))

    def best_stumps(self, labels: Sequence[bool], sayable: Mask) -> Iterator[tuple[bool, Branch]]:
        """For each label, the one answer that is the strongest sign of it.

        A greedy tree often scatters a simple law among its branches, or never asks about it.
        """
        from scipy.special import bdtr

        answers = np.hstack([self.table, ~self.table & sayable])
        reached = answers.sum(axis=0)
        for label in labels:
            against = self.truth != label
            wrong = answers[against].sum(axis=0)
            by_luck = bdtr(wrong, reached, against.mean())
            by_luck[wrong > (1 - self.purity) * reached] = 1
            negated, column = divmod(int(by_luck.argmin()), len(sayable))
            yield label, ((column, not negated),)

    def pure_branches(
        self, labels: Sequence[bool], random: np.random.Generator
    ) -> Iterator[tuple[bool, Branch]]:
        """The way to every pure node of a new tree. Inner nodes count: they are more general."""
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        seed = int(random.integers(2**31))
        learner = DecisionTreeClassifier(criterion="entropy", max_depth=_DEEPEST, random_state=seed)
        with config_context(skip_parameter_validation=True):  # checks cost more than the tree
            tree = learner.fit(self.table.astype(np.float32), self.truth, check_input=False).tree_
        waiting: list[tuple[int, Branch]] = [(0, ())]
        while waiting:
            node, branch = waiting.pop()
            pure = [label for label in labels if branch and self.bears_out(label, branch)]
            yield from ((label, branch) for label in pure)
            if tree.children_left[node] >= 0:
                column = int(tree.feature[node])
                waiting.append((tree.children_left[node], (*branch, (column, False))))
                waiting.append((tree.children_right[node], (*branch, (column, True))))

    def _is_pure(self, reached: Mask, label: bool) -> bool:
        return int((reached == label).sum()) >= self.purity * len(reached)
