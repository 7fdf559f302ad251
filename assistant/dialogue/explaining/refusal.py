"""Why a goal cannot be reached, and why a new rule cannot be accepted."""

from dataclasses import replace

from ....asp.analysis.analyzer import Analyzer, Beliefs
from ....asp.analysis.obstacles import forbidding, grounds, obstacles
from ....asp.analysis.opposition import opponents
from ....world.actions import Action
from ....world.answers import Message, Ref, message
from ....world.explanations import Derivation, Obstacle
from ....world.goals import Condition, Goal, Impossible, Instance, Rests
from ....world.history import Episode
from ....world.logic import Axiom, Origin, Term
from ....world.scene import HAND, TABLE
from ..session import Session
from .composing.citing import citation
from .composing.explanation import Explanation, explanation
from .composing.facts import Tense
from .composing.reasons import is_permanent, reasons
from .composing.supposing import ready_to_put, stack_on

_MOST_CONDITIONS_TRIED = 4


def refused(session: Session, goal: Goal, cause: Impossible) -> Episode:
    return Episode(goal, session.axioms, (session.scene,), (), "refused", refusal=cause)


def refusal_of(
    session: Session, episode: Episode, opening: str = "reason.first", tense: Tense = "present"
) -> Explanation:
    """The planner's smallest cause, traced to facts that hold where the plan would have begun."""
    cause = episode.refusal
    assert cause is not None
    beliefs = session.analyzer(episode.axioms).beliefs(episode.states[-1])
    goal = Goal(cause.conditions or episode.goal.conditions, cause.untouched)
    found = _obstacles(beliefs, cause)
    if found:
        answer = reasons(session, beliefs, found, tense, opening=opening, goal=goal)
    else:
        said = message(opening, reason=_without_a_rule(cause), goal=goal)
        answer = explanation("why_not", said)
    if cause.untouched and opening == "reason.first":  # the other openings repeat the whole goal
        answer = answer.then(
            message("refusal.untouched", things=tuple(map(Ref, sorted(cause.untouched))))
        )
    elif found and cause.no_room:
        answer = answer.then(message("refusal.no_room_either"))
    about = [thing for c in goal.conditions[:12] for thing in mentioned(c)]
    return replace(answer, about=(*answer.about, *cause.untouched, *about * (not answer.literals)))


def contradictions(session: Session, axiom: Axiom) -> tuple[bool, tuple[Message, ...]]:
    """Whether a taught rule can be kept, and what the robot knows against it."""
    rivals = opponents(axiom, session.axioms, session.scene)
    if rivals:
        is_flat = not (axiom.is_default or rivals[0].is_default)
        key = (
            "contradiction"
            if is_flat
            else "yields"
            if axiom.is_default and not rivals[0].is_default
            else "tension"
            if axiom.is_default
            else "exception"
        )
        return not is_flat, (message(f"teaching.{key}", rule=citation(rivals[0], False)),)
    if axiom.head is None or not axiom.is_default:
        clash = Analyzer((*session.axioms, axiom)).beliefs(session.scene).conflict()
        if clash and clash.axiom == axiom:
            return False, (message("teaching.scene"),)
    return True, ()


def _obstacles(beliefs: Beliefs, cause: Impossible) -> list[Obstacle]:
    blamed = {instance.axiom for instance in cause.rules}
    found: list[Obstacle] = []
    for wanted in cause.conditions[:_MOST_CONDITIONS_TRIED]:
        if isinstance(wanted, Rests):
            found += (o for o in _lasting(beliefs, wanted) if not o.axiom.is_default)
    if len(cause.conditions) > 1:
        found = [each for each in found if each.axiom in blamed]
    elif blamed & {each.axiom for each in found}:
        found = [each for each in found if each.axiom in blamed or is_permanent(each)]
    explained = {each.axiom for each in found}
    rest = [
        each
        for each in cause.rules
        if each.axiom not in explained
        and (each.axiom.origin is not Origin.BUILT_IN or _is_static(each))
    ]
    return [
        *found,
        *(_from_planner(beliefs, each) for each in rest[:12]),
        *_in_the_way(beliefs, cause, rest),
    ]


def _lasting(beliefs: Beliefs, wanted: Rests) -> list[Obstacle]:
    """What would forbid a placement even with everything else out of the way."""
    if wanted.support == HAND:
        return []
    moment = beliefs.moment
    ready = moment.with_scene(ready_to_put(moment.scene, wanted.thing, wanted.support, True))
    return obstacles(beliefs, Action(wanted.thing, wanted.support), ready)


def _is_static(instance: Instance) -> bool:
    return not any(each.name == "holds" for each in instance.literals)


def _from_planner(beliefs: Beliefs, instance: Instance) -> Obstacle:
    """The planner's instance may be of a state that never comes about: cite only what is so."""
    book, step = beliefs.analyzer.book, beliefs.moment.step
    if instance.head and instance.head.name == "occurs":
        for group in beliefs.prove(book.at_step(instance.head, step)).values():
            if same := [each for each in group if each.axiom == instance.axiom]:
                return Obstacle("forbidden", instance.axiom, same[0], *grounds(same[0]))
    premises = [
        book.at_step(e, step) for e in instance.literals if e.name not in ("object", "step")
    ]
    true = beliefs.prove(*premises)
    because = tuple(true[each][0] if each in true else Derivation(each) for each in premises)
    proof = Derivation(instance.head or Term("violated"), instance.axiom, because)
    return Obstacle("violation", instance.axiom, proof, tuple(p for p in premises if p in true))


def _in_the_way(beliefs: Beliefs, cause: Impossible, rules: list[Instance]) -> list[Obstacle]:
    """How an object that may not be moved blocks those that the goal names."""
    scene = beliefs.moment.scene
    named = {thing for condition in cause.conditions for thing in mentioned(condition)}
    stuck = cause.untouched | {c for each in rules if each.head for c in each.head.constants()}
    covered = [t for t in scene.things if t in named and (stuck - {t}) & set(stack_on(scene, t))]
    pickups = forbidding(beliefs, [Action(thing) for thing in covered[:_MOST_CONDITIONS_TRIED]])
    return [
        obstacle
        for thing, group in zip(covered, pickups, strict=False)
        for obstacle in group
        if obstacle.axiom.origin is Origin.BUILT_IN
        and any((stuck - {thing}) & set(fact.constants()) for fact in obstacle.facts)
    ]


def _without_a_rule(cause: Impossible) -> Message:
    if cause.no_room:
        return message("refusal.room")
    if cause.untouched:
        return message("refusal.must_move", things=tuple(map(Ref, sorted(cause.untouched))))
    return message("refusal.conflict" if len(cause.conditions) > 1 else "refusal.no_way")


def mentioned(condition: Condition) -> list[str]:
    other = getattr(condition, "support", None) or getattr(condition, "reference", None)
    return [condition.thing, *([other] if other not in (None, TABLE, HAND) else [])]
