"""One request for a plan, with what every stage needs to know about it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ...world.actions import Action, ActionPattern
from ...world.goals import AtSpot, Beside, Condition, Demand, Goal, Is, Rests
from ...world.logic import Axiom, Not, Premise, Term, Variable, holds, relation
from ...world.scene import HAND, TABLE, Scene
from ..solving import encoding, facts
from ..state import resting, static_facts
from ..topics import topic
from .compiling.rulebook import Rulebook, compile_rules

STEP = Variable("I")


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Draft:
    """Actions that have not been replayed yet."""

    actions: tuple[Action, ...]
    side_effects: tuple[tuple[int, Action], ...] = ()

    def moves(self) -> Iterator[tuple[int, Action]]:
        """Everything that moves, step by step."""
        yield from sorted((*enumerate(self.actions), *self.side_effects), key=lambda each: each[0])


@dataclass(frozen=True)
class Problem:
    scene: Scene
    goal: Goal
    axioms: tuple[Axiom, ...]
    demands: tuple[Demand, ...]  # only the wanted ones: the others have become axioms
    deadline: float  # by time.monotonic

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    @cached_property
    def rules(self) -> Rulebook:
        judged = (c for c in self.goal.conditions if isinstance(c, Is) and c.state != "clear")
        return compile_rules(self.axioms, frozenset(topic(objection(c)) for c in judged))

    @cached_property
    def targets(self) -> dict[str, str]:
        """What each object is to end on, where the goal says."""
        found = ((c.thing, support_of(c)) for c in self.goal.conditions)
        return {thing: support for thing, support in found if support}

    @cached_property
    def aims(self) -> dict[str, str]:
        """The targets that take a putdown."""
        return {thing: support for thing, support in self.targets.items() if support != HAND}

    @cached_property
    def spots(self) -> dict[str, AtSpot]:
        return {c.thing: c for c in self.goal.conditions if isinstance(c, AtSpot)}

    @cached_property
    def held_at_end(self) -> str | None:
        return next((thing for thing, support in self.targets.items() if support == HAND), None)

    @property
    def ends_empty(self) -> bool:
        """Whether the hand must end empty. An added effect may place things by a pickup alone."""
        described = any(isinstance(condition, Is) for condition in self.goal.conditions)
        return not self.held_at_end and (self.rules.blocks_world or described)

    @cached_property
    def kept_clear(self) -> frozenset[str]:
        clear = (c.thing for c in self.goal.conditions if isinstance(c, Is) and c.state == "clear")
        return frozenset((*clear, *filter(None, [self.held_at_end])))

    @cached_property
    def common_text(self) -> str:
        """The statics, and the actions that cost no exception because they were asked for."""
        named = [
            Action(thing, None if support == HAND else support).term
            for thing, support in self.targets.items()
        ]
        lines = [facts(Term("_names", (action,)) for action in named)]
        lines += [f"_objects({len(self.scene.things)}).", encoding("verdicts")]
        return "\n".join((facts(static_facts(self.scene)), *lines, *self._demand_rules()))

    def _demand_rules(self) -> Iterator[str]:
        for number, demand in enumerate(self.demands):
            when = "" if demand.step is None else f", I = {demand.step}"
            for action in actions_like(demand.action):
                yield f"_does({number},I) :- occurs({action},I){when}."
        yield "_named(I) :- _does(_,I)."


def support_of(condition: Condition) -> str | None:
    if isinstance(condition, Is):
        return None
    return condition.support if isinstance(condition, Rests) else TABLE


def objection(condition: Is) -> Term:
    """The literal that says that such a condition is not met."""
    if condition.state == "clear":
        return holds(relation("on", Variable("_"), condition.thing), STEP)
    if condition.state == "stable":
        return holds(Term("stable", (condition.thing,)), STEP, true=False)
    return holds(Term("occluded", (condition.thing,)), STEP)


def unmet_rule(premise: Premise) -> str:
    return f"_unmet(I) :- _judged(I), {premise}."


def unmet_rules(conditions: tuple[Condition, ...], with_relations: bool = False) -> str:
    """Rules for `_unmet(I)` at the `_judged` steps. Regions and spots are judged by their sites."""
    premises: list[Premise] = []
    for condition in conditions:
        if isinstance(condition, Is):
            premises.append(objection(condition))
        elif support := support_of(condition):
            premises.append(Not(holds(resting(condition.thing, support), STEP)))
        if with_relations and isinstance(condition, Beside):
            beside = relation(condition.relation, condition.thing, condition.reference)
            premises.append(Not(holds(beside, STEP)))
    return "\n".join(map(unmet_rule, premises))


def actions_like(pattern: ActionPattern) -> Iterator[Term]:
    """The pattern as action terms, with the variables A and B for what it leaves open."""
    thing = pattern.thing or Variable("A")
    if pattern.verb != "putdown" and pattern.support is None:
        yield Term("pickup", ("robot", thing))
    if pattern.verb != "pickup":
        yield Term("putdown", ("robot", thing, pattern.support or Variable("B")))
