"""Obstacles and exceptions, as the reasons in an answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from .....asp.analysis.analyzer import Beliefs
from .....world.answers import Kind, Message, Ref, Slot, message
from .....world.explanations import Obstacle
from .....world.goals import Instance, Plan
from .....world.logic import Axiom, Not, Origin, Term
from ...session import Session
from .citing import Tense, added_rules, at_step, citation, facts_phrase, is_lasting, proof_line
from .explanation import Explanation, explanation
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
    said = [
        message(
            opening if not index else "reason.also",
            reason=reason(session, beliefs, group, tense),
            **slots,
        )
        for index, group in enumerate(groups)
    ]
    cited = [obstacle for group in groups for obstacle in group]
    literals = tuple(dict.fromkeys(fact for obstacle in cited for fact in obstacle.facts))
    proof = (
        proof_line(each.derivation, beliefs.moment, tense if _is_real(each) else "would")
        for each in cited
    )
    rules = [group[0].axiom for group in groups]
    deeper = partial(grounds_of_literals, session, beliefs, literals, tense, rules)
    answer = explanation(kind, *said, literals=literals, proof=proof, deeper=deeper)
    return replace(answer, grounds=deeper)


def reason(
    session: Session,
    beliefs: Beliefs,
    group: Sequence[Obstacle],
    tense: Tense,
    with_step: bool = True,
) -> Slot:
    """The facts behind instances of one rule, and the rule unless it goes without saying."""
    axiom = group[0].axiom
    facts = premises(beliefs, group, with_absent=session.detail == "full")
    if not facts:
        return citation(axiom)
    said = facts_phrase(facts, tense)
    if (
        with_step
        and tense != "present"
        and beliefs.moment.actions
        and not all(is_lasting(_literal(fact)) for fact in facts)
    ):
        said = at_step(said, beliefs.moment.step)
    if session.detail == "brief" or (
        axiom.origin is Origin.BUILT_IN and group[0].kind == "forbidden"
    ):
        return said
    helpers = added_rules(b for each in group for b in each.derivation.because if _is_real(each))
    rules = [axiom, *(r for r in helpers if r.body and r.origin is not Origin.BUILT_IN)][:2]
    cited = tuple(citation(rule, session.detail == "full") for rule in dict.fromkeys(rules))
    return message("reason.by_rule", facts=said, rules=cited)


def premises(beliefs: Beliefs, group: Sequence[Obstacle], with_absent: bool) -> list[Term | Not]:
    """What an attribute is not matters little beside what it is."""
    present = [fact for obstacle in group for fact in obstacle.facts]
    absent = [
        Not(beliefs.analyzer.book.unfolded(each))
        for obstacle in group
        for each in obstacle.absent
        if with_absent or not present or not each.name.startswith("has_")
    ]
    return list(dict.fromkeys([*present, *absent]))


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
            if len(facts) == 1 and next(iter(_things(facts[0])), None) == thing:
                return message("exception.unstable_itself", thing=Ref(thing), fact=facts[0])
            why = facts_phrase(facts, "present") if facts else citation(instance.axiom, False)
            return message("exception.unstable", thing=Ref(thing), facts=why)
    return message("exception.other", rule=citation(instance.axiom, with_evidence=False))


def _things(literal: Term) -> list[str]:
    inner = literal.args[0] if literal.name == "holds" else literal
    return list(inner.constants())[inner.name == "relation" :] if isinstance(inner, Term) else []


def _literal(premise: Term | Not) -> Term:
    return premise.literal if isinstance(premise, Not) else premise


def _is_real(obstacle: Obstacle) -> bool:
    """Whether its derivation is about how things were, and not about a supposed state."""
    direct = all(each.literal in obstacle.facts for each in obstacle.derivation.because)
    return obstacle.kind == "forbidden" and direct
