"""Why a goal cannot be reached, and why a new rule cannot be accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ....asp.analysis.analyzer import Analyzer, Beliefs
from ....asp.analysis.obstacles import forbidding, grounds, obstacles
from ....asp.analysis.opposition import opponents
from ....world.actions import Action
from ....world.answers import Message, Ref, message
from ....world.explanations import Derivation, Obstacle
from ....world.geometry import is_met
from ....world.goals import Condition, Goal, Impossible, Instance, Rests
from ....world.history import Episode
from ....world.logic import Axiom, Origin, Term
from ....world.scene import HAND, TABLE
from ..session import Session
from .composing.citing import citation
from .composing.explanation import Explanation, explanation
from .composing.facts import Tense, is_lasting, things_in
from .composing.grounds import origin_of_rules
from .composing.reasons import is_permanent, reasons
from .composing.supposing import arranged, ready_to_put, stack_on

_MOST_CONDITIONS_TRIED = 4
_MOST_RULES_TRIED = 6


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
    covers, stuck = _in_the_way(beliefs, cause, found)
    answer = explanation("why_not")
    for ready, group, when in [
        (beliefs, covers, tense),
        (beliefs, found, tense),
        *_on_the_way(beliefs, cause, found),
    ]:
        if group and not (answer.messages and session.detail == "brief" and not covers):
            key = "refusal.stuck" if stuck and group is found else "reason.also"
            key = key if answer.messages else opening
            said = reasons(session, ready, group, when, opening=key, goal=goal, things=stuck)
            answer = answer.joined(
                said if ready is beliefs else _as_far_as_real(said, beliefs, group)
            )
    has_rules = bool(answer.messages)
    if not has_rules:
        answer = answer.then(message(opening, reason=_without_a_rule(cause), goal=goal))
    if cause.untouched and opening == "reason.first":  # the other openings repeat the whole goal
        answer = answer.then(
            message("refusal.untouched", things=tuple(map(Ref, sorted(cause.untouched))))
        )
    elif has_rules and cause.no_room:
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
        found = [each for each in found if each.axiom in blamed and is_permanent(each)]
    elif blamed & {each.axiom for each in found}:
        found = [each for each in found if each.axiom in blamed or is_permanent(each)]
    # A placement that the goal names is judged where it would be made, and not as things stand.
    named = {Action(c.thing, c.support).term for c in cause.conditions if isinstance(c, Rests)}
    for instance in _unexplained(cause, found):
        obstacle = _in_force_now(beliefs, instance)
        if obstacle and (
            is_permanent(obstacle) or obstacle.derivation.literal.args[0] not in named
        ):
            found.append(obstacle)
    return found


def _unexplained(cause: Impossible, found: Sequence[Obstacle]) -> list[Instance]:
    explained = {each.axiom for each in found}
    return [
        each
        for each in cause.rules
        if each.axiom not in explained
        and (each.axiom.origin is not Origin.BUILT_IN or _is_static(each))
    ][:_MOST_RULES_TRIED]


def _lasting(beliefs: Beliefs, wanted: Rests) -> list[Obstacle]:
    """What would forbid a placement even with everything else out of the way."""
    if wanted.support == HAND:
        return []
    moment = beliefs.moment
    ready = moment.with_scene(ready_to_put(moment.scene, wanted.thing, wanted.support, True))
    return obstacles(beliefs, Action(wanted.thing, wanted.support), ready)


def _is_static(instance: Instance) -> bool:
    return not any(each.name == "holds" for each in instance.literals)


def _in_force_now(beliefs: Beliefs, instance: Instance) -> Obstacle | None:
    """The planner's instance of an executability condition, if it fires as things stand."""
    if instance.head and instance.head.name == "occurs":
        denial = beliefs.analyzer.book.at_step(instance.head, beliefs.moment.step)
        for proof in beliefs.prove(denial).get(denial, ()):
            if proof.axiom == instance.axiom:
                return Obstacle("forbidden", instance.axiom, proof, *grounds(proof))
    return None


