"""Text for the screen. Whatever people typed or named is shown as it is, never read as markup."""

import re

from rich.table import Table
from rich.text import Text
from textual.content import Content

HIGHLIGHT_MARK = "★"
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def plain(text: str, style: str = "") -> Content:
    return Content.styled(printable(text), style) if style else Content(printable(text))


def hanging(lead: str, *lines: tuple[str, str]) -> Table:
    """Lines of (text, style) that wrap under themselves, not under `lead`."""
    grid = Table.grid()
    grid.add_column(no_wrap=True, min_width=len(lead))
    grid.add_column(overflow="fold")
    body = Text("\n").join(Text(printable(text), style) for text, style in lines if text)
    grid.add_row(Text(lead), body)
    return grid
