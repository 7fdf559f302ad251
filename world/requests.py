"""What a sentence means, with every description already resolved to object ids."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from .actions import Action, ActionPattern
from .goals import Condition, Goal
from .logic import Axiom, Term
from .scene import Scene

Detail: TypeAlias = Literal["brief", "normal", "full"]
# A step within a goal, from zero ("your third step" is 2), or an end of that goal.
When: TypeAlias = int | Literal["start", "end"] | None


@dataclass(frozen=True, slots=True)
class Claim:
    """A fluent such as `relation(on,a,b)`, `stable(a)` or `clear(a)`, a static, or its denial."""

    fluent: Term
    true: bool = True


# Moving the arm


@dataclass(frozen=True, slots=True)
class Command:
    goals: tuple[Goal, ...]  # one after another
    corrects: bool = False  # "no, I meant": the last command's effects are to be taken back


@dataclass(frozen=True, slots=True)
class Permit:
    """ "You can move the mug": lifts a constraint."""

    things: frozenset[str]


@dataclass(frozen=True, slots=True)
class Control:
    word: Literal[
        "stop", "resume", "go_ahead", "undo", "restore", "cancel", "yes", "no", "repeat",
        "shorter", "longer", "proof", "help", "hello", "thanks", "goodbye", "okay", "who",
    ]  # fmt: skip


# Asking about plans and beliefs


@dataclass(frozen=True, slots=True)
class DescribePlan:
    when: When = None  # one step only
    detail: Detail = "normal"
    about: ActionPattern | None = None  # picks out an earlier goal
    goals_back: int = 0  # "the plan before that" is 1; -1 is the first of all


@dataclass(frozen=True, slots=True)
class CouldBeShorter:
    pass


@dataclass(frozen=True, slots=True)
class Why:
    """With no action and no step, it asks about the last answer: one level up."""

    action: ActionPattern | None = None
    when: When = None
    instead_of: ActionPattern | None = None
    goals_back: int = 0  # as in DescribePlan, but 0 is the latest goal that fits


@dataclass(frozen=True, slots=True)
class WhyNot:
    """With no action and no goal, it asks about the last refusal."""

    action: ActionPattern | None = None
    when: When = None
    past: bool = True  # "why didn't you", not "why can't you"
    goal: Goal | None = None  # for what is no single action: "why can't you clear the red block"
    goals_back: int = 0


@dataclass(frozen=True, slots=True)
class WhyBelieve:
    """With no claim: "how do you know?", about the last answer."""

    claim: Claim | None = None
    when: When = None
    past: bool = False
    goals_back: int = 0


@dataclass(frozen=True, slots=True)
class Preview:
    goal: Goal
    wants: Literal["plan", "count", "possible", "advice"] = "plan"


@dataclass(frozen=True, slots=True)
class WhatIf:
    """Suppose that the robot did `doing`, or that the scene were different. Then what?"""

    doing: Goal | None = None
    placed: tuple[Condition, ...] = ()
    absent: frozenset[str] = frozenset()
    attributes: tuple[Term, ...] = ()  # such as has_size(a,large)
    then: Goal | Claim | None = None


@dataclass(frozen=True, slots=True)
class WhereCould:
    thing: str


# Asking about the scene and its history


@dataclass(frozen=True, slots=True)
class DescribeScene:
    pass


@dataclass(frozen=True, slots=True)
class Where:
    things: tuple[str, ...]
    when: When = None


@dataclass(frozen=True, slots=True)
class WhatIs:
    """ "What is on the mug", "is anything behind it": the rules say what is so related."""

    relation: str
    reference: str  # an id, TABLE, or HAND with "in"
    among: frozenset[str] | None = None  # "which block is ..."
    when: When = None
    form: Literal["name", "count", "whether"] = "name"


@dataclass(frozen=True, slots=True)
class WhatHas:
    """ "Which objects are unstable": the rules say of what a one-place fluent is true or false."""

    fluent: str
    true: bool = True
    among: frozenset[str] | None = None
    form: Literal["name", "count", "whether"] = "name"


@dataclass(frozen=True, slots=True)
class Which:
    """A question that a description alone answers: "which is smallest", "how many blocks"."""

    things: tuple[str, ...]
    form: Literal["name", "count", "whether", "verdict"] = "name"  # a verdict names nothing
    towers: bool = False  # each thing is the top of a tower


@dataclass(frozen=True, slots=True)
class Whether:
    claims: tuple[Claim, ...]  # all of them: "is that tower stable" has one for each object
    when: When = None


@dataclass(frozen=True, slots=True)
class AttributeOf:
    """Known are color, shape, size, surface, name, looks and distance; weight, say, is not."""

    thing: str
    attribute: str
    others: tuple[str, ...] = ()  # asked about too; for a distance, its other end


@dataclass(frozen=True, slots=True)
class DidYou:
    """About the conversation's actions: whether, when, how often, to what, and what was asked."""

    action: ActionPattern
    form: Literal["whether", "when", "times", "name", "count", "spared", "asked", "steps"] = (
        "whether"
    )
    among: frozenset[str] | None = None  # "which blocks did you move"


