"""The latest plans with their progress. Choosing a step shows the table as it was then."""

from collections import deque
from dataclasses import dataclass, field

from textual import on
from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from ...events import Planned
from ..messages import Utterance
from ..text import Hanging, plain, shortened
from .table_view import Moment

MOST_PLANS = 5
_LONGEST_HEADING = 120


@dataclass
class _Plan:
    asked: Utterance
    steps: tuple[str, ...] = ()
    done: int = 0
    acting: int | None = None
    moments: dict[int, Moment] = field(default_factory=dict)  # by the number of steps taken


class Plans(OptionList):
    @dataclass
    class Chosen(Message):
        earlier: tuple[str, Moment] | None

    def __init__(self) -> None:
        super().__init__()
        self._plans: deque[_Plan] = deque(maxlen=MOST_PLANS)
        self._rows: list[tuple[str, Moment] | None] = []
        self._stale = False

    @property
    def progress(self) -> tuple[int, int] | None:
        """Steps done and in all, while the arm works."""
        if self._plans and (plan := self._plans[-1]).acting is not None:
            return plan.done, len(plan.steps)
        return None

    def on_mount(self) -> None:
        self._changed()

    def forget(self) -> None:
        self._plans.clear()
        self._changed()

    def begin(self, asked: Utterance, planned: Planned, now: Moment) -> None:
        last = self._plans[-1] if self._plans else None
        if last is None or not (planned.done or (last.asked is asked and not last.done)):
            self._plans.append(last := _Plan(asked))
        last.steps, last.done = planned.steps, planned.done
        last.moments[planned.done] = now
        self._changed()

    def act(self, step: int | None) -> None:
        if self._plans and self._plans[-1].acting != step:
            self._plans[-1].acting = step
            self._changed()

    def reach(self, step: int, moment: Moment) -> None:
        if self._plans:
            self._plans[-1].done = step
            self._plans[-1].moments[step] = moment
            self._changed()

    def _changed(self) -> None:
        """Steps without an arm come faster than frames, so many changes share one redraw."""
        if not self._stale:
            self._stale = True
            self.call_after_refresh(self._redraw)

    def _redraw(self) -> None:
        self._stale = False
        options, self._rows = [], []
        for plan in reversed(self._plans):
            options.append(Option(plain(shortened(plan.asked.text, _LONGEST_HEADING), "bold")))
            self._rows.append(None)
            for step, text in enumerate(plan.steps):
                options.append(Option(_step_line(plan, step, text)))
                moment = plan.moments.get(step)
                self._rows.append((f"at step {step}", moment) if moment else None)
            if plan is not self._plans[-1] and (end := plan.moments.get(plan.done)):
                self._rows[-len(plan.steps) - 1] = ("after that goal", end)
        chosen = self.highlighted
        self.set_options(options or [Option(plain("No plan yet: give it a goal."), disabled=True)])
        if chosen is not None and options:
            self.highlighted = chosen  # someone is looking at a step while the arm goes on
        elif progress := self.progress:
            self.scroll_to(y=progress[0] + 3 - self.size.height, animate=False)

    @on(OptionList.OptionHighlighted)
    def _choose(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_index < len(self._rows):
            self.post_message(self.Chosen(self._rows[event.option_index]))


def _step_line(plan: _Plan, step: int, text: str) -> Hanging:
    if step < plan.done:
        return Hanging(plain(f"✓ {step} ", "$text-success"), plain(text))
    mark, style = ("▶", "bold $text-accent") if step == plan.acting else ("·", "dim")
    return Hanging(plain(f"{mark} {step} ", style), plain(text, style))
