"""Why an action was taken: what it made possible, and so on up to what was asked for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile

from ....asp.analysis.analyzer import Beliefs
from ....asp.analysis.obstacles import enabled_by, grounds, obstacles
from ....asp.state import resting
from ....world.actions import Action, ActionPattern
from ....world.answers import Message, ProofLine, Ref, message
from ....world.explanations import Enabling
from ....world.geometry import free_spots, is_met
from ....world.goals import Condition, Demand, Goal, Impossible, Is, Plan, Rests
from ....world.history import Episode
from ....world.logic import ANY, Origin, Term, holds, occurs
from ....world.requests import Why, WhyNot
from ....world.scene import HAND, TABLE
from ..session import Session
from .composing.citing import proof_line, sentence
from .composing.explanation import Explanation, explanation
from .composing.facts import facts_phrase, is_lasting, things_in
from .composing.locating import (
    find_action,
    no_such_step,
    pattern_phrase,
    replan,
    tense_of,
    unfinished,
)
from .composing.reasons import grounds_of_obstacles, literals_behind, reason, reasons
from .composing.supposing import ready_to_put
from .refusal import mentioned, refusal_of
from .why_not import why_not, why_not_at

_MOST_PUTDOWNS_TRIED = 4
_STATE_FLUENTS = {
    "clear": ("clear", True),
    "uncovered": ("occluded", False),
    "stable": ("stable", True),
}


def why(session: Session, request: Why) -> Explanation:
    found = find_action(session, request.action, request.when)
    if found is None:
        return _false_premise(session, request)
    episode, step = found
    if (rival := request.instead_of) is None:
        return why_at(session, episode, step)
    taken = episode.actions[step]
    if rival.support and not taken.support:  # "why did you move it there and not here"
        step = min(step + 1, len(episode.actions) - 1)
    rival = replace(rival, thing=rival.thing or taken.thing)
    answer = why_not_at(session, episode, step, rival)
    first, *rest = answer.messages
    if first.key.startswith("why_not.could."):  # "I could have" alone would not say which
        key, other = f"why.could_instead.{tense_of(episode)}", pattern_phrase(rival)
        first = message(key, other=other, cost=first.slots["cost"])
    return replace(answer, kind="why", messages=(first, *rest))


def why_at(session: Session, episode: Episode, step: int) -> Explanation:
    if (thing := dict(episode.making_room).get(step)) is not None:
        said = message("why.making_room", thing=Ref(thing))
        return explanation("why", said, about=[thing], deeper=partial(why_goal, session, episode))
    episode = _as_intended(session, episode, step)
    beliefs = session.analyzer(episode.axioms).beliefs(episode.at(step))
    answer = _as_asked(episode, beliefs) or _as_enabling(session, episode, beliefs)
    answer = answer or _by_replanning(session, episode, step)
    if session.detail != "brief" and not _placement(episode, step):
        answer = answer.joined(_why_not_the_table(session, episode, beliefs))
    return answer if answer.literals else replace(answer, about=episode.actions[step].arguments)


def _why_not_the_table(session: Session, episode: Episode, beliefs: Beliefs) -> Explanation:
    """Things are parked on the table, so parking one elsewhere calls for a reason."""
    action, tense = episode.actions[beliefs.moment.step], tense_of(episode)
    if action.support in (None, TABLE):
        return explanation("why")
    if (spot := next(free_spots(beliefs.moment.scene, action.thing), None)) is None:
        return explanation("why", message("refusal.no_room"))
    found = obstacles(beliefs, Action(action.thing, TABLE, spot))
    return reasons(session, beliefs, found, tense, "why", f"why.not_the_table.{tense}")


def why_goal(session: Session, episode: Episode) -> Explanation:
    """The top of every chain."""
    if episode.refusal:
        return replace(refusal_of(session, episode), kind="why")
    things = (condition.thing for condition in episode.goal.conditions)
    return explanation("why", _asked(episode, episode.goal), about=things, deeper=_top)


def _top() -> Explanation:
    return explanation("why", message("why.top"), deeper=_top)


def _asked(episode: Episode, part: Goal | Condition, key: str = "why.asked") -> Message:
    return message(f"{key}.{tense_of(episode)}", goal=part)


def _as_intended(session: Session, episode: Episode, step: int) -> Episode:
    """The plan as it stood at that step: what a later mishap called for was no reason then."""
    upsets = [at for at, _ in (*episode.surprises, *episode.making_room) if at > step]
    if not upsets:
        return episode
    cut = min(upsets)
    expected = episode.at(cut - 1).then(episode.actions[cut - 1])
    intended = replace(episode, states=expected.states, actions=expected.actions, surprises=())
    rest = replan(session, intended, cut)
    return replace(
        intended, remaining=rest.actions if isinstance(rest, Plan) else (), making_room=()
    )


def _as_asked(episode: Episode, beliefs: Beliefs) -> Explanation | None:
    """The action itself brought about part of the goal."""
    step, tense = beliefs.moment.step, tense_of(episode)
    action = episode.actions[step]
    if placed := _placement(episode, step):
        literals = [occurs(action.term, step)]
        return explanation("why", _asked(episode, placed), literals=literals, deeper=_top)
    states = {
        beliefs.literal(Term(name, (condition.thing,)), not wanted): condition
        for condition in episode.goal.conditions
        if isinstance(condition, Is)
        for name, wanted in [_STATE_FLUENTS[condition.state]]
    }
    unmet = beliefs.prove(*states)
    after, book = beliefs.analyzer.beliefs(beliefs.moment.then(action)), beliefs.analyzer.book
    still = after.find(*(book.at_step(literal, step + 1) for literal in unmet))
    for literal, (proof, *_) in unmet.items():
        if book.at_step(literal, step + 1) not in still:
            facts = grounds(proof)[0] or (literal,)
            why = facts_phrase(facts, tense)
            said = message(f"why.unmet.{tense}", goal=states[literal], facts=why)
            lines = [proof_line(proof, beliefs.moment, tense)]
            return explanation("why", said, literals=facts, proof=lines, deeper=_top)
    return None


def _placement(episode: Episode, step: int) -> Condition | None:
    """The part of the goal that the action at this step meets for good, if any."""
    plan = (*episode.actions, *episode.remaining)
    if step >= len(plan) or any(each.thing == plan[step].thing for each in plan[step + 1 :]):
        return None
    action = plan[step]
    for condition in episode.goal.conditions:
        if condition == Rests(action.thing, action.support or HAND):
            return condition
        if action.thing in mentioned(condition) and not isinstance(condition, Rests | Is):
            before = episode.states[min(step, len(episode.actions))]
            if action.support and is_met(before.after(action), condition):
                return condition
    return None


def _as_enabling(session: Session, episode: Episode, beliefs: Beliefs) -> Explanation | None:
    """Thesis table 5.1: a later action was forbidden before this one and not after it."""
    step, tense = beliefs.moment.step, tense_of(episode)
    plan = (*episode.actions, *episode.remaining)
    own = None if plan[step].support else _placement(episode, step + 1)
    chosen, key = _most_telling(episode, beliefs, thoroughly=own is None), "enabled"
    if chosen is None and own is None and not plan[step].support and plan[step + 1 :]:
        # It may be the putdown that helps, and the pickup only makes that possible.
        holding = beliefs.analyzer.beliefs(_having_taken(episode, step + 1).at(step + 1))
        if chosen := _freed_from_added_rules(plan, holding):
            beliefs, key = holding, "carrying"
    if chosen is None and own is None and not plan[step].support:
        chosen = _averted(plan, beliefs)
    if chosen is None:
        done = [occurs(each.term, step + 1) for each in episode.actions[step + 1 : step + 2]]
        if own is None:
            return None
        return explanation("why", _asked(episode, own, "why.to_place"), literals=done, deeper=_top)
    later = plan[chosen.step]
    group = [each for each in chosen.obstacles if each.axiom == chosen.obstacles[0].axiom]
    because, *rules = reason(session, beliefs, group, tense, with_step=False)
    key = "briefly" if session.detail == "brief" else key
    literals = literals_behind(beliefs, group)
    needed = sentence(message(f"why.needed.{tense}", action=later, step=chosen.step))
    answer = explanation(
        "why",
        message(
            f"why.{key}.{tense}", action=later, reason=because, first=plan[beliefs.moment.step]
        ),
        *rules,
        *([_asked(episode, own, "why.also_asked")] if own and key == "enabled" else []),
        literals=literals,
        proof=(
            ProofLine(needed),
            *(proof_line(o.derivation, beliefs.moment, tense) for o in group),
        ),
        deeper=partial(why_at, session, _having_taken(episode, chosen.step), chosen.step),
    )
    return replace(answer, grounds=partial(grounds_of_obstacles, session, beliefs, group, tense))


def _having_taken(episode: Episode, step: int) -> Episode:
    """The episode carried on in the mind, if it ended before a step that was planned."""
    while step >= len(episode.actions):
        then = episode.at(len(episode.actions)).then(episode.remaining[0])
        episode = replace(
            episode,
            states=then.states,
            actions=then.actions,
            remaining=episode.remaining[1:],
            outcome="previewed",
        )
    return episode


def _most_telling(episode: Episode, beliefs: Beliefs, thoroughly: bool) -> Enabling | None:
    """Which later action to name, of those enabled before this object is next picked up.

    After a putdown it is one that an added rule stood against, or else the next use of the hand.
    After a pickup it is one on another object, by preference an object that the goal names.
    """
    step = beliefs.moment.step
    plan = (*episode.actions, *episode.remaining)
    if plan[step].support:
        following = dict(enumerate(plan[step + 1 : step + 2], step + 1))
        return _freed_from_added_rules(plan, beliefs) or next(enabled_by(beliefs, following), None)
    thing = plan[step].thing
    wanted = {condition.thing for condition in episode.goal.conditions}
    beneath = set(beliefs.moment.scene.beneath(thing))
    # Under added rules it may have enabled any action, but the likely ones are tried first.
    ranks: list[dict[int, Action]] = [{}, {}, {}]
    for at, action in _until_moved_again(plan, step + 1).items():
        is_likely = not beneath.isdisjoint(action.arguments)
        ranks[0 if is_likely and action.thing in wanted else 1 if is_likely else 2][at] = action
    searches = (enabled_by(beliefs, actions) for actions in ranks[: 2 + thoroughly])
    return next(chain.from_iterable(searches), None)


def _freed_from_added_rules(plan: Sequence[Action], beliefs: Beliefs) -> Enabling | None:
    """The first action that an added rule forbade until this step's putdown."""
    forbidding = beliefs.analyzer.book.matching(Term("occurs", (ANY, ANY), negated=True))
    if all(rule.axiom.origin is Origin.BUILT_IN for rule, _, _ in forbidding):
        return None
    for found in enabled_by(beliefs, _until_moved_again(plan, beliefs.moment.step)):
        if added := tuple(o for o in found.obstacles if o.axiom.origin is not Origin.BUILT_IN):
            return Enabling(found.step, added)
    return None


