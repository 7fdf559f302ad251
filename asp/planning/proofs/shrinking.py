"""A smallest part of a failing whole that still fails."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def shrink(items: Sequence[Item], fails: Callable[[list[Item]], bool]) -> list[Item]:
    """Leave out ever smaller runs of items, until no single one can be spared."""
    kept, run = list(items), len(items)
    while run:
        end = len(kept)
        while end > 0:
            start = max(0, end - run)
            if fails(rest := kept[:start] + kept[end:]):
                kept = rest
            end = start
        run = 0 if run == 1 else (run + 1) // 2
    return kept
