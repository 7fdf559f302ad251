"""Obstacles and exceptions, as the reasons in an answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from .....asp.analysis.analyzer import Beliefs
from .....asp.analysis.obstacles import is_self_evident
from .....world.answers import Kind, Message, Ref, Slot, message
from .....world.explanations import Obstacle
from .....world.goals import Instance, Plan
from .....world.logic import ANY, Aggregate, Axiom, Comparison, Not, Origin, Term, parts
from ...session import Session
from .citing import added_rules, citation, proof_line, sentence
from .explanation import Explanation, explanation
from .facts import Fact, Tense, facts_phrase, is_lasting, things_in
from .grounds import grounds_of_literals

_MOST_RULES_SAID = 4


def reasons(
    session: Session,
    beliefs: Beliefs,
    found: Sequence[Obstacle],
    tense: Tense,
    kind: Kind = "why_not",
    opening: str = "reason.first",
    **slots: Slot,
) -> Explanation:
    """A sentence for each rule that stands in the way, with the facts that make it apply."""
    by_rule: dict[Axiom, list[Obstacle]] = {}
    for obstacle in found:
        by_rule.setdefault(obstacle.axiom, []).append(obstacle)
    groups = list(by_rule.values())[: 1 if session.detail == "brief" else _MOST_RULES_SAID]
    said: list[Message] = []
    for group in groups:
        because, *rules_said = reason(session, beliefs, group, tense)
        said += (message("reason.also" if said else opening, reason=because, **slots), *rules_said)
    cited = [obstacle for group in groups for obstacle in group]
    literals = tuple(dict.fromkeys(fact for obstacle in cited for fact in obstacle.facts))
    proof = (
        proof_line(each.derivation, beliefs.moment, tense if _is_real(each) else "would")
        for each in cited
    )
    deeper = partial(grounds_of_obstacles, session, beliefs, cited, tense)
    about = (thing for each in cited for literal in each.absent for thing in things_in(literal))
    answer = explanation(kind, *said, literals=literals, about=about, proof=proof, deeper=deeper)
    return replace(answer, grounds=deeper)


def reason(
    session: Session,
    beliefs: Beliefs,
    group: Sequence[Obstacle],
    tense: Tense,
    with_step: bool = True,
) -> list[Message]:
    """A clause for the facts behind instances of one rule, then sentences that cite the rules."""
    axiom = group[0].axiom
    direct, beneath = _premises(beliefs, group, with_absent=session.detail == "full")
    if not direct:
        return [citation(axiom, with_evidence=False)]
    said = facts_phrase(sorted(direct, key=is_lasting, reverse=True), tense)
    is_timed = tense != "present" and beliefs.moment.actions and not all(map(is_lasting, direct))
    if with_step and is_timed:
        said = message("tense.then", what=said, step=beliefs.moment.step)
    if beneath:
        said = message("reason.since", facts=said, grounds=facts_phrase(beneath, tense))
    goes_without_saying = axiom.origin is Origin.BUILT_IN and group[0].kind == "forbidden"
    if session.detail == "brief" or goes_without_saying:
        return [said]
    # Facts alone do not show where a helper predicate draws its line.
    helpers = added_rules(premise for each in group for premise in each.derivation.because)
    rules = dict.fromkeys([axiom, *filter(_has_a_threshold, helpers)][:2])
    return [said, *(sentence(citation(rule, session.detail == "full")) for rule in rules)]


def grounds_of_obstacles(
    session: Session, beliefs: Beliefs, found: Sequence[Obstacle], tense: Tense
) -> Explanation:
    literals = list(dict.fromkeys(fact for each in found for fact in each.facts))
    absent = list(dict.fromkeys(literal for each in found for literal in each.absent))
    rules = list(dict.fromkeys(each.axiom for each in found))
    return grounds_of_literals(session, beliefs, literals, tense, rules, absent)


def is_permanent(obstacle: Obstacle) -> bool:
    """Whether it rests on statics alone, which no move can change."""
    return all(map(is_lasting, (*obstacle.facts, *obstacle.absent)))


def _premises(
    beliefs: Beliefs, group: Sequence[Obstacle], with_absent: bool
) -> tuple[list[Fact], list[Fact]]:
    """The rule's own premises, and the facts from which those of them that need it follow."""
    book = beliefs.analyzer.book
    timeless = partial(book.at_step, step=ANY)
    present = list(dict.fromkeys(fact for obstacle in group for fact in obstacle.facts))
    # What an attribute is not matters little beside what it is.
    absent = dict.fromkeys(
        each
        for obstacle in group
        for each in obstacle.absent
        if with_absent or not present or not each.name.startswith("has_")
    )
    derived = (
        node
        for obstacle in group
        for node in obstacle.derivation.because
        if not is_self_evident(node) and timeless(node.literal) in map(timeless, present)
    )
    inner = [(n.literal, *n.absent) for top in derived for n in top.walk()]
    own = [(*(n.literal for n in o.derivation.because), *o.derivation.absent) for o in group]
    lower = set(map(timeless, chain(*inner))) - set(map(timeless, chain(*own)))
    direct: list[Fact] = []
    beneath: list[Fact] = []
    for literal in (*present, *absent):
        fact = Not(book.unfolded(literal)) if literal in absent else literal
        (beneath if timeless(literal) in lower else direct).append(fact)
    return list(dict.fromkeys(direct)), list(dict.fromkeys(beneath))


def _has_a_threshold(rule: Axiom) -> bool:
    return any(
        isinstance(premise, Aggregate)
        or (isinstance(premise, Comparison) and any(isinstance(p, int) for p in parts(premise)))
        for premise in rule.body
    )


def warn_of_exceptions(plan: Plan) -> tuple[Message, ...]:
    """What the robot should own up to about a plan that overrides defaults."""
    by_conclusion: dict[object, Instance] = {}
    for instance in plan.exceptions:
        head = instance.head
        by_conclusion.setdefault(head.args[0] if head and head.args else head, instance)
    warnings = [_warning(instance) for instance in by_conclusion.values()]
    more = [message("exception.more", count=len(warnings) - 2)] * (len(warnings) > 3)
    return (*warnings[: 2 if more else 3], *more)


def _warning(instance: Instance) -> Message:
    match instance.head:
        case Term("holds", (Term("stable", (str(thing),)), _), True):
            facts = tuple(each for each in instance.literals if each.name not in ("object", "step"))
            if len(facts) == 1 and things_in(facts[0])[:1] == [thing]:
                return message("exception.unstable_itself", thing=Ref(thing), fact=facts[0])
            why = facts_phrase(facts, "present") if facts else citation(instance.axiom, False)
            return message("exception.unstable", thing=Ref(thing), facts=why)
    return message("exception.other", rule=citation(instance.axiom, with_evidence=False))


def _is_real(obstacle: Obstacle) -> bool:
    """Whether its derivation is about how things were, and not about a supposed state."""
    direct = all(each.literal in obstacle.facts for each in obstacle.derivation.because)
    return obstacle.kind == "forbidden" and direct
