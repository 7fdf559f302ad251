"""Supposed actions and changed scenes. Nothing moves."""

from dataclasses import replace

from ....asp.analysis.obstacles import underlying
from ....world.answers import Message, Ref, message
from ....world.explanations import Derivation
from ....world.goals import Goal, Impossible, Plan, Unfinished
from ....world.history import Episode
from ....world.logic import ANY, Term, holds
from ....world.requests import Claim, WhatIf
from ....world.scene import Scene
from ..session import Session
from .beliefs import findings, verdict
from .composing.citing import added_rules, citation, proof_line, sentence
from .composing.explanation import Explanation, explanation
from .composing.facts import facts_phrase, tensed
from .composing.grounds import claim_phrase
from .composing.locating import episodes, unfinished
from .composing.reasons import warn_of_exceptions
from .composing.supposing import arranged, with_attributes, without
from .plans import describe, length
from .previews import foreseen
from .refusal import mentioned, refusal_of

_WATCHED = (("stable", False), ("occluded", True))
_MOST_CHANGES_SAID = 3


def what_if(session: Session, request: WhatIf) -> Explanation:
    answer = _supposing(session, request)
    about = (
        *request.absent,
        *answer.about,
        *(c for each in answer.literals for c in each.constants()),
    )
    # What follows from a supposition is not believed, so only what is so anyway is cited.
    real = session.beliefs(session.scene).find(
        *(e for e in answer.literals if e.name.startswith("has_"))
    )
    return replace(answer, kind="what_if", literals=tuple(real), about=about)


def _supposing(session: Session, request: WhatIf) -> Explanation:
    topic = None if request.doing or request.then else _goal_in_question(session, request)
    then = _supposed(topic.states[0], request) if topic else None
    if topic and then and (compared := _compared(session, topic, then)):
        changes = _changes(session, topic.states[0], then)
        return compared.joined(changes) if changes else compared
    scene = _supposed(session.scene, request)
    if scene is None:
        return explanation("what_if", message("what_if.cannot_be"))
    lead_in = explanation("what_if")
    if request.doing:
        result = session.plan(request.doing, scene)
        if isinstance(result, Unfinished):
            return replace(explanation("what_if", unfinished(result)), status="failed")
        if isinstance(result, Impossible):
            return _against_the_rules(session, scene, request, result)
        if request.then is None:
            lead_in = lead_in.then(_effort(request.doing, result))
        scene = foreseen(session, scene, request.doing, result).states[-1]
    if isinstance(request.then, Claim):
        return verdict(session, session.beliefs(scene), [request.then], "would")
    if request.then:
        return _could_then(session, scene, request.then)
    if not request.doing:
        lead_in = _uncovered(session.scene, scene)
    calm = explanation("what_if", message("what_if.no_trouble"))
    changes = _changes(session, session.scene, scene)
    guesses = _guesses(session, session.scene, scene)
    is_doubted = any(each.key == "what_if.doubted" for each in guesses)
    return lead_in.joined(changes or (explanation("what_if") if is_doubted else calm)).then(
        *guesses
    )


def _guesses(session: Session, before: Scene, after: Scene) -> list[Message]:
    """The network's word on what would be newly stacked, where the rules are silent."""
    stacked = [
        t for t, on in after.supports.items() if on in after.things and on != before.supports[t]
    ]
    fluents = [Term("stable", (thing,)) for thing in stacked[-1:]]
    return [
        message(
            "what_if.guessed" if each.true else "what_if.doubted",
            claim=claim_phrase(Claim(each.fluent), "would"),
            percent=round(100 * each.guess.confidence),
        )
        for each in findings(session, session.beliefs(after), fluents)
        if each.guess
    ]


def _supposed(scene: Scene, request: WhatIf) -> Scene | None:
    if _needs(request, request.absent):
        return None
    changed = with_attributes(without(scene, request.absent), request.attributes)
    return arranged(changed, request.placed)


def _uncovered(before: Scene, after: Scene) -> Explanation:
    things = [thing for thing in after.things if after.is_clear(thing) > before.is_clear(thing)]
    facts = [holds(Term("clear", (thing,)), 0) for thing in things]
    return explanation(
        "what_if", *[sentence(facts_phrase(facts, "would"))] * bool(facts), about=things
    )


def _needs(request: WhatIf, absent: frozenset[str]) -> bool:
    """Whether the question also speaks of an object that it supposes away."""
    goals = [each for each in (request.doing, request.then) if isinstance(each, Goal)]
    conditions = (*request.placed, *(c for goal in goals for c in goal.conditions))
    terms = (
        *request.attributes,
        *([request.then.fluent] if isinstance(request.then, Claim) else []),
    )
    named = {t for c in conditions for t in mentioned(c)} | {
        c for term in terms for c in term.constants()
    }
    return bool(named & absent)


def _goal_in_question(session: Session, request: WhatIf) -> Episode | None:
    """A changed scene is held against the goal just previewed, refused or reached."""
    episode = next(episodes(session), None)
    if episode is None or any(request.absent & {*mentioned(c)} for c in episode.goal.conditions):
        return None
    if set(episode.goal.conditions) <= set(request.placed):
        return None
    changed = {*request.absent, *(c.thing for c in request.placed)}
    changed |= {str(attribute.args[0]) for attribute in request.attributes}
    involved = {t for action in episode.actions for t in action.arguments}
    involved |= {t for c in episode.goal.conditions for t in mentioned(c)}
    return episode if episode.outcome == "previewed" or changed & involved else None