def _averted(plan: Sequence[Action], beliefs: Beliefs) -> Enabling | None:
    """A later putdown that, with this object left in place, would have had a bad outcome."""
    moment, step = beliefs.moment, beliefs.moment.step
    putdowns = [(at, a) for at, a in _until_moved_again(plan, step + 1).items() if a.support]
    putdowns.sort(key=lambda each: each[1].support != plan[step].thing)
    for at, later in putdowns[:_MOST_PUTDOWNS_TRIED]:
        ready = ready_to_put(moment.scene, later.thing, later.support or TABLE, cleared=True)
        if found := tuple(
            each
            for each in obstacles(beliefs, later, moment.with_scene(ready))
            if not each.axiom.is_default
            and any(not is_lasting(f) and plan[step].thing in things_in(f) for f in each.facts)
        ):
            return Enabling(at, found)
    return None


def _until_moved_again(plan: Sequence[Action], putdown: int) -> dict[int, Action]:
    later = enumerate(plan[putdown + 1 :], putdown + 1)
    return dict(takewhile(lambda each: each[1].thing != plan[putdown].thing, later))


def _by_replanning(session: Session, episode: Episode, step: int) -> Explanation:
    """No rule names a reason, so see what the planner makes of doing without the action."""
    action, tense = episode.actions[step], tense_of(episode)
    deeper = partial(why_goal, session, episode)
    if action.support and step == len(episode.actions) + len(episode.remaining) - 1:
        said = message(f"why.last.{tense}", thing=Ref(action.thing))
        held = holds(resting(action.thing, HAND), step)
        earlier = partial(why_at, session, episode, step - 1) if step else deeper
        return explanation("why", said, literals=[held], deeper=earlier)
    pattern = ActionPattern(action.verb, action.thing, action.support)
    best, other = (
        replan(session, episode, step),
        replan(session, episode, step, Demand(pattern, wanted=False)),
    )
    if isinstance(other, Impossible):
        said = message("why.only_way", goal=episode.goal)
    elif not isinstance(other, Plan):
        said = unfinished(other)
    elif isinstance(best, Plan) and len(other.exceptions) > len(best.exceptions):
        said = message("why.safer", goal=episode.goal)
    elif isinstance(best, Plan) and len(other.actions) > len(best.actions):
        said = message(
            "why.shorter", goal=episode.goal, count=len(other.actions) - len(best.actions)
        )
    else:
        said = message("why.one_way", goal=episode.goal)
    return explanation("why", said, deeper=deeper)


