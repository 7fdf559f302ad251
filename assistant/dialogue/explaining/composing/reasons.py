"""Obstacles and exceptions, as the reasons in an answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from .....asp.analysis.absences import Shortfall, shortfall
from .....asp.analysis.analyzer import Beliefs
from .....asp.analysis.obstacles import is_self_evident
from .....templates.logic_literals import statement_of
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
    literals = literals_behind(beliefs, cited)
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
    lack = _shortfall(beliefs, group)
    beneath += (f for f in lack.premises if f not in (*direct, *beneath))
    direct = [fact for fact in direct if not _is_in_the_name(session, fact)]
    lapsed = [message("reason.lapsed")] * _has_lapsed(session, axiom)
    if not direct:
        return [citation(axiom, with_evidence=False), *lapsed]
    said = _with_their_steps(beliefs, direct, tense, with_step)
    if beneath:
        said = message("reason.since", facts=said, grounds=facts_phrase(beneath, tense))
    goes_without_saying = axiom.origin is Origin.BUILT_IN and group[0].kind == "forbidden"
    if session.detail == "brief" or goes_without_saying:
        return [said]
    # Facts alone do not show where a helper predicate draws its line.
    helpers = added_rules(premise for each in group for premise in each.derivation.because)
    others = [*filter(_has_a_threshold, helpers)][:1] or lack.rules[:2]
    own, *cited = (
        sentence(citation(rule, session.detail == "full"))
        for rule in dict.fromkeys([axiom, *others])
    )
    return [said, own, *lapsed, *cited]


def _has_lapsed(session: Session, axiom: Axiom) -> bool:
    """A learned rule is still the same one when its evidence has grown."""
    return axiom.origin in (Origin.TAUGHT, Origin.LEARNED) and not any(
        (rule.head, rule.body) == (axiom.head, axiom.body) for rule in session.axioms
    )


def _shortfall(beliefs: Beliefs, group: Sequence[Obstacle]) -> Shortfall:
    absent = list(dict.fromkeys(literal for each in group for literal in each.absent))
    return sum((shortfall(beliefs, each) for each in absent[:_MOST_RULES_SAID]), Shortfall())


def _is_in_the_name(session: Session, fact: Fact) -> bool:
    """Nobody needs telling that the red block is red."""
    match fact:
        case Term("has_color" | "has_shape", (str(thing), str(value)), False):
            words = session.wording.name(thing).split()
            return value in words or (value == "cube" and "block" in words)
    return False


def _with_their_steps(
    beliefs: Beliefs, facts: Sequence[Fact], tense: Tense, with_step: bool
) -> Message:
    """A rule about the history may rest on facts of earlier steps, which are always dated."""
    now, by_step = beliefs.moment.step, dict[int, list[Fact]]()
    for fact in sorted(facts, key=is_lasting, reverse=True):
        step = statement_of(fact).step
        by_step.setdefault(min(step, now) if isinstance(step, int) else now, []).append(fact)
    clauses = []
    for step, group in sorted(by_step.items()):
        said = facts_phrase(group, "past" if step < now and tense == "present" else tense)
        is_timed = tense != "present" and beliefs.moment.actions and not all(map(is_lasting, group))
        is_dated = step < now or (with_step and is_timed)
        clauses.append(message("tense.then", what=said, step=step) if is_dated else said)
    return message("fact.list", facts=tuple(clauses))


def literals_behind(beliefs: Beliefs, found: Sequence[Obstacle]) -> tuple[Term, ...]:
    facts = (fact for obstacle in found for fact in obstacle.facts)
    return tuple(dict.fromkeys((*facts, *_shortfall(beliefs, found).facts)))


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
