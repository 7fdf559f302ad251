"""What one reading of a sentence is worked out against, and how it can fail."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from ...world.goals import Goal
from ...world.logic import Axiom
from ...world.requests import (
    AskWhere,
    AskWhich,
    Command,
    Declined,
    Detail,
    NotUnderstood,
    Request,
    Situation,
)
from ...world.scene import Placement, Scene
from ..grammar.parser import Budget
from ..grammar.tree import Node, Said
from ..words.vocabulary import Vocabulary

Result = TypeVar("Result")
# For each description that was asked about: the objects chosen, or the place named for them.
Answers = Mapping[Said | Node, tuple[str, ...] | Node]


@dataclass(frozen=True, slots=True)
class Pending:
    """A question of the robot's that the next turn may answer."""

    question: Request
    trees: tuple[tuple[Node, float], ...] = ()  # read again once the answer is known
    answers: Answers = field(default_factory=dict)
    slot: Said | Node | None = None
    offered: Request | None = None  # what a yes means
    sentence: str = ""


@dataclass(slots=True)
class Discourse:
    """What the conversation so far lends to the next sentence."""

    pending: Pending | None = None
    salient: tuple[str, ...] = ()  # what "it" may be, likeliest first
    group: tuple[str, ...] = ()  # "them"
    rivals: tuple[str, ...] = ()  # what else the last description fitted: "the other one"
    last: Request | None = None
    command: Command | None = None
    changed: bool = False  # something has moved since that command was given
    previewed: Goal | None = None
    rules: tuple[Axiom, ...] = ()  # those taught in this conversation
    seen: Scene | None = None
    former_places: dict[str, Placement] = field(default_factory=dict)  # for "put it back"


class Trouble(Exception):
    """This reading gives `request` in place of what the sentence asked for."""

    def __init__(self, request: Request, slot: Said | Node | None = None) -> None:
        super().__init__(request)
        self.request, self.slot = request, slot

    @property
    def is_question(self) -> bool:
        return isinstance(self.request, AskWhich | AskWhere)


def unknown_word(word: str) -> Trouble:
    return Trouble(NotUnderstood("unknown_word", word))


def missing(said: Said) -> Trouble:
    """Names a description that nothing fits, without its article."""
    first, _, rest = said.text.partition(" ")
    articles = ("the", "a", "an", "that", "this", "my", "your", "any", "some", "those", "these")
    return Trouble(Declined("no_such_object", rest if first in articles and rest else said.text))


@dataclass(slots=True)
class Context:
    situation: Situation
    vocabulary: Vocabulary
    discourse: Discourse
    budget: Budget
    scene: Scene  # the present one, or an earlier one for a question about the past
    sentence: str  # as typed
    learning: bool = False  # an unknown word may be a new property
    answers: Answers = field(default_factory=dict)
    cost: float = 0.0  # how far-fetched this reading has been so far
    taken_as: list[tuple[str, str]] = field(default_factory=list)
    mentioned: list[str] = field(default_factory=list)
    group: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()
    movers: tuple[str, ...] = ()  # what the clause in hand moves
    moved: list[str] = field(default_factory=list)  # and what the clauses before it do
    offered: Request | None = None
    detail: Detail | None = None

    @property
    def asked(self) -> bool:
        return self.sentence.rstrip().endswith("?")


class Meanings(Generic[Result]):
    """The functions that give the grammar's meanings of one kind, each under its own name."""

    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Result]] = {}

    def __call__(self, function: Callable[..., Result]) -> Callable[..., Result]:
        self._functions[function.__name__.strip("_")] = function
        return function

    def __contains__(self, name: str) -> bool:
        return name in self._functions

    def of(self, context: Context, tree: Node, *first: Any) -> Result:
        return self._functions[tree.name](context, *first, *tree.args)


requests: Meanings[Request] = Meanings()
