"""Text for the screen. Whatever people typed or named is shown as it is, never read as markup."""

import re

from textual.content import Content
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual

HIGHLIGHT_MARK = "★"
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def plain(text: str, style: str = "") -> Content:
    return Content.styled(printable(text), style) if style else Content(printable(text))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


class Hanging(Visual):
    """Lines that wrap under themselves, not under the bullet or mark that leads them."""

    def __init__(self, lead: Content, *lines: Content) -> None:
        self._lead, self._indent = lead, lead.cell_length
        self._body = Content("\n").join(lines)

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return self._indent + self._body.get_optimal_width(rules, container_width)

    def get_height(self, rules: RulesMap, width: int) -> int:
        return self._body.get_height(rules, self._room(width))

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        lead = self._lead.render_strips(self._indent, 1, style, options)[0]
        blank = Strip.blank(self._indent, style.rich_style)
        lines = self._body.render_strips(self._room(width), height, style, options)
        return [Strip.join([blank if row else lead, line]) for row, line in enumerate(lines)]

    def _room(self, width: int) -> int:
        return max(width - self._indent, 2)  # a wide character takes two cells


def bullet(*lines: Content) -> Hanging:
    return Hanging(plain("• "), *lines)
