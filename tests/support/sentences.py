"""Files of sentences and their meanings, and a short notation for a request.

`after: TURN; TURN` starts a conversation, `= MEANING` gives the meaning of the indented sentences
under it, and `...` in a meaning stands for anything. A line may hold several sentences, with `|`
between them. Each is read as the next turn of that conversation. `/scene NAME` as a turn means a
file in tests/language/scenes.
"""

import copy
import re
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path

from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.dialogue.routing import has_consequences
from whybot.assistant.settings import Settings
from whybot.world.logic import Axiom, Term

TABLE = Path(__file__).parents[1] / "dialogues" / "conversation" / "table.toml"
SCENES = Path(__file__).parents[1] / "language" / "scenes"
HARMLESS = "nothing that moves the arm or is remembered"


@dataclass
class Group:
    line: int
    earlier: tuple[str, ...]
    meaning: str
    sentences: list[str] = field(default_factory=list)


def read_groups(path):
    groups, earlier = [], ()
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if line.startswith("after:"):
            earlier = tuple(filter(None, map(str.strip, line.removeprefix("after:").split(";"))))
        elif line.startswith("="):
            groups.append(Group(number, earlier, line[1:].strip()))
        elif line.startswith(" "):
            groups[-1].sentences += [sentence.strip() for sentence in line.split(" | ")]
    return groups


def notation(value):
    """Like `repr`, without field names, quotes or whatever has its default value."""
    if isinstance(value, Term | Axiom):
        return str(value)
    if isinstance(value, frozenset):
        return "{" + " ".join(sorted(value)) + "}"
    if isinstance(value, tuple):
        return " ".join(map(notation, value))
    if not is_dataclass(value):
        return str(value)
    given = ((each.name, getattr(value, each.name), each.default) for each in fields(value))
    parts = [
        (name if part else f"not {name}") if isinstance(part, bool) else notation(part)
        for name, part, default in given
        if part != default
    ]
    return f"{type(value).__name__}({', '.join(parts)})"


class Listener:
    """A real conversation on the test table, in which a sentence can be read without effect."""

    def __init__(self):
        self.dialogue = Dialogue(Settings(scene=str(TABLE), arm="none", memory=None))
        self._earlier = ()

    def after(self, *earlier):
        if earlier != self._earlier:
            self.afresh(*earlier)
        return self

    def afresh(self, *earlier):
        for turn in ("forget everything", f"/scene {TABLE}", *earlier):
            self.dialogue.say(re.sub(r"^/scene (\w+)$", rf"/scene {SCENES}/\1.toml", turn))
        self._earlier = earlier

    def read(self, sentence):
        interpreter = copy.copy(self.dialogue.conversation._interpreter)
        return interpreter.read(sentence, self.dialogue.session.situation())

    def misread(self, group):
        """Each sentence of the group that means something else, with what it means."""
        self.after(*group.earlier)
        requests = {sentence: self.read(sentence).request for sentence in group.sentences}
        return {
            sentence: notation(request)
            for sentence, request in requests.items()
            if not self._means(request, group.meaning)
        }

    def _means(self, request, meaning):
        if meaning == HARMLESS:
            return not has_consequences(self.dialogue.session, request)
        patterns = (re.escape(each).replace(r"\.\.\.", ".*") for each in meaning.split(" or "))
        return any(re.fullmatch(pattern, notation(request)) for pattern in patterns)
