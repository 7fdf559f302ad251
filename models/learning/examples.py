"""Labelled objects, and how well a rule's body predicts their label."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...world.logic import Axiom, Evidence, Not, Origin, Term, holds
from .facts import STEP, SUBJECT, Body, Facts

Task: TypeAlias = Literal["stable", "occluded"]
TASKS: tuple[Task, ...] = ("stable", "occluded")
HAZARD: Mapping[Task, bool] = {"stable": False, "occluded": True}
Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Example:
    """One scene: what the robot believed, and the true labels of its objects."""

    facts: Facts
    labels: Mapping[Task, Mapping[str, bool]]


def conclusion(axiom: Axiom) -> tuple[Task, bool] | None:
    """Which label the axiom gives, if it gives one."""
    match axiom.head:
        case Term("holds", (Term(name, (_,)), _), negated):
            return next(((task, not negated) for task in TASKS if task == name), None)
    return None


def conditions(axiom: Axiom) -> Body:
    """The body without the clause that makes it a default."""
    escape = Not(axiom.head.complement()) if isinstance(axiom.head, Term) else None
    return tuple(premise for premise in axiom.body if premise != escape)


def learned_axiom(task: Task, label: bool, body: Body, default: bool = False) -> Axiom:
    axiom = Axiom(holds(Term(task, (SUBJECT,)), STEP, label), body, Origin.LEARNED)
    return as_default(axiom) if default else axiom


def as_default(axiom: Axiom) -> Axiom:
    if axiom.is_default or not isinstance(axiom.head, Term):
        return axiom
    return replace(axiom, body=(*axiom.body, Not(axiom.head.complement())))


def giving_way(learned: Iterable[Axiom], told: Iterable[Axiom]) -> tuple[Axiom, ...]:
    """The learned axioms, with reassurances softened where a person's rule may warn otherwise.

    "What is on the table is stable" must not make "balls are unstable" a contradiction.
    """
    warned = {conclusion(axiom) for axiom in told if not axiom.is_default}
    opposed = {(task, not label) for task, label in HAZARD.items() if (task, label) in warned}
    return tuple(as_default(a) if conclusion(a) in opposed else a for a in learned)


class Cases:
    """Every object that has a label for one task, as the rows of a table."""

    def __init__(self, examples: Iterable[Example], task: Task) -> None:
        self.task = task
        rows = [
            (example.facts, thing, label)
            for example in examples
            for thing, label in example.labels.get(task, {}).items()
            if ("object", thing) in example.facts.all
        ]
        self._rows = [row[:2] for row in rows]
        self.labels: Mask = np.array([row[2] for row in rows], dtype=bool)
        self._covers: dict[Body, Mask] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def cover(self, body: Body) -> Mask:
        """The rows in which `body` holds."""
        if body not in self._covers:
            subjects = {facts: facts.subjects(body) for facts in {row[0] for row in self._rows}}
            self._covers[body] = np.array(
                [thing in subjects[facts] for facts, thing in self._rows], dtype=bool
            )
        return self._covers[body]

    def covered_by(self, axioms: Iterable[Axiom]) -> Mask:
        covered = np.zeros(len(self), dtype=bool)
        for axiom in axioms:
            covered |= self.cover(conditions(axiom))
        return covered

    def evidence(self, axiom: Axiom, among: Mask | None = None) -> Evidence:
        rows = self.cover(conditions(axiom))
        if among is not None:
            rows = rows & among
        agreeing = (self.task, True) == conclusion(axiom)
        return Evidence(int((self.labels[rows] == agreeing).sum()), int(rows.sum()))
