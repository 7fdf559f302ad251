"""The picture of the table, now or at an earlier step."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.strip import Strip
from textual.widget import Widget

from ....world.scene import Scene
from ..text import HIGHLIGHT_MARK, plain

if TYPE_CHECKING:
    from ....world.frame import Picture
    from ..drawing.labels import Box


@dataclass(frozen=True, eq=False)
class Moment:
    """What the robot believed, and what its camera showed if it has one."""

    scene: Scene
    picture: "Picture | None" = None


class TableView(Widget):
    BORDER_TITLE = "Table"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.now: Moment | None = None
        self.earlier: tuple[str, Moment] | None = None  # with its caption
        self.lit: Collection[str] = ()
        self._names: Mapping[str, str] = {}
        self._subject: Box | None = None
        self._lines: list[Strip] = []

    def show_now(self, moment: Moment, names: Mapping[str, str] | None = None) -> None:
        """Without `names` this is a frame of a motion: the view may widen, but never jumps."""
        if names is not None:
            self._names, self._subject = names, None
        self.now = moment
        self._changed()

    def show_earlier(self, earlier: tuple[str, Moment] | None) -> None:
        self.earlier = earlier
        if earlier is None:
            self._subject = None
        self._changed()

    def light(self, things: Collection[str]) -> None:
        self.lit = things
        self._changed()

    def _changed(self) -> None:
        when, moment = self.earlier or ("now", self.now)
        what = "Camera" if moment and moment.picture else "Table as believed"
        self.border_title = plain(f"{what} · {when}")
        lit = ", ".join(self._names.get(thing, thing) for thing in self.lit)
        self.border_subtitle = plain(f"{HIGHLIGHT_MARK} {lit}") if lit else None
        self._lines = []
        self.refresh()

    def render_line(self, y: int) -> Strip:
        moment = self.earlier[1] if self.earlier else self.now
        if moment is None:
            return Strip.blank(self.size.width, self.rich_style)
        if len(self._lines) != self.size.height or self._lines[0].cell_length != self.size.width:
            self._lines = self._paint(moment)
        return self._lines[y]

    def _paint(self, moment: Moment) -> list[Strip]:
        from ..drawing.painting import bounds, paint
        from ..drawing.schematic import draw_scene

        picture = moment.picture or draw_scene(moment.scene)
        kept = [self._subject] if self._subject and moment.picture else []
        self._subject = bounds([*picture.boxes.values(), *kept])
        size = max(self.size.width, 1), self.size.height
        return paint(picture, self._subject, self._names, set(self.lit), size)
