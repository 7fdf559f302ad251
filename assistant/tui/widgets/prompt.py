"""The line that people type on, with history and completion."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widgets import Input

from ..text import printable

SLASH_WORDS = ("/scene", "/goal", "/move", "/save")
_HINT = "Type a request or a question, or say 'help'"
_MOST_REMEMBERED = 500
_LONGEST_NAME = 80


class Completions(Suggester):
    def __init__(self) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.names: Sequence[str] = ()
        self.ids: Sequence[str] = ()
        self.scenes: Sequence[str] = ()
        self.examples: Sequence[str] = ()

    async def get_suggestion(self, value: str) -> str | None:
        return self.complete(value)

    def complete(self, typed: str) -> str | None:
        """The line with its last words finished: a slash word, a scene, an id or a name."""
        word, space, _ = typed.partition(" ")
        if not word.startswith("/"):
            return _finish(typed, self.names) or _finish(typed, self.examples, whole=True)
        if not space:
            return _finish(typed, SLASH_WORDS, whole=True)
        choices = {"/scene": self.scenes, "/goal": self.ids, "/move": self.ids}
        return _finish(typed, choices.get(word.casefold(), ()))


def _finish(typed: str, choices: Iterable[str], whole: bool = False) -> str | None:
    """The longest ending that begins a choice wins, so "red b" is never taken for "ball"."""
    words = re.compile(r"\b\w").finditer(typed, max(len(typed) - _LONGEST_NAME, 0))
    for start in [0] if whole else [word.start() for word in words]:
        begun = typed[start:].lower()
        for choice in choices:
            if begun and choice.lower().startswith(begun):
                return typed + printable(choice[len(begun) :])
    return None


class Prompt(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "recall(1)", "Earlier line", show=False),
        Binding("down", "recall(-1)", "Later line", show=False),
        Binding("tab", "complete", "Complete", show=False),
    ]

    def __init__(self) -> None:
        self.completions = Completions()
        super().__init__(suggester=self.completions, select_on_focus=False)
        self.cursor_blink = False  # blinking would redraw for ever, over SSH too
        self._history: deque[str] = deque(maxlen=_MOST_REMEMBERED)
        self._back = 0
        self._draft = ""
        self.offer(())

    def offer(self, tour: Sequence[str]) -> None:
        """Suggest these lines one after another, for as long as they are followed."""
        self._tour = [printable(line) for line in tour]
        # The cursor stands on the space.
        self.placeholder = f" Press Tab for: {self._tour[0]}" if tour else f" {_HINT}"

    def advance_tour(self, line: str) -> None:
        said, *suggested = (re.findall(r"\w+", text.casefold()) for text in (line, *self._tour[:1]))
        self.offer(self._tour[1:] if said in suggested else ())

    def key_enter(self, event: events.Key) -> None:
        """A binding would act later, by when keys typed ahead would have joined the line."""
        event.stop()
        line, self.value, self._back = self.value.strip(), "", 0
        if line:
            self.post_message(self.Submitted(self, line))
            if not self._history or self._history[-1] != line:
                self._history.append(line)

    def fill(self, line: str) -> None:
        self.value = line
        self.cursor_position = len(line)

    def validate_value(self, value: str) -> str:
        return printable(value)

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep the first line only, and half a sentence may be another command."""
        event.text = " ".join(event.text.splitlines())

    def action_recall(self, by: int) -> None:
        if self._back == 0:
            self._draft = self.value
        self._back = min(max(self._back + by, 0), len(self._history))
        self.fill(self._history[-self._back] if self._back else self._draft)

    def action_complete(self) -> None:
        line = self.completions.complete(self.value) if self.value else next(iter(self._tour), "")
        if line and line != self.value:
            self.fill(line)
        else:
            self.screen.focus_next()
