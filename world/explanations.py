"""What the program analyzer finds, before any of it is chosen for an answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .logic import Axiom, Term

ObstacleKind: TypeAlias = Literal["forbidden", "unstable", "violation"]


@dataclass(frozen=True, slots=True, eq=False)
class Derivation:
    """Why a literal is believed: the instance of `axiom` that fired, or none for a given fact."""

    literal: Term
    axiom: Axiom | None = None
    because: tuple["Derivation", ...] = ()
    absent: tuple[Term, ...] = ()  # what the rule needed not to be believed

    def walk(self, stop: Callable[["Derivation"], bool] | None = None) -> Iterator["Derivation"]:
        """Each node once, this one first. It does not look beneath a node where `stop` is true."""
        waiting, seen = [self], set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                yield node
                if not (stop and stop(node)):
                    waiting += reversed(node.because)


@dataclass(frozen=True, slots=True)
class Obstacle:
    """A rule that stands against an action.

    It forbids the action outright, or the state after it would be unstable or break a constraint.
    `facts` and `absent` are the grounds that were already so before the action.
    """

    kind: ObstacleKind
    axiom: Axiom
    derivation: Derivation
    facts: tuple[Term, ...]
    absent: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Enabling:
    """An action removed these obstacles to the one at a later `step`."""

    step: int
    obstacles: tuple[Obstacle, ...]


@dataclass(frozen=True, slots=True)
class Guess:
    """The network's label for a fluent on which the rules are silent."""

    true: bool
    confidence: float  # in the label given, from 0.5 to 1
    region: tuple[str, ...] = ()  # the objects it looked at
