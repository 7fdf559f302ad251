"""What stands against an action, and which later actions an action made possible."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat

from ...world.actions import Action
from ...world.explanations import Derivation, Enabling, Obstacle, ObstacleKind
from ...world.history import Moment
from ...world.logic import ANY, Axiom, Origin, Term, holds, occurs
from ...world.scene import Scene
from .analyzer import Analyzer, Beliefs
from .patterns import covers
from .recording import VIOLATED, fluent_name

_MOST_CHECKED = 48  # nodes of one derivation
_ACTIONS_AT_ONCE = 16
_KINDS: dict[str, ObstacleKind] = {
    "occurs": "forbidden",
    "holds": "unstable",
    VIOLATED: "violation",
}
# Built-in fluents that need no further reason in a short answer.
_SELF_EVIDENT = ("relation", "tower_height")


def forbidding(beliefs: Beliefs, actions: Sequence[Action]) -> list[tuple[Obstacle, ...]]:
    """For each action, the executability conditions that fire against it at this step."""
    denials = [occurs(action.term, beliefs.moment.step, False) for action in actions]
    proofs = beliefs.prove(*denials)
    return [_forbidden_by(proofs.get(denial, ())) for denial in denials]


def obstacles(real: Beliefs, action: Action, supposed: Moment | None = None) -> list[Obstacle]:
    """Everything that stands against an action, exceptionless rules first.

    It is tried at the `supposed` moment if one is given, but only `real` beliefs are cited.
    """
    tried = real.analyzer.beliefs(supposed) if supposed else real
    found = list(forbidding(tried, [action])[0])
    if supposed:
        found = _grounded_in(real, action, [("forbidden", each.derivation) for each in found])
    if _has_an_outcome(tried.moment.scene, action):
        known = {each.axiom for each in found}
        later = _consequences(tried, action)
        found += _grounded_in(real, action, [each for each in later if each[1].axiom not in known])
    return sorted(found, key=lambda o: (o.axiom.is_default, o.axiom.origin is Origin.BUILT_IN))


def enabled_by(beliefs: Beliefs, later: Mapping[int, Action]) -> Iterator[Enabling]:
    """Of the actions at these later steps, those from which this step's removed an obstacle."""
    moment = beliefs.moment
    after = beliefs.analyzer.beliefs(moment.then(moment.actions[moment.step]))
    waiting, sizes = iter(later), chain([1], repeat(_ACTIONS_AT_ONCE))
    while steps := list(islice(waiting, next(sizes))):
        then = {step: occurs(later[step].term, moment.step, False) for step in steps}
        next_ = {step: occurs(later[step].term, moment.step + 1, False) for step in steps}
        proofs = after.prove(*then.values(), *next_.values(), with_last_step=True)
        for step in steps:
            still = {_identity(beliefs, proof) for proof in proofs.get(next_[step], ())}
            gone = [p for p in proofs.get(then[step], ()) if _identity(beliefs, p) not in still]
            if gone:
                yield Enabling(step, _forbidden_by(gone))


def remembers(analyzer: Analyzer) -> bool:
    """Whether what stands against an action may depend on the steps before it."""
    against = (Term("occurs", (ANY, ANY), True), holds(Term("stable", (ANY,)), ANY, False))
    return analyzer.slice_for((*against, Term(VIOLATED, (ANY,)))).reads_history


def _forbidden_by(proofs: Iterable[Derivation]) -> tuple[Obstacle, ...]:
    return tuple(Obstacle("forbidden", p.axiom, p, *grounds(p)) for p in proofs if p.axiom)


def grounds(proof: Derivation) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """A rule instance's premises, and beneath them the first facts that speak for themselves."""

    def is_plain(node: Derivation) -> bool:
        return node is not proof and is_self_evident(node)

    facts, absent = [], list(proof.absent)
    for node in proof.walk(is_plain):
        if is_plain(node) or node.axiom is None:
            continue
        added = node is proof or node.axiom.origin is not Origin.BUILT_IN
        facts += [
            premise.literal
            for premise in node.because
            if (node is proof or is_self_evident(premise) or not premise.because)
            and (added or fluent_name(premise.literal) != "tower_height")
        ]
        absent += node.absent if added else ()
    return tuple(dict.fromkeys(facts)), tuple(dict.fromkeys(absent))


