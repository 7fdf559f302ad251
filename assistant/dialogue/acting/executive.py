"""Reaching one goal: plan, act, look, and plan again when the world did not follow."""

from collections.abc import Generator
from dataclasses import replace
from typing import Literal

from ....world.actions import Action
from ....world.answers import Message, Ref, message
from ....world.devices import Obstructed
from ....world.errors import WhybotError
from ....world.goals import Goal, Impossible, Plan, Rests, Unfinished
from ....world.history import Episode, Surprise
from ....world.logic import Axiom, Evidence
from ....world.scene import FLOOR, HAND, TABLE, Source
from ...body.motion.mover import Bumped
from ...events import Acting, Event, Looked, Planned, Said
from ..explaining.previews import foreseen
from ..session import Session
from .making_room import Detour, plan_detour
from .mishaps import Mishaps

Ending = Literal["reached", "refused", "failed", "stopped", "unapproved"]


def surprise_messages(surprises: tuple[Surprise, ...]) -> tuple[Message, ...]:
    return tuple(
        message(
            "surprise.floor" if each.found == FLOOR else f"surprise.{each.cause}",
            thing=Ref(each.thing),
            found=Rests(each.thing, each.found),
        )
        for each in surprises
    )


def _news_of(learned: Axiom) -> Message:
    evidence = learned.evidence or Evidence(0, 0)
    return message("goal.learned", rule=learned, fell=evidence.agreeing, count=evidence.cases)


def _proposal(session: Session, goal: Goal, plan: Plan, detour: Detour | None) -> Episode:
    making_room = tuple((step, detour.crowded) for step in range(detour.steps)) if detour else ()
    return replace(foreseen(session, session.scene, goal, plan), making_room=making_room)