# Teaching


@dataclass(frozen=True, slots=True)
class TeachName:
    thing: str
    name: str  # as it was typed


@dataclass(frozen=True, slots=True)
class TeachWord:
    word: str
    meaning: str  # words that the grammar knows


@dataclass(frozen=True, slots=True)
class TeachProperty:
    """Becomes the static `has_property(thing, property)`."""

    things: tuple[str, ...]
    property: str
    true: bool = True
    then: "TeachProperty | TeachRule | None" = None  # the rest of the sentence


@dataclass(frozen=True, slots=True)
class TeachRule:
    axiom: Axiom
    more: tuple[Axiom, ...] = ()  # "the mug or the pig" takes one axiom each; all share a source
    wanted: tuple[Condition, ...] = ()  # "always put ..." supposes that one of these can be done


@dataclass(frozen=True, slots=True)
class Forget:
    """With nothing named: the latest lesson of that kind."""

    kind: Literal["rule", "name", "word", "property", "any"] = "any"
    everything: bool = False
    axiom: Axiom | None = None
    thing: str | None = None
    word: str | None = None


@dataclass(frozen=True, slots=True)
class ListRules:
    """The rules, or else what people have taught: of one kind, or about one word or object."""

    taught: Literal["rule", "name", "word", "property", "any"] | None = None
    thing: str | None = None
    word: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    """A person says how things are: "I moved it to the table", "no, the mug is behind the box"."""

    claim: Claim


# Sentences that move nothing


@dataclass(frozen=True, slots=True)
class AskWhich:
    candidates: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AskWhere:
    thing: str


@dataclass(frozen=True, slots=True)
class DidYouMean:
    sentence: str  # a yes reads this sentence
    missing: str = ""  # the description in the sentence as said that nothing fits


@dataclass(frozen=True, slots=True)
class Declined:
    """Understood well enough to know that the arm must stay still."""

    cause: Literal[
        "negated", "reported", "deferred", "own_voice", "no_such_object", "immovable",
        "no_referent", "nothing_asked", "unclear_same", "ambiguous", "out_of_scope",
        "reserved_word", "no_earlier_place", "too_few", "no_inside", "no_such_rule",
    ]  # fmt: skip
    words: str = ""  # the part of the sentence at fault


@dataclass(frozen=True, slots=True)
class NotUnderstood:
    cause: Literal["unknown_word", "grammar", "incomplete", "empty", "too_complex"]
    word: str = ""  # the word that was the trouble


Request: TypeAlias = (
    Command | Permit | Control
    | DescribePlan | CouldBeShorter | Why | WhyNot | WhyBelieve | Preview | WhatIf | WhereCould
    | DescribeScene | Where | WhatIs | WhatHas | Which | Whether | AttributeOf | DidYou
    | TeachName | TeachWord | TeachProperty | TeachRule | Forget | ListRules | Report
    | AskWhich | AskWhere | DidYouMean | Declined | NotUnderstood
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Reading:
    request: Request
    taken_as: tuple[tuple[str, str], ...] = ()  # (said, meant); no `said` is the whole sentence
    detail: Detail | None = None  # "briefly, why ..."


@dataclass(frozen=True, slots=True)
class Situation:
    """What a sentence is read against."""

    scene: Scene
    earlier: tuple[Scene, ...] = ()  # the latest goal's states, for questions about the past
    actions: tuple[Action, ...] = ()  # and its actions
    focus: tuple[str, ...] = ()  # the objects of the last answer
    words: Mapping[str, str] = field(default_factory=dict)  # taught word to meaning
    spoken: bool = False
    # For "the unstable block": the objects of which the rules now make a fluent true, or false.
    having: Callable[[str, bool], frozenset[str]] | None = None


def moves_arm(request: Request) -> bool:
    if isinstance(request, Control):
        return request.word in ("resume", "go_ahead", "undo", "restore")
    return isinstance(request, Command | Permit)


def has_effects(request: Request) -> bool:
    """Whether it could move the arm or change the memory."""
    lessons = TeachName | TeachWord | TeachProperty | TeachRule | Forget | Report
    return moves_arm(request) or isinstance(request, lessons)
