"""Every parse of a sentence resolved against the scene, and the choice among them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from ...world.requests import (
    AskWhere,
    AskWhich,
    Command,
    Declined,
    Detail,
    NotUnderstood,
    Request,
)
from ..grammar.tree import Node
from ..meaning import goals, lessons  # noqa: F401 - each adds its meanings
from ..meaning.context import Answers, Context, Pending, Trouble, requests
from . import corrections  # noqa: F401
from .followups import EXPECTED, Answered

# What each kind of trouble adds to a reading's cost: a question beats a far-fetched move.
ASKING = 2.5
FAILING = 12.0
TIE = 0.05

Parses = Sequence[tuple[Node, float]]


@dataclass(frozen=True, slots=True)
class Outcome:
    request: Request
    cost: float = 0.0
    tree: Node | None = None
    failed: bool = False  # another wording of the sentence may do better
    pending: Pending | None = None
    taken_as: tuple[tuple[str, str], ...] = ()
    detail: Detail | None = None
    mentioned: tuple[str, ...] = ()
    group: tuple[str, ...] = ()
    rivals: tuple[str, ...] = ()


def resolve_all(
    parses: Parses, new_context: Callable[[], Context], answers: Answers | None = None
) -> list[Outcome]:
    """Cheapest first. Parses too costly to win, whatever the scene says of them, are skipped."""
    outcomes: list[Outcome] = []
    slack = TIE + (EXPECTED if new_context().discourse.pending else 0)
    for parse in parses:
        if outcomes and parse[1] > min(outcome.cost for outcome in outcomes) + slack:
            break
        outcomes.append(_resolve(parse, parses, new_context, answers or {}))
    return sorted(outcomes, key=lambda outcome: outcome.cost)


def _resolve(
    parse: tuple[Node, float], parses: Parses, new_context: Callable[[], Context], answers: Answers
) -> Outcome:
    tree, cost = parse
    context = new_context()
    context.answers = answers
    failed, pending = False, None
    try:
        request = requests.of(context, tree)
        pending = Pending(request, offered=context.offered) if context.offered else None
    except Answered as answered:
        asked = answered.pending
        outcome = best(resolve_all(asked.trees, _unasked(new_context, asked), asked.answers))
        offered = asked.question.candidates if isinstance(asked.question, AskWhich) else ()
        return replace(
            outcome,
            cost=cost + context.cost + FAILING * outcome.failed,
            taken_as=(*outcome.taken_as, *context.taken_as),
            rivals=tuple(id for id in offered if id not in outcome.mentioned),
        )
    except Trouble as trouble:
        request, failed = trouble.request, isinstance(trouble.request, Declined | NotUnderstood)
        cost += FAILING + _vagueness(request) if failed else ASKING
        if isinstance(request, AskWhich) and trouble.slot and trouble.slot not in answers:
            # A question is worth asking only if the rest of the sentence makes sense.
            supposed = {**answers, trouble.slot: request.candidates[-1:]}
            rest = _resolve(parse, parses, new_context, supposed)
            if _names_nothing(rest.request):
                return rest
            context.cost = context.cost if rest.failed else max(context.cost, rest.cost - parse[1])
        if trouble.slot is not None:
            pending = Pending(request, tuple(parses), answers, trouble.slot, None, context.sentence)
        elif isinstance(request, AskWhich | AskWhere) and context.discourse.pending:
            pending = replace(context.discourse.pending, question=request)
    return Outcome(
        request,
        cost + context.cost,
        tree,
        failed,
        pending,
        tuple(dict.fromkeys(context.taken_as)),
        context.detail,
        tuple(context.mentioned),
        context.group,
        context.rivals,
    )


def _unasked(new_context: Callable[[], Context], asked: Pending) -> Callable[[], Context]:
    def build() -> Context:
        context = new_context()
        context.discourse = replace(context.discourse, pending=None)
        context.sentence, context.learning = asked.sentence, True
        return context

    return build


def _names_nothing(request: Request) -> bool:
    absent = isinstance(request, Declined) and request.cause == "no_such_object"
    return absent or isinstance(request, NotUnderstood)


def _vagueness(request: Request) -> float:
    """Of two failures, the one that blames fewer words says more."""
    if isinstance(request, Declined) and request.cause == "no_such_object":
        return 0.3 * len(request.words.split())
    return 0.0


def best(outcomes: Sequence[Outcome]) -> Outcome:
    """The cheapest outcome, unless it moves the arm and another, as cheap, moves it otherwise."""
    first = outcomes[0]
    if isinstance(first.request, Command):
        for other in outcomes[1:]:
            if other.cost > first.cost + TIE:
                break
            if isinstance(other.request, Command) and _effect(other.request) != _effect(
                first.request
            ):
                return Outcome(Declined("ambiguous"), first.cost, first.tree)
    return first


def _effect(command: Command) -> set[object]:
    return {part for goal in command.goals for part in (*goal.conditions, goal.untouched)}
