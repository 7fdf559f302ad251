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
    # Steps taken only to make room for the hand, each with the object that it could not get at.
    making_room: tuple[tuple[int, str], ...] = ()

    def at(self, step: int) -> "Moment":
        return Moment(self.states, self.actions, step)


@dataclass(frozen=True, slots=True)
class Moment:
    """One step of a goal. Whatever the tuples hold beyond that step is ignored."""

    states: tuple[Scene, ...]
    actions: tuple[Action, ...] = ()
    step: int = 0

    @property
    def scene(self) -> Scene:
        return self.states[self.step]

    def with_scene(self, scene: Scene) -> "Moment":
        return Moment((*self.states[: self.step], scene), self.actions, self.step)

    def then(self, action: Action, scene: Scene | None = None) -> "Moment":
        """The next step, had this action been taken and gone as expected."""
        states = (*self.states[: self.step + 1], scene or self.scene.after(action))
        return Moment(states, (*self.actions[: self.step], action), self.step + 1)
