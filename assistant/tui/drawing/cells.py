"""An image as character cells of four pixels and two colours each, which any terminal shows."""

import numpy as np
from numpy.typing import NDArray

# Bit 0 is the top left pixel, then top right and bottom left. The last is always background.
GLYPHS = " ▘▝▀▖▌▞▛"
_INKED = np.array([[pattern >> pixel & 1 for pixel in range(4)] for pattern in range(8)], "float32")
_STEP = 4  # colours are rounded to this, so that neighbouring cells can share an escape code
_SPLIT_COST = 200.0  # the squared error that a second colour must save


def to_cells(
    pixels: NDArray[np.float32],
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
    """For each 2 x 2 block, the closest glyph's number and its ink and paper as 0xRRGGBB."""
    rows, columns = pixels.shape[0] // 2, pixels.shape[1] // 2
    blocks = pixels.reshape(rows, 2, columns, 2, 3).swapaxes(1, 2).reshape(rows, columns, 4, 3)
    inked = _INKED.sum(axis=1, keepdims=True)
    ink_sums = _INKED @ blocks
    paper_sums = blocks.sum(axis=2, keepdims=True) - ink_sums
    ink, paper = ink_sums / np.maximum(inked, 1), paper_sums / (4 - inked)
    explained = (ink * ink_sums + paper * paper_sums).sum(axis=3)
    explained[..., 0] += _SPLIT_COST
    best = explained.argmax(axis=2)

    def chosen(colors: NDArray[np.float32]) -> NDArray[np.intp]:
        picked = np.take_along_axis(colors, best[..., None, None], axis=2)[:, :, 0]
        packed: NDArray[np.intp] = picked.astype(np.intp) // _STEP * _STEP @ (1 << 16, 1 << 8, 1)
        return packed

    return best, chosen(ink), chosen(paper)