def _on_the_way(
    beliefs: Beliefs, cause: Impossible, found: Sequence[Obstacle]
) -> Iterator[tuple[Beliefs, list[Obstacle], Tense]]:
    """Rules that apply only once part of the goal is done, each with the state in which it does."""
    waiting = {each.axiom: each for each in _unexplained(cause, found)}
    placements = [c for c in cause.conditions if isinstance(c, Rests) and c.support != HAND]
    scene = beliefs.moment.scene
    supports = {each.support for each in placements}
    placements.sort(key=lambda each: each.thing in supports)  # the top of a tower goes on last
    for last in sorted(placements, key=lambda each: is_met(scene, each) is True)[
        :_MOST_CONDITIONS_TRIED
    ]:
        if waiting and (almost := arranged(scene, (c for c in placements if c != last))):
            ready = beliefs.analyzer.beliefs(ready_to_put(almost, last.thing, last.support, True))
            for each in obstacles(ready, Action(last.thing, last.support)):
                if waiting.pop(each.axiom, None):
                    facts, absent = grounds(each.derivation)
                    yield ready, [replace(each, facts=facts, absent=absent)], "would"
    for axiom, instance in waiting.items():
        book = beliefs.analyzer.book
        facts = tuple(book.at_step(e, 0) for e in instance.literals if e.name != "occurs")
        proof = Derivation(instance.head or Term("violated"), axiom, tuple(map(Derivation, facts)))
        yield beliefs.analyzer.beliefs(scene), [Obstacle("violation", axiom, proof, facts)], "would"


def _as_far_as_real(said: Explanation, real: Beliefs, found: Sequence[Obstacle]) -> Explanation:
    """What is only supposed is not believed, and so is neither cited nor traced."""
    statics = tuple(real.find(*filter(is_lasting, said.literals)))
    about = (*said.about, *(thing for each in said.literals for thing in things_in(each)))
    deeper = partial(origin_of_rules, [each.axiom for each in found])
    return replace(said, literals=statics, about=about, deeper=deeper, grounds=deeper)


def _in_the_way(
    beliefs: Beliefs, cause: Impossible, found: Sequence[Obstacle]
) -> tuple[list[Obstacle], tuple[Ref, ...]]:
    """How objects that may not be moved cover those that the goal names, and which they are."""
    scene = beliefs.moment.scene
    named = {thing for condition in cause.conditions for thing in mentioned(condition)}
    placed = {condition.thing for condition in cause.conditions}
    banned = set()
    for each in found:
        match each.derivation.literal:
            case Term("occurs", (Term(verb, (_, str(thing), *_)), _), True):
                banned |= {thing} if verb == "pickup" or thing not in placed else set()
    stuck = cause.untouched | banned
    in_the_way = {
        t: {*stack_on(scene, t), *scene.resting_on(HAND)} for t in scene.things if t in named
    }
    covered = [thing for thing, others in in_the_way.items() if stuck & others]
    covered = [] if banned & placed else covered[:_MOST_CONDITIONS_TRIED]
    covers = [
        obstacle
        for thing, group in zip(covered, forbidding(beliefs, [*map(Action, covered)]), strict=True)
        for obstacle in group
        if obstacle.axiom.origin is Origin.BUILT_IN
        and any((stuck - {thing}) & set(fact.constants()) for fact in obstacle.facts)
    ]
    loads = banned & {load for thing in covered for load in in_the_way[thing]}
    return covers, tuple(map(Ref, sorted(loads)))


def _without_a_rule(cause: Impossible) -> Message:
    if cause.no_room:
        return message("refusal.room")
    if cause.untouched:
        return message("refusal.must_move", things=tuple(map(Ref, sorted(cause.untouched))))
    return message("refusal.conflict" if len(cause.conditions) > 1 else "refusal.no_way")


def mentioned(condition: Condition) -> list[str]:
    other = getattr(condition, "support", None) or getattr(condition, "reference", None)
    return [condition.thing, *([other] if other not in (None, TABLE, HAND) else [])]
