"""One pass of the thesis's Algorithm 1: induce, merge, update strengths, forget."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from ...world.logic import Axiom, Evidence
from .examples import (
    HAZARD,
    TASKS,
    Cases,
    Example,
    as_default,
    conclusion,
    conditions,
    learned_axiom,
)
from .features import conjoin, vocabulary, without_exceptions
from .forgetting import decayed, is_forgotten, reinforced
from .induction import Thresholds, induce

Reason = Literal["forgotten", "merged", "inconsistent"]

_SIGNIFICANCE = 0.02
_FEWEST_TO_CONFIRM = 5


@dataclass(frozen=True)
class Learner:
    """What a cycle works with besides its examples."""

    # Whether the program, with these learned axioms, has an answer set for every scene tried.
    consistent: Callable[[Sequence[Axiom]], bool]
    # Cases beyond doubt, which no normal axiom may get wrong.
    sure_cases: Sequence[Example]
    random: np.random.Generator
    thresholds: Thresholds = field(default_factory=Thresholds)
    hazards_only: bool = False


@dataclass
class Revision:
    axioms: list[Axiom] = field(default_factory=list)
    dropped: list[tuple[Axiom, Reason]] = field(default_factory=list)


def learn_cycle(known: Sequence[Axiom], examples: Sequence[Example], learner: Learner) -> Revision:
    """The learned axioms after these examples. Axioms that they do not test stay as they are."""
    revision = Revision([axiom for axiom in known if conclusion(axiom) is None])
    for task in TASKS:
        cases = Cases(examples, task)
        old = [a for a in known if conclusion(a) in ((task, True), (task, False))]
        _Merger(cases, old, learner, revision).run()
    return revision


class _Merger:
    """Weighs the old and the new axioms of one task, the most general first.

    Each is judged only on the cases that those kept before it leave unexplained. Tall towers
    often hold a ball, for one, and height must not get the credit for that.
    """

    def __init__(
        self, cases: Cases, old: Sequence[Axiom], learner: Learner, revision: Revision
    ) -> None:
        self._cases, self._learner, self._revision = cases, learner, revision
        self._limits = learner.thresholds
        self._old = {str(axiom): axiom for axiom in old}
        self._kept: list[Axiom] = []
        self._doubted: list[Axiom] = []
        self._widened: set[str] = set()  # these stand unless the cases refute them

    def run(self) -> None:
        task = self._cases.task
        sure, hazard = Cases(self._learner.sure_cases, task), (HAZARD[task],)
        normal = self._induce(hazard if self._learner.hazards_only else (True, False), False)
        normal += self._widen(normal)
        checked = [(axiom, sure.evidence(axiom)) for axiom in normal]
        self._weigh([a for a, found in checked if found.agreeing == found.cases], default=False)
        # A default warns of a hazard. One that reassured would only silence the network.
        softened = [as_default(a) for a in normal if conclusion(a) == (task, *hazard)]
        self._weigh(self._induce(hazard, default=True) + softened, default=True)
        self._revision.axioms += self._kept
        for axiom in self._doubted:
            self._fade(axiom)

    def _induce(self, labels: Sequence[bool], default: bool) -> list[Axiom]:
        cases, learner = self._cases, self._learner
        explained = (a for a in self._kept if conclusion(a) == (cases.task, labels[0]))
        among = ~cases.covered_by(explained)
        columns = ((each, cases.cover(each.yes)[among]) for each in vocabulary(cases.task))
        found = induce(columns, cases.labels[among], labels, default, self._limits, learner.random)
        return [learned_axiom(cases.task, label, conjoin(tests), default) for label, tests in found]

    def _widen(self, induced: Sequence[Axiom]) -> list[Axiom]:
        """The same warnings without the exceptions that the cases do not show to be safe.

        An exception to a warning is a permission. A shape that drops half of its loads spoils the
        warning's purity, yet nothing should be put on it.
        """
        cases, wider = self._cases, []
        for axiom in (a for a in induced if conclusion(a) == (cases.task, HAZARD[cases.task])):
            general = replace(axiom, body=without_exceptions(axiom.body))
            excepted = cases.evidence(general, ~cases.cover(axiom.body))
            if excepted.cases < self._limits.fewest_cases:
                is_safe = str(axiom) in self._old  # on the word of earlier cycles
            else:
                is_safe = excepted.agreeing <= (1 - self._limits.default_purity) * excepted.cases
            if general != axiom and not is_safe:
                wider.append(general)
        self._widened.update(map(str, wider))
        return wider

    def _weigh(self, induced: Sequence[Axiom], default: bool) -> None:
        old = {text: a for text, a in self._old.items() if a.is_default == default}
        versions = [*old.values(), *{str(a): a for a in induced if str(a) not in old}.values()]
        enough = self._limits.enough(len(self._cases), default)
        for axiom in sorted(versions, key=self._generality):
            alike = [other for other in self._kept if conclusion(other) == conclusion(axiom)]
            overall = self._cases.evidence(axiom)
            own = self._cases.evidence(axiom, ~self._cases.covered_by(alike))
            if str(axiom) in old:
                self._review(axiom, overall, own)
            elif self._holds(axiom, own) and own.cases >= enough:
                self._admit(replace(axiom, evidence=own if default else overall))

    def _generality(self, axiom: Axiom) -> tuple[int, int]:
        return -self._cases.evidence(axiom).cases, len(axiom.body)

    def _review(self, axiom: Axiom, overall: Evidence, own: Evidence) -> None:
        if own.cases == 0 and overall.cases >= self._limits.fewest_cases:
            self._revision.dropped.append((axiom, "merged"))
        elif self._is_refuted(axiom, own):
            self._doubted.append(decayed(axiom, refuted=True))
        elif not self._holds(axiom, own):
            if is_forgotten(weaker := decayed(axiom)):
                self._revision.dropped.append((weaker, "forgotten"))
            else:
                self._kept.append(weaker)
        elif own.cases < _FEWEST_TO_CONFIRM:
            self._kept.append(axiom)
        else:
            latest, earlier = own if axiom.is_default else overall, axiom.evidence
            evidence = earlier if earlier and earlier.cases > latest.cases else latest
            self._kept.append(replace(reinforced(axiom), evidence=evidence))

    def _admit(self, axiom: Axiom) -> None:
        standing = (
            old
            for old in self._old.values()
            if not self._is_refuted(old, self._cases.evidence(old))
        )
        others = {str(a): a for a in (*self._revision.axioms, *standing, *self._kept)}
        if self._fits(list(others.values()), axiom):
            self._kept.append(axiom)
        else:
            self._revision.dropped.append((axiom, "inconsistent"))

    def _fade(self, axiom: Axiom) -> None:
        """A refuted axiom lingers until it is forgotten, unless it stands in a better one's way."""
        cover = self._cases.cover(conditions(axiom))
        newer = [a for a in self._kept if str(a) not in self._old]
        # A default is no stand-in for a firm rule: one unlucky batch would lift a ban.
        alike = (a for a in newer if (a.head, a.is_default) == (axiom.head, axiom.is_default))
        versions = (self._cases.cover(conditions(a)) for a in alike)
        if is_forgotten(axiom):
            self._revision.dropped.append((axiom, "forgotten"))
        elif any((version <= cover).all() for version in versions):
            self._revision.dropped.append((axiom, "merged"))
        elif newer and not self._fits(self._revision.axioms, axiom):
            self._revision.dropped.append((axiom, "inconsistent"))
        else:
            self._revision.axioms.append(axiom)

    def _fits(self, others: Sequence[Axiom], axiom: Axiom) -> bool:
        # One that a person's rule contradicts gives way to it, and must not bar every newcomer.
        others = [other for other in others if self._learner.consistent([other])]
        task, label = conclusion(axiom) or (None, None)
        opposed = (a for a in others if conclusion(a) == (task, not label) and not a.is_default)
        clash = self._cases.covered_by(opposed) & self._cases.cover(conditions(axiom))
        return (axiom.is_default or not clash.any()) and self._learner.consistent([*others, axiom])

    def _holds(self, axiom: Axiom, evidence: Evidence) -> bool:
        if str(axiom) in self._widened:
            return not self._is_refuted(axiom, evidence)
        return evidence.agreeing >= self._limits.purity(axiom.is_default) * evidence.cases

    def _is_refuted(self, axiom: Axiom, evidence: Evidence) -> bool:
        """Whether it failed more often than bad luck can account for."""
        from scipy.special import bdtr

        widened = str(axiom) in self._widened
        purity = self._limits.widened_purity if widened else self._limits.purity(axiom.is_default)
        return bool(bdtr(evidence.agreeing, evidence.cases, purity) < _SIGNIFICANCE)