def _compared(session: Session, topic: Episode, scene: Scene) -> Explanation | None:
    """None if it would have made no difference to a goal that is over and done with."""
    goal = replace(topic.goal, untouched=topic.goal.untouched & scene.things.keys())
    result = session.plan(goal, scene)
    before = session.plan(topic.goal, topic.states[0])
    steps_before, steps_now = (isinstance(p, Plan) and (len(p.actions),) for p in (before, result))
    if steps_before == steps_now and topic.states[0] is not session.scene:
        return None
    if not isinstance(result, Plan):
        return _not_possible(session, scene, goal, result)
    answer = describe(session, foreseen(session, scene, goal, result))
    took = length(result.actions)
    if not result.actions:
        said = message("what_if.nothing_to_do", goal=goal)
    elif not isinstance(before, Plan):
        said = message("what_if.now_possible", goal=goal, length=took)
    else:
        saved = len(before.actions) - len(result.actions)
        key = "fewer" if saved > 0 else "more" if saved else "same"
        said = message(
            f"what_if.{key}",
            goal=goal,
            length=took,
            difference=length((before if saved > 0 else result).actions[: abs(saved)], brief=True),
        )
    steps = answer.messages if session.detail == "full" else ()
    return replace(answer, messages=(said, *steps))


def _could_then(session: Session, scene: Scene, goal: Goal) -> Explanation:
    result = session.plan(goal, scene)
    if not isinstance(result, Plan):
        return _not_possible(session, scene, goal, result).after(
            *[message("no")] * isinstance(result, Impossible)
        )
    answer = describe(session, foreseen(session, scene, goal, result))
    if not result.actions:
        return replace(answer, messages=(message("what_if.nothing_to_do", goal=goal),))
    wanted = {condition.thing for condition in goal.conditions}
    first = tuple(dict.fromkeys(Ref(a.thing) for a in result.actions if a.thing not in wanted))
    key = "what_if.could_after" if 0 < len(first) <= 6 else "what_if.could"
    said = message(key, goal=goal, length=length(result.actions), things=first)
    return replace(answer, messages=(said, *warn_of_exceptions(result)))


def _not_possible(
    session: Session, scene: Scene, goal: Goal, result: Impossible | Unfinished
) -> Explanation:
    if isinstance(result, Unfinished):
        return explanation("what_if", unfinished(result))
    episode = Episode(goal, session.axioms, (scene,), (), "refused", refusal=result)
    return refusal_of(session, episode, opening="what_if.could_not", tense="would")


def _against_the_rules(
    session: Session, scene: Scene, request: WhatIf, cause: Impossible
) -> Explanation:
    """The robot would refuse; but if it did it anyway, what would follow?"""
    assert request.doing is not None
    episode = Episode(request.doing, session.axioms, (scene,), (), "refused", refusal=cause)
    forced = arranged(scene, request.doing.conditions)
    if forced and isinstance(request.then, Claim):
        return verdict(session, session.beliefs(forced), [request.then], "would").then(
            message("what_if.would_refuse")
        )
    if forced and (changes := _changes(session, scene, forced, watched=_WATCHED[:1])):
        return changes.then(message("what_if.would_refuse"))
    return refusal_of(session, episode, opening="what_if.refusing")


def _effort(goal: Goal, plan: Plan) -> Message:
    if not plan.actions:
        return message("what_if.already", goal=goal)
    return message("what_if.effort", goal=goal, length=length(plan.actions))


def _changes(
    session: Session, before: Scene, after: Scene, watched: tuple[tuple[str, bool], ...] = _WATCHED
) -> Explanation | None:
    """What the rules would newly find unstable or hidden, and what they no longer would."""
    troubles = [holds(Term(name, (ANY,)), 0, true) for name, true in watched]
    old, beliefs = session.beliefs(before).find(*troubles), session.beliefs(after)
    new = beliefs.prove(*troubles)
    begun = [group[0] for literal, group in new.items() if literal not in old]
    ended = [
        each for each in old if each not in new and set(each.constants()) <= after.things.keys()
    ]
    if not begun and not ended:
        return None
    said = [_consequence(each) for each in begun[:_MOST_CHANGES_SAID]]
    if session.detail != "brief":
        said += (sentence(citation(rule, False)) for rule in added_rules(begun[:1]))
    if ended:
        said.append(message("what_if.no_longer", facts=facts_phrase(ended, "present")))
    leaves = (node.literal for proof in begun for node in proof.walk() if node.axiom is None)
    lines = (proof_line(each, beliefs.moment, "would") for each in begun[:12])
    about = (thing for each in ended for thing in each.constants())
    return explanation("what_if", *said, literals=leaves, about=about, proof=lines)


def _consequence(proof: Derivation) -> Message:
    claim = tensed(proof.literal, "would")
    facts = underlying(proof)
    if not facts:
        return sentence(claim)
    key = "what_if.likely" if proof.axiom and proof.axiom.is_default else "what_if.sure"
    return message(key, claim=claim, facts=facts_phrase(facts, "would"))
