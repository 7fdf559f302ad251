"""The one way in: keys, speech and scripts all call `Dialogue.respond`.

This module imports little, so that the planner's and the simulator's processes start first and
load while the rest of the program does.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from ...asp.planning.planner import Planner
from ..events import Event, Turn
from ..memory import Memory
from ..memory_check import check_records
from ..settings import Settings

if TYPE_CHECKING:
    from ...world.frame import Picture
    from ..knowledge import RuleLine
    from .session import Session


class Dialogue:
    """A conversation with the robot. One thread calls it, but any may call `stop` and `picture`.

    `known` is an exported memory to start from.
    """

    def __init__(self, settings: Settings, known: str | None = None) -> None:
        with ExitStack() as resources:
            planner = Planner()
            resources.callback(planner.close)
            planner.warm_up()
            memory = resources.enter_context(Memory(settings.memory))
            if known:
                from ..memory_export import import_text

                import_text(memory, known, "the starting memory")
            check_records(memory)

            from ..body.open import open_body

            body = open_body(settings, memory)
            with ExitStack() as on_failure:
                on_failure.callback(body.close)
                from .conversation import Conversation

                self.conversation = Conversation(settings, memory, planner, body)
                on_failure.pop_all()
            resources.callback(lambda: self.session.body.close())  # /scene replaces the body
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._resources.close()

    @property
    def session(self) -> "Session":
        return self.conversation.session

    @property
    def settings(self) -> Settings:
        return self.session.settings

    def respond(self, text: str, spoken: bool = False, unsure: bool = False) -> Iterator[Event]:
        """The events of one turn; the last is a `Turn`. `unsure` is the recogniser's doubt."""
        return self.conversation.respond(text, spoken, unsure)

    def say(self, text: str, spoken: bool = False, unsure: bool = False) -> Turn:
        """Take a whole turn and give its result."""
        return next(e for e in self.respond(text, spoken, unsure) if isinstance(e, Turn))

    def stop(self) -> None:
        """Halt the arm and the planner at once."""
        self.session.stopped = True
        self.session.body.halt()
        self.session.planner.stop()

    def picture(self) -> "Picture | None":
        return self.session.body.picture()

    def names(self) -> dict[str, str]:
        """What each object is called, such as "red block"."""
        things = self.session.scene.things.values()
        return {thing.id: thing.nickname or thing.name for thing in things}

    def examples(self) -> list[str]:
        """Sentences that work in the present scene."""
        return self.conversation.examples()

    def beliefs(self) -> list[str]:
        return self.conversation.beliefs()

    def rules(self) -> "list[RuleLine]":
        from ..knowledge import rule_lines

        return rule_lines(self.session.axioms, self.session.wording.name)

    def trace(self, text: str) -> str:
        """How a sentence would be read now."""
        return self.conversation.trace(text)