def _false_premise(session: Session, request: Why) -> Explanation:
    pattern = request.action
    if pattern is None:
        return explanation("why", no_such_step(session))
    about = (pattern.thing, pattern.support)
    said = message("why.did_not", action=pattern_phrase(pattern))
    elsewhen = find_action(session, pattern)
    if (
        pattern.verb == "pickup"
        and pattern.thing == session.first_scene.held is not None
        and not elsewhen
    ):
        return explanation("why", said, message("why.already_held"), about=about)
    if request.when is not None and elsewhen:
        episode, step = elsewhen
        correction = message("why.other_step", action=episode.actions[step], step=step)
        return why_at(session, episode, step).after(correction)
    nearest = ActionPattern("putdown", pattern.thing) if pattern.support and pattern.thing else None
    found = (
        find_action(session, nearest, request.when) if nearest or request.when is not None else None
    )
    if found is None or tense_of(found[0]) != "past":
        deeper = partial(why_not, session, WhyNot(pattern, request.when))
        return explanation("why", said, about=about, deeper=deeper)
    episode, step = found
    return explanation(
        "why",
        said,
        message("why.instead", action=episode.actions[step], step=step),
        literals=[occurs(episode.actions[step].term, step)],
        about=about,
        deeper=partial(why_at, session, episode, step),
    )
