"""Help, and a list to choose from, shown over the conversation."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from .text import Hanging, plain

_NAME_COLUMNS = 18
_KEYS = (
    ("Esc", "Stop the arm and the voice, and return to typing"),
    ("Tab", "Complete a name, or take the example"),
    ("Up, PgUp", "Earlier lines; scroll the conversation"),
    ("F2", "Plan: choose a step to see the table then"),
    ("F3", "Why: the last proof; Enter unfolds a line"),
    ("F4, F5", "Beliefs, rules"),
    ("F6", "Enlarge the picture, or the list that you are in"),
    ("Ctrl-O", "Choose a scene"),
    ("Ctrl-T", "Start or end talking (with --voice)"),
    ("Ctrl-P", "All commands, and light or dark"),
    ("Ctrl-C", "Quit"),
)
_SLASH_LINES = (
    ("/scene NAME", "Start again on a bundled scene or a file"),
    ("/goal on(a,b)", "An exact goal, by object ids"),
    ("/move ID SUPPORT", "Move something behind the robot's back"),
    ("/save FILE", "Write this conversation as a test"),
)


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,q,enter", "dismiss", "Close")]

    def __init__(self, examples: Sequence[str]) -> None:
        super().__init__()
        self._examples = examples

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog") as dialog:
            dialog.border_title, dialog.border_subtitle = "Help", "↑↓ scroll · Enter closes"
            sayings = (("Things to say", "\n".join(self._examples)),) if self._examples else ()
            for section in (_KEYS, _SLASH_LINES, sayings):
                for row, (name, meaning) in enumerate(section):
                    lead = plain(name.ljust(_NAME_COLUMNS), "bold $text-accent")
                    yield Static(Hanging(lead, plain(meaning)), classes="" if row else "section")


class Picker(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def __init__(self, heading: str, hint: str, choices: Sequence[str]) -> None:
        super().__init__()
        self._heading, self._hint, self._choices = heading, hint, choices

    def compose(self) -> ComposeResult:
        choices = OptionList(*map(plain, self._choices), classes="dialog")
        choices.border_title, choices.border_subtitle = self._heading, self._hint
        yield choices

    @on(OptionList.OptionSelected)
    def _choose(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(self._choices[event.option_index])
