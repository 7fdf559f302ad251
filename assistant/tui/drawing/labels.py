"""Where objects' names go on a picture, counted in character cells."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from rich.cells import cell_len, set_cell_size

from ..text import HIGHLIGHT_MARK, printable

Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are exclusive
_LONGEST = 20
_LIT_WORTH = 4
_MOST = 60  # more would not fit on any screen


@dataclass(frozen=True)
class Label:
    text: str
    column: int
    row: int
    lit: bool


def place_labels(
    boxes: Mapping[str, Box], names: Mapping[str, str], lit: Collection[str], size: tuple[int, int]
) -> list[Label]:
    """A label points at its object and hides no other label.

    Highlighted objects choose first, and only their labels may cover another object. Where
    objects overlap, a label points at a part that is its object's alone, if there is one.
    """
    columns, rows = size
    labelled = np.zeros((rows, columns), bool)
    covered = np.zeros((rows, columns), int)
    worth = covered.copy()  # of keeping each cell in view
    for thing, (left, top, right, bottom) in boxes.items():
        covered[top:bottom, left:right] += 1
        worth[top:bottom, left:right] += _LIT_WORTH if thing in lit else 1
    labels = []
    for thing in sorted(boxes, key=lambda thing: (thing not in lit, boxes[thing][1]))[:_MOST]:
        name = _shorten(printable(names.get(thing, thing)))
        options = []
        marked = f"{HIGHLIGHT_MARK} {name}" if thing in lit else name
        for text, column, row, target in _spots(marked, boxes[thing]):
            end = column + cell_len(text)
            if column < 0 or end > columns or not 0 <= row < rows:
                continue
            hidden = int(worth[row, column:end].sum())
            if not labelled[row, max(column - 1, 0) : end + 1].any() and (
                thing in lit or not hidden
            ):
                options.append(
                    ((hidden, covered[target] > 1), Label(text, column, row, thing in lit))
                )
        if options:
            label = min(options, key=lambda option: option[0])[1]
            labelled[label.row, label.column : label.column + cell_len(label.text)] = True
            labels.append(label)
    return labels


def _shorten(name: str) -> str:
    return name if cell_len(name) <= _LONGEST else f"{set_cell_size(name, _LONGEST - 1)}…"


def _spots(name: str, box: Box) -> Iterator[tuple[str, int, int, tuple[int, int]]]:
    """A label's text, column and row, and the row and column that it points at."""
    left, top, right, bottom = box
    across, level, width = (left + right - 1) // 2, (top + bottom - 1) // 2, cell_len(name)
    for row in sorted(range(top, bottom), key=lambda row: abs(row - level)):
        yield f"◂{name}", right, row, (row, right - 1)
        yield f"{name}▸", left - width - 1, row, (row, left)
    for pointer, row, edge in (("▴", bottom, bottom - 1), ("▾", top - 1, top)):
        yield f"{pointer}{name}", across, row, (edge, across)
        yield f"{name}{pointer}", across - width, row, (edge, across)