def underlying(proof: Derivation) -> list[Term]:
    """The grounds of a conclusion, without those that only follow from the others."""
    derived = {each.literal for each in proof.because if each.because and not is_self_evident(each)}
    return [fact for fact in grounds(proof)[0] if fact not in derived]


def is_self_evident(node: Derivation) -> bool:
    built_in = node.axiom is None or node.axiom.origin is Origin.BUILT_IN
    return built_in and fluent_name(node.literal) in _SELF_EVIDENT


def _has_an_outcome(scene: Scene, action: Action) -> bool:
    """Whether there is a state after it to look at, be it allowed or not."""
    if action.support is None:
        return scene.held is None and scene.is_clear(action.thing)
    return scene.held == action.thing != action.support


def _consequences(beliefs: Beliefs, action: Action) -> list[tuple[ObstacleKind, Derivation]]:
    """The rules that fire against an action once it is taken, or against the state after it."""
    step, book = beliefs.moment.step, beliefs.analyzer.book
    unstable = [holds(Term("stable", (ANY,)), at, False) for at in (step, step + 1)]
    done = occurs(action.term, step)
    after = beliefs.analyzer.beliefs(beliefs.moment.then(action))
    proofs = after.prove(*unstable, Term(VIOLATED, (ANY,)), done.complement(), with_last_step=True)

    def is_new(proof: Derivation) -> bool:
        if proof.literal.name == "holds":
            # Only making an object unstable counts, since a scene may begin that way.
            before = proofs.get(book.at_step(proof.literal, step), ())
            return not any(_is_usual(proof) or not _is_usual(old) for old in before)
        mentioned = [*(node.literal for node in proof.walk()), *proof.absent]
        steps = {book.step_of(each) for each in mentioned} - {None}
        return (
            done in mentioned
            or done.complement() in mentioned
            or steps <= {step + 1}
            or step + 1 in steps
        )

    return [
        (_KINDS[literal.name], proof)
        for literal, group in proofs.items()
        for proof in group
        if is_new(proof)
    ]


def _is_usual(proof: Derivation) -> bool:
    return bool(proof.axiom and proof.axiom.is_default)


def _identity(beliefs: Beliefs, proof: Derivation) -> tuple[Axiom | None, tuple[Term, ...]]:
    """Equal for the same instance of a rule at two steps."""
    premises = (*(each.literal for each in proof.because), *proof.absent)
    return proof.axiom, tuple(beliefs.analyzer.book.at_step(each, ANY) for each in premises)


def _grounded_in(
    real: Beliefs, action: Action, proofs: list[tuple[ObstacleKind, Derivation]]
) -> list[Obstacle]:
    """Obstacles from derivations about a supposed state, citing only what is really so."""
    book, step = real.analyzer.book, real.moment.step

    def now(literal: Term) -> Term:
        then = book.step_of(literal)
        return literal if isinstance(then, int) and then < step else book.at_step(literal, step)

    asked = [node.literal for _, proof in proofs for node in islice(proof.walk(), 1, _MOST_CHECKED)]
    asked += [literal for _, proof in proofs for literal in proof.absent]
    true = set(real.find(*dict.fromkeys(map(now, asked))))
    # What follows from the supposed move is no ground, even if it happens to be so already.
    moved = {each for each in asked if action.thing in each.constants() and now(each) not in true}
    found = []
    for kind, proof in proofs:
        if proof.axiom is None:
            continue

        def is_real(node: Derivation, root: Derivation = proof) -> bool:
            is_so = node is not root and now(node.literal) in true
            return is_so and moved.isdisjoint(each.literal for each in node.walk())

        told = set(grounds(proof)[0])
        frontier = [node for node in proof.walk(is_real) if is_real(node)]
        deeper = [node for top in frontier for node in top.walk() if node.literal in told]
        facts = dict.fromkeys(now(node.literal) for node in (*frontier, *deeper) if is_real(node))
        missing = (a for a in map(now, proof.absent) if not any(covers(a, each) for each in true))
        found.append(Obstacle(kind, proof.axiom, proof, tuple(facts), tuple(missing)))
    return found
