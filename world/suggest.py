"""Hints for a name that was typed wrongly."""

import difflib
from collections.abc import Collection

_MOST_LISTED = 12


def hint(wrong: str, valid: Collection[str]) -> str:
    """The nearest valid name, or else the valid names."""
    by_case = {name.casefold(): name for name in valid}
    if near := difflib.get_close_matches(wrong.casefold(), by_case, n=1):
        return f"did you mean '{by_case[near[0]]}'?"
    more = ", ..." if len(valid) > _MOST_LISTED else ""
    return f"choose from {', '.join(list(valid)[:_MOST_LISTED])}{more}"


def find_name(typed: str, valid: Collection[str]) -> str | None:
    """The valid name that was typed, in whatever letter case, if only one fits."""
    if typed in valid:
        return typed
    alike = [name for name in valid if name.casefold() == typed.casefold()]
    return alike[0] if len(alike) == 1 else None
