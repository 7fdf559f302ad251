"""What happened, goal by goal. Steps are counted within a goal, from zero."""

from dataclasses import dataclass
from typing import Literal

from .actions import Action
from .goals import Goal, Impossible, Instance
from .logic import Axiom
from .scene import Scene


@dataclass(frozen=True, slots=True)
class Surprise:
    """An outside event that explains why an observation contradicts the history."""

    cause: Literal["moved", "fell", "slipped"]
    thing: str
    expected: str  # supports
    found: str


@dataclass(frozen=True, slots=True)
class Episode:
    """One goal. `actions[i]` was taken in `states[i]`, so there is one more state than actions."""

    goal: Goal
    axioms: tuple[Axiom, ...]  # the rules in force then
    states: tuple[Scene, ...]
    actions: tuple[Action, ...]
    outcome: Literal["reached", "refused", "failed", "stopped", "previewed"]
    # A preview's actions and states are predicted; `remaining` is what a stop left undone.
    remaining: tuple[Action, ...] = ()
    exceptions: tuple[Instance, ...] = ()
    refusal: Impossible | None = None
    surprises: tuple[tuple[int, Surprise], ...] = ()  # with the step at which each was seen
