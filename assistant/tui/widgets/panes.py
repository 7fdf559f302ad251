"""The conversation beside the picture and the lists: it draws the dialogue's events."""

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, TabbedContent, TabPane

from ...events import Acting, Looked, Planned, Said, Turn
from ..messages import Filmed, Happened, Overview
from ..text import bullet, plain
from .conversation import Conversation
from .listings import Beliefs, Rules
from .plans import Plans
from .proof_tree import ProofTree
from .table_view import Moment, TableView

LISTS = {
    "plan": "The latest plans; choose a step to see the table then",
    "why": "The proof behind the last answer",
    "beliefs": "Where the robot believes each object to be",
    "rules": "Every axiom, with its origin and strength",
}
_EXAMPLES_SHOWN = 4


class Panes(Horizontal):
    def __init__(self) -> None:
        super().__init__(id="panes")
        self.conversation, self.table, self.plans = Conversation(), TableView(), Plans()
        self._proof, self._beliefs, self._rules = ProofTree(), Beliefs(), Rules()
        lists: tuple[OptionList, ...] = self.plans, self._proof, self._beliefs, self._rules
        self._lists = dict(zip(LISTS, lists, strict=True))
        self._tabs = TabbedContent(id="details")
        self._side = Vertical(id="side")
        self._welcomed = False

    def compose(self) -> ComposeResult:
        yield self.conversation
        with self._side:
            yield self.table
            with self._tabs:
                for name, options in self._lists.items():
                    yield TabPane(name.title(), options, id=name)

    def draw_overview(self, overview: Overview) -> None:
        self.table.show_now(Moment(overview.scene, overview.picture), overview.names)
        self._beliefs.show_items(overview.beliefs)
        self._rules.show_items(overview.rules)
        if overview.fresh:
            self.plans.forget()
            self._proof.show_proof(())
        if not self._welcomed and not self.conversation.waiting:
            self.conversation.add_note(plain("For example:"))
            for example in overview.examples[:_EXAMPLES_SHOWN]:
                self.conversation.add_note(bullet(plain(example)), "example")
        self._welcomed = True

    def draw_frame(self, filmed: Filmed) -> None:
        if self.table.now:
            self.table.show_now(Moment(self.table.now.scene, filmed.picture))

    def draw_event(self, happened: Happened) -> None:
        utterance = happened.utterance
        match happened.event:
            case Said(text):
                self.conversation.extend_reply(utterance, text)
            case Planned() as planned if self.table.now:
                self.plans.begin(utterance, planned, self.table.now)
                self.table.light(())
                self._bring_forward("plan")
            case Acting(step):
                self.plans.act(step)
            case Looked(scene, step):
                self.table.show_now(moment := Moment(scene, happened.picture))
                if step is not None:
                    self.plans.reach(step, moment)
            case Turn() as turn:
                self.conversation.finish_reply(utterance, turn, happened.stopped)
                self.plans.act(None)
                self.table.light(turn.highlight)
                self._proof.show_proof(turn.proof)
                if turn.proof:
                    self._bring_forward("why")

    def open_list(self, name: str) -> None:
        self._side.add_class("-listing")
        if self.has_class("-enlarged-picture"):
            self.set_classes("-enlarged-list")
        self._tabs.active = name
        self.call_after_refresh(self._lists[name].focus)

    def toggle_enlarged(self) -> None:
        chosen = "-enlarged-list" if self._tabs.has_focus_within else "-enlarged-picture"
        self.set_classes("" if self.classes else chosen)

    def return_to_present(self) -> None:
        self.set_classes("")
        self._side.remove_class("-listing")
        self.plans.highlighted = None
        self.table.show_earlier(None)

    def _bring_forward(self, name: str) -> None:
        if not self._tabs.has_focus_within:
            self._tabs.active = name

    @on(Plans.Chosen)
    def _show_step(self, chosen: Plans.Chosen) -> None:
        self.table.show_earlier(chosen.earlier)
