"""What people ask for, and what the planner says to it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from .actions import Action, ActionPattern
from .logic import Axiom, Term


@dataclass(frozen=True, slots=True)
class Rests:
    thing: str
    support: str  # an id, TABLE or HAND


@dataclass(frozen=True, slots=True)
class Is:
    thing: str
    state: Literal["clear", "uncovered", "stable"]


@dataclass(frozen=True, slots=True)
class Beside:
    """`thing` stands on the table in this relation to `reference`."""

    thing: str
    relation: Literal["left", "right", "front", "behind", "next_to"]
    reference: str


@dataclass(frozen=True, slots=True)
class Region:
    """A part of the table. A side left open means any such corner or edge."""

    kind: Literal["corner", "edge", "centre"]
    across: Literal["left", "right"] | None = None
    along: Literal["front", "back"] | None = None  # front is the robot's side


@dataclass(frozen=True, slots=True)
class InRegion:
    thing: str
    region: Region


@dataclass(frozen=True, slots=True)
class AtSpot:
    """On the table at (x, y), give or take a little: for swapping and for putting things back."""

    thing: str
    spot: tuple[float, float]


Condition: TypeAlias = Rests | Is | Beside | InRegion | AtSpot


@dataclass(frozen=True, slots=True)
class Goal:
    conditions: tuple[Condition, ...]
    untouched: frozenset[str] = frozenset()  # "without moving the mug"


@dataclass(frozen=True, slots=True)
class Demand:
    """An action that a plan must include, or must avoid: at one step, or else at any."""

    action: ActionPattern
    step: int | None = None
    wanted: bool = True


@dataclass(frozen=True, slots=True)
class Instance:
    """A rule with its variables filled in: what it concluded and the literals that made it fire."""

    axiom: Axiom
    head: Term | None
    literals: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Plan:
    """Fewest exceptions to defaults, then fewest actions. No action means it is already so."""

    actions: tuple[Action, ...]
    exceptions: tuple[Instance, ...] = ()  # defaults overridden, whether the goal names them or not
    # Moves that added effect rules bring about besides the action of that step.
    side_effects: tuple[tuple[int, Action], ...] = ()
    proven: bool = True  # False when time ran out before every better plan was ruled out


@dataclass(frozen=True, slots=True)
class Impossible:
    """A smallest set of the goal's parts and of rules that no plan can satisfy together."""

    conditions: tuple[Condition, ...]
    untouched: frozenset[str] = frozenset()
    rules: tuple[Instance, ...] = ()
    no_room: bool = False


@dataclass(frozen=True, slots=True)
class Unfinished:
    """The search ended without an answer, which is not the same as impossible."""

    cause: Literal["time", "memory", "stopped"]


PlanResult: TypeAlias = Plan | Impossible | Unfinished
