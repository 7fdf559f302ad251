"""How many things may go wrong during one goal before the robot gives up."""

from collections import Counter

_MOST_IN_ALL = 16
# For one object. "unmet" is a plan that went as it should, and so far has not reached the goal.
_MOST_OF_A_KIND = {"slipped": 4, "fell": 2, "moved": 4, "bumped": 3, "obstructed": 8, "unmet": 3}


class Mishaps:
    def __init__(self) -> None:
        self._counts: Counter[tuple[str, str]] = Counter()

    def is_one_too_many(self, kind: str, thing: str = "") -> bool:
        """Counts it."""
        self._counts[kind, thing] += 1
        too_often = self._counts[kind, thing] >= _MOST_OF_A_KIND[kind]
        return too_often or self._counts.total() >= _MOST_IN_ALL
