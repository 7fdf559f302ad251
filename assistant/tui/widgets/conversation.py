"""What was said, by both sides."""

from textual.containers import VerticalScroll
from textual.visual import VisualType
from textual.widgets import Static

from ...events import Turn
from ..messages import Utterance
from ..text import Hanging, plain, shortened

MOST_LINES = 200  # older ones leave the screen, which keeps it quick; /save still has them
_LONGEST_ECHO = 400  # a pasted page would push its own reply off the screen
_STATUS_WORDS = {
    "refused": "refused",
    "failed": "failed",
    "stopped": "stopped",
    "clarify": "your turn",
    "not_understood": "not understood",
}


class Conversation(VerticalScroll):
    BORDER_TITLE = "Conversation"

    def __init__(self) -> None:
        super().__init__()
        self._open: dict[Utterance, tuple[Static, list[str]]] = {}

    @property
    def waiting(self) -> int:
        """How many utterances have no whole reply yet."""
        return len(self._open)

    def add_note(self, content: VisualType, kind: str = "note") -> None:
        self._add(Static(content, classes=kind))

    def add_utterance(self, utterance: Utterance, answered: bool = True) -> None:
        how = " (heard, unsure)" if utterance.unsure else " (heard)" * utterance.spoken
        echo = plain(shortened(utterance.text, _LONGEST_ECHO)) + plain(how, "not bold dim")
        lines = [Static(Hanging(plain("> "), echo), classes="you")]
        if answered:
            lines.append(Static(plain("…"), classes="robot pending"))
            self._open[utterance] = lines[-1], []
        self._add(*lines)

    def extend_reply(self, utterance: Utterance, text: str) -> None:
        reply, parts = self._open[utterance]
        parts.append(text.strip())
        reply.update(plain(" ".join(parts)))
        reply.remove_class("pending")

    def finish_reply(self, utterance: Utterance, turn: Turn, stopped: bool) -> None:
        reply, _ = self._open.pop(utterance)
        content = plain(turn.reply)
        status = "stopped" if stopped and turn.status == "failed" else turn.status
        if words := _STATUS_WORDS.get(status):
            content += plain(f" ({words})", "italic dim")
        reply.update(content)
        reply.set_classes(["robot", status])

    def drop_reply(self, utterance: Utterance, cause: str) -> None:
        reply, _ = self._open.pop(utterance)
        reply.update(plain(cause))
        reply.set_classes("robot pending")

    def _add(self, *lines: Static) -> None:
        self.mount_all(lines)
        self.remove_children(self.children[:-MOST_LINES])
        self.anchor()
