"""Executability conditions and causal laws, from actions that were tried."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...world.logic import (
    Argument,
    Axiom,
    Evidence,
    Operation,
    Origin,
    Term,
    Variable,
    holds,
    occurs,
    relation,
)
from ...world.scene import TABLE, WIDTHS
from .examples import Mask
from .facts import STEP, SUBJECT, Binding, Body, Facts, fact_of, flatten
from .features import OTHER, Feature, either, has, made_safe
from .induction import Thresholds, induce

_THIRD = Variable("C")
_NEXT_STEP = Operation("I+1", "+", (STEP, 1))
_THRESHOLDS = Thresholds(fewest_cases=6)
_PICKUP = Term("pickup", ("robot", SUBJECT))
_PUTDOWN = Term("putdown", ("robot", SUBJECT, OTHER))
_PUTDOWN_ON_TABLE = Term("putdown", ("robot", SUBJECT, TABLE))


@dataclass(frozen=True)
class Trial:
    action: Term
    facts: Facts  # of the state before
    worked: bool  # the object arrived, and nothing else moved
    gained: frozenset[Term]  # the inertial fluents that became true
    lost: frozenset[Term]

    def binding(self, schema: Term) -> Binding | None:
        """The values that make `schema` this action, if there are any."""
        return next(Facts([fact_of(self.action)]).bindings((schema,), {}), None)


def action_laws(trials: Sequence[Trial], random: np.random.Generator) -> list[Axiom]:
    """Every law that the trials bear out, known or not."""
    return [
        *(law for schema in (_PICKUP, _PUTDOWN) for law in _causal_laws(schema, trials)),
        *(
            law
            for schema in (_PICKUP, _PUTDOWN, _PUTDOWN_ON_TABLE)
            for law in _conditions(schema, trials, random)
        ),
    ]


def is_known(law: Axiom, axioms: Sequence[Axiom], trials: Sequence[Trial]) -> bool:
    """Whether `axioms` already predict all that `law` does in these trials."""
    return all(
        any(prediction in _predictions(axiom, trial) for axiom in axioms)
        for trial in trials
        for prediction in _predictions(law, trial)
    )


def _predictions(axiom: Axiom, trial: Trial) -> set[tuple[Argument, ...]]:
    """That the action is impossible, or else what it brings about."""
    head = axiom.head
    if not isinstance(head, Term):
        return set()
    forbids = head.name == "occurs" and head.negated
    if not forbids and not any(isinstance(p, Term) and p.name == "occurs" for p in axiom.body):
        return set()
    body = (head.complement(), *axiom.body) if forbids else axiom.body
    facts = Facts((*trial.facts.all, fact_of(trial.action)))
    return {
        tuple(found.get(part.name, part) if isinstance(part, Variable) else part for part in flat)
        for flat in [flatten(head)]
        for found in facts.bindings(body, {})
    }


def _causal_laws(schema: Term, trials: Sequence[Trial]) -> Iterator[Axiom]:
    done = [(t, found) for t in trials if t.worked and (found := t.binding(schema))]
    changes = Counter(
        change
        for trial, binding in done
        for change in {
            *((_lifted(fluent, binding), True) for fluent in trial.gained),
            *((_lifted(fluent, binding), False) for fluent in trial.lost),
        }
    )
    for (fluent, true), count in sorted(changes.items(), key=str):
        if count < max(_THRESHOLDS.normal_purity * len(done), _THRESHOLDS.fewest_cases):
            continue
        body: Body = (occurs(schema, STEP),)
        if _THIRD in fluent.args:
            if true:
                continue  # nothing would say which object it is
            body += (holds(fluent, STEP),)
        head = holds(fluent, _NEXT_STEP, true)
        yield Axiom(head, body, Origin.LEARNED, evidence=Evidence(count, len(done)))


def _lifted(fluent: Term, binding: Binding) -> Term:
    """With the action's objects as its variables, and any other as C."""
    variables = {value: Variable(name) for name, value in binding.items()}
    kind, *things = fluent.args
    return Term(fluent.name, (kind, *(variables.get(str(thing), _THIRD) for thing in things)))


def _conditions(
    schema: Term, trials: Sequence[Trial], random: np.random.Generator
) -> Iterator[Axiom]:
    things = [part for part in schema.args if isinstance(part, Variable)]
    sorts = tuple(Term("object", (thing,)) for thing in things)
    tried = [(t, b) for t in trials if (b := t.binding(schema)) and t.facts.satisfy(sorts, b)]
    failed = np.array([not trial.worked for trial, _ in tried], dtype=bool)

    def cover(body: Body) -> Mask:
        return np.array([trial.facts.satisfy(body, binding) for trial, binding in tried], bool)

    # One condition can hide another in a tree, so each round looks only at what is unexplained.
    left = np.ones(len(tried), dtype=bool)
    while True:
        columns = ((feature, cover(feature.yes)[left]) for feature in _features(things))
        found = induce(columns, failed[left], (True,), False, _THRESHOLDS, random)
        bodies = [tuple(premise for test in tests for premise in test) for _, tests in found]
        if not bodies:
            return
        body = max(bodies, key=lambda each: int(cover(each)[left].sum()))
        covered = cover(body)
        left &= ~covered
        evidence = Evidence(int(failed[covered].sum()), int(covered.sum()))
        head = occurs(schema, STEP, true=False)
        yield Axiom(head, made_safe(body, things), Origin.LEARNED, evidence=evidence)


def _features(things: Sequence[Variable]) -> Iterator[Feature]:
    others = map(Variable, "CDEFGH")
    yield Feature((holds(Term("in_hand", ("robot", next(others))), STEP),))
    for thing in things:
        yield either(holds(Term("in_hand", ("robot", thing)), STEP))
        yield Feature((holds(relation("below", thing, next(others)), STEP),))
        yield Feature((holds(relation("above", thing, next(others)), STEP),))
        yield either(holds(relation("on", thing, TABLE), STEP))
        yield from (either(has("size", size, thing)) for size in WIDTHS)
        yield either(has("shape", "cube", thing))
