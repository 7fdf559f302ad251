"""The state of one conversation, which every handler reads and changes."""

from collections import deque
from dataclasses import dataclass

from ...asp.analysis.analyzer import Analyzer, Beliefs
from ...asp.diagnosis import diagnose
from ...asp.planning.planner import Planner
from ...templates.builder import Wording
from ...world.actions import Action
from ...world.answers import Answer
from ...world.devices import Body
from ...world.explanations import Guess
from ...world.goals import Goal, PlanResult
from ...world.history import Episode, Moment, Surprise
from ...world.logic import Axiom, Term, Variable
from ...world.requests import Command, Detail, Request, Situation
from ...world.scene import Scene
from ..body.corrections import Corrections
from ..knowledge import Knowledge
from ..memory import Memory
from ..settings import Settings
from .lessons import Lessons


@dataclass(frozen=True, slots=True)
class Exchange:
    request: Request
    answer: Answer
    detail: Detail = "normal"


@dataclass(frozen=True, slots=True)
class Errand:
    """Goals to reach one after another."""

    goals: tuple[Goal, ...]
    approved: tuple[Action, ...] = ()  # the plan that a person said yes to
    resumes: bool = False  # it continues the latest episode
    restores: bool = False  # it puts things back, which the reply says in place of the goal
    undoes: bool = False  # once done, the latest entry of the undo list is spent


class Session:
    def __init__(
        self, settings: Settings, memory: Memory, knowledge: Knowledge, body: Body, planner: Planner
    ) -> None:
        self.settings, self.memory, self.body, self.planner = settings, memory, body, planner
        self._knowledge = knowledge
        self.lessons = Lessons(memory)
        self.corrections = Corrections(memory)
        self.axioms = knowledge.axioms()
        self._analyzers = deque([Analyzer(self.axioms)], maxlen=4)
        self._memory_version = memory.outside_version
        self.scene = self.first_scene = self.lessons.applied_to(body.look())
        planner.check(self.scene, self.axioms)
        self._wording = self.scene, Wording(self.scene)
        self.episodes: list[Episode] = []
        self.before_each_move: list[Scene] = []  # for undo

        # This turn.
        self.detail: Detail = "normal"
        self.rewording = False  # the last question is being answered again at another detail
        self.spoken = False
        self.stopped = False
        self.carried_out: list[Action] = []

        # What the next turn may refer to.
        self.last: Exchange | None = None  # the latest exchange with some substance
        self.last_reply = ""
        self.focus: tuple[str, ...] = ()
        self.awaiting_yes: Request | Errand | None = None
        self.offer: Command | None = None  # what "go ahead" would do
        self.suspended: Errand | None = None
        self.refused: Errand | None = None
        self.last_command_moved = False
        self.disturbed = False  # a person has moved something in the simulator since the last look

    @property
    def wording(self) -> Wording:
        if self._wording[0] is not self.scene:
            self._wording = self.scene, Wording(self.scene)
        return self._wording[1]

    @property
    def latest_motion(self) -> Episode | None:
        """The latest goal that the arm worked on."""
        moved = (e for e in reversed(self.episodes) if e.actions and e.outcome != "previewed")
        return next(moved, None)

    @property
    def step(self) -> int:
        """The number of the present step."""
        return len(latest.actions) if (latest := self.latest_motion) else 0

    def begin_turn(self, spoken: bool) -> None:
        self.detail, self.rewording, self.spoken, self.stopped = "normal", False, spoken, False
        self.carried_out = []
        self.body.release_halt()

    def situation(self) -> Situation:
        latest = self.latest_motion
        earlier, actions = (latest.states, latest.actions) if latest else ((), ())
        words = self.lessons.words
        return Situation(self.scene, earlier, actions, self.focus, words, self.spoken, self._having)

    def _having(self, fluent: str, true: bool) -> frozenset[str]:
        found = self.beliefs(self.scene).instances(Term(fluent, (Variable("A"),)), true)
        return frozenset(str(each.args[0]) for each in found)

    def learn_from_placement(
        self, before: Scene, action: Action, surprises: tuple[Surprise, ...]
    ) -> tuple[Axiom, ...]:
        """Keep the placement as an example, and give any rules that it has led to."""
        if self.settings.is_imagined or self.settings.without_learned:
            return ()
        if any(surprise.cause != "fell" for surprise in surprises):
            return ()  # a slip or a person's hand says nothing about stability
        from ..learning.experience import note_placement

        learned = note_placement(self.memory, self.axioms, before, action, not surprises)
        self.reload_knowledge()
        return learned

    def analyzer(self, axioms: tuple[Axiom, ...] | None = None) -> Analyzer:
        """Under the rules in force now, or under those of an earlier goal."""
        axioms = self.axioms if axioms is None else axioms
        found = next((each for each in self._analyzers if each.axioms is axioms), None)
        if found is None:
            self._analyzers.append(found := Analyzer(axioms))
        return found

    def beliefs(self, when: Scene | Moment) -> Beliefs:
        return self.analyzer().beliefs(when)

    def guess(self, fluent: Term, scene: Scene) -> Guess | None:
        """The network's label, for where the rules are silent."""
        from ..learning.guessing import guess

        return guess(fluent, scene, self.axioms, self.memory)

    def plan(self, goal: Goal, scene: Scene | None = None) -> PlanResult:
        seconds = self.settings.planning_seconds
        return self.planner.plan(scene or self.scene, goal, self.axioms, seconds)

    def look(self, after: Action | None = None) -> tuple[Surprise, ...]:
        """Observe, and give the outside events that explain whatever was not expected."""
        seen = self.corrections.applied_to(self.body.look())
        before, self.scene = self.scene, self.lessons.applied_to(seen)
        self.disturbed = False
        return diagnose(before, after, self.scene, self.axioms)

    def reload_knowledge(self) -> None:
        """Take in what the memory holds now."""
        self._memory_version = self.memory.outside_version
        self.lessons.reload()
        self.scene = self.lessons.applied_to(self.scene)
        if (axioms := self._knowledge.axioms()) != self.axioms:
            self.axioms = axioms

    def notice_other_programs(self) -> None:
        if self.memory.outside_version != self._memory_version:
            self.reload_knowledge()