class Attempt:
    """One goal being pursued. `episode` is up to date whenever it yields."""

    def __init__(self, session: Session, episode: Episode, approved: tuple[Action, ...]) -> None:
        self._session = session
        self._approved = approved
        self._mishaps = Mishaps()
        self._unseen: set[str] = set()  # put down, and hidden ever since
        self.episode = episode
        self.trouble: Message | None = None  # why it failed, unless the planner refused
        self.proposal: Episode | None = None  # the plan that waits for a yes

    @classmethod
    def begin(cls, session: Session, goal: Goal, approved: tuple[Action, ...] = ()) -> "Attempt":
        return cls(session, Episode(goal, session.axioms, (session.scene,), (), "failed"), approved)

    def run(self) -> Generator[Event, None, Ending]:
        try:
            ending = yield from self._pursue()
        except WhybotError as error:
            self.trouble, ending = message("goal.device", cause=str(error)), "failed"
        wanted = {condition.thing for condition in self.episode.goal.conditions}
        if ending == "reached" and (unseen := sorted(self._unseen & wanted)):
            things = tuple(map(Ref, unseen))
            self.trouble, ending = message("acting.unseen", things=things), "failed"
        outcome = "stopped" if ending == "unapproved" else ending
        self.episode = replace(self.episode, outcome=outcome)
        return ending

    def _pursue(self) -> Generator[Event, None, Ending]:
        session, goal = self._session, self.episode.goal
        detour: Detour | None = None
        while not session.stopped:
            result = detour.plan if detour else session.plan(goal)
            if isinstance(result, Impossible) and (unloading := (yield from self._unloading())):
                result = unloading
            if not isinstance(result, Plan):
                return self._without_plan(result)
            self.episode = replace(self.episode, remaining=result.actions)
            if not result.actions:
                return "reached"
            if self.trouble:
                return "failed"
            if session.body.asks_first and not self._is_approved(result.actions):
                self.proposal = _proposal(session, goal, result, detour)
                return "unapproved"
            try:
                as_planned = yield from self._follow(result, detour)
            except Obstructed as obstruction:
                detour = yield from self._make_room(obstruction)
                continue
            except Bumped:
                as_planned = False
                yield from self._look_after_bump()
            detour = None
            if as_planned and self._is_seen_to_rest(goal):
                return "reached"
            # Whether it is reached is for the next plan to say, but not without end.
            if as_planned and self._mishaps.is_one_too_many("unmet"):
                self.trouble = message("goal.not_as_planned")
        return "stopped"

    def _unloading(self) -> Generator[Event, None, Plan | None]:
        """What vanished as the hand rose may be riding on its load, where no camera looks."""
        session, episode, held = self._session, self.episode, self._session.scene.held
        latest = (each for step, each in episode.surprises if step == len(episode.actions))
        lost = tuple(Ref(each.thing) for each in latest if each.found == FLOOR)
        if not (held and lost):
            return None
        plan = session.plan(Goal((Rests(held, TABLE),), episode.goal.untouched))
        if not isinstance(plan, Plan):
            return None
        yield Said(session.wording.say(message("acting.unloading", thing=Ref(held), lost=lost)))
        return plan

    def _without_plan(self, result: Impossible | Unfinished) -> Ending:
        if isinstance(result, Impossible):
            self.episode, self.trouble = replace(self.episode, refusal=result, remaining=()), None
            return "failed" if self.episode.actions else "refused"
        if result.cause == "stopped":
            return "stopped"
        seconds = f"{self._session.settings.planning_seconds:g}"
        self.trouble = message(f"goal.out_of_{result.cause}", seconds=seconds)
        return "failed"

    def _is_approved(self, actions: tuple[Action, ...]) -> bool:
        """Trying an approved step again needs no new yes; a different plan does."""
        approved = [action.term for action in self._approved[-len(actions) :]]
        return approved == [action.term for action in actions]

    def _is_seen_to_rest(self, goal: Goal) -> bool:
        supports = self._session.scene.supports
        return all(isinstance(c, Rests) and supports[c.thing] == c.support for c in goal.conditions)

    def _follow(self, plan: Plan, detour: Detour | None) -> Generator[Event, None, bool]:
        """True if every action did what it should."""
        session, episode = self._session, self.episode
        done, wording = len(episode.actions), session.wording
        steps = (message("goal.step", action=action) for action in episode.actions + plan.actions)
        yield Planned(tuple(map(wording.say, steps)), done)
        exceptions = tuple(dict.fromkeys(episode.exceptions + plan.exceptions))
        self.episode = replace(episode, exceptions=exceptions)
        if not plan.proven:
            yield Said(wording.say(message("goal.unproven")))
        for index, action in enumerate(plan.actions):
            yield Acting(done + index)
            before = session.scene
            completed = not session.stopped and session.body.act(action, before)
            if completed:
                session.carried_out.append(action)
                surprises = session.look(after=action)
                surprises = self._with_side_effects(plan, index, surprises)
            else:
                session.look()
                completed, surprises = session.scene.held != before.held, ()
                session.carried_out.extend([action] * completed)
            self._record(
                action if completed else None, surprises, plan.actions[index + completed :]
            )
            if completed and detour and index < detour.steps:
                making_room = (*self.episode.making_room, (done + index, detour.crowded))
                self.episode = replace(self.episode, making_room=making_room)
            yield Looked(session.scene, len(self.episode.actions))
            news = self._told(surprises)
            if completed and action.support:
                news += tuple(
                    map(_news_of, session.learn_from_placement(before, action, surprises))
                )
            if news:
                yield Said(wording.say_all(news))
            for each in surprises:
                if self._mishaps.is_one_too_many(each.cause, each.thing):
                    self.trouble = message(f"goal.giving_up.{each.cause}", thing=Ref(each.thing))
            if surprises or session.stopped or not completed:
                return False
        return True

    def _told(self, surprises: tuple[Surprise, ...]) -> tuple[Message, ...]:
        """A slip that is just like the one before is told in short."""
        latest = [each for _, each in self.episode.surprises[-2:]]
        if len(surprises) == 1 and surprises[0].cause == "slipped" and latest == [*surprises] * 2:
            return (message("acting.slipped_again", thing=Ref(surprises[0].thing)),)
        return surprise_messages(surprises)

    def _with_side_effects(
        self, plan: Plan, index: int, surprises: tuple[Surprise, ...]
    ) -> tuple[Surprise, ...]:
        """What a user's effect rule foretold is no surprise, and without physics it happens."""
        session = self._session
        effects = [effect for step, effect in plan.side_effects if step == index]
        if effects and session.settings.is_imagined:
            for effect in effects:
                session.body.act(effect, session.scene)
            session.look()
        foretold = {(effect.thing, effect.support or HAND) for effect in effects}
        return tuple(each for each in surprises if (each.thing, each.found) not in foretold)

    def _record(
        self, action: Action | None, surprises: tuple[Surprise, ...], remaining: tuple[Action, ...]
    ) -> None:
        episode, scene = self.episode, self._session.scene
        actions = (*episode.actions, action) if action else episode.actions
        handled = self._unseen | {action.thing} if action else self._unseen
        self._unseen = {t for t in handled if scene.places[t].source is not Source.OBSERVED}
        self.episode = replace(
            episode,
            actions=actions,
            states=(*episode.states[: len(actions)], scene),
            remaining=remaining,
            surprises=episode.surprises + tuple((len(actions), each) for each in surprises),
        )

    def _look_after_bump(self) -> Generator[Event, None, None]:
        session = self._session
        surprises = session.look()
        self._record(None, surprises, self.episode.remaining)
        yield Looked(session.scene, len(self.episode.actions))
        yield Said(session.wording.say_all((message("acting.bumped"), *self._told(surprises))))
        if self._mishaps.is_one_too_many("bumped"):
            self.trouble = message("acting.keeps_bumping")

    def _make_room(self, obstruction: Obstructed) -> Generator[Event, None, Detour | None]:
        session, thing = self._session, Ref(obstruction.thing)
        obstacles = tuple(map(Ref, obstruction.obstacles))
        key = "goal.obstructed" if obstacles else "goal.unreachable"
        cause = message(key, thing=thing, obstacles=obstacles)
        hopeless = self._mishaps.is_one_too_many("obstructed", obstruction.thing)
        detour = None if hopeless else plan_detour(session, self.episode.goal, obstruction)
        if detour is None:
            self.trouble = cause
        elif not self._is_approved(detour.plan.actions):  # or it was said before the yes
            making_room = message("goal.making_room", thing=thing, obstacles=obstacles)
            yield Said(session.wording.say(making_room))
        return detour
