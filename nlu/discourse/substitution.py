"""The same request about another object."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from ...world.logic import Term

Value = TypeVar("Value")
# The fields that hold objects' ids, in the order in which "it" would point at them.
_ID_FIELDS = ("thing", "things", "reference", "support")
_NOT_ABOUT = ("among", "untouched", "source", "origin")


def objects_in(value: Any) -> Iterator[str]:
    """The ids and supports that a request names, its subject first."""
    if isinstance(value, Term):
        yield from (part for part in _term_objects(value) if isinstance(part, str))
        for part in value.args:
            yield from objects_in(part)
    elif isinstance(value, tuple):
        for part in value:
            yield from objects_in(part)
    elif is_dataclass(value):
        for field in fields(value):
            part = getattr(value, field.name)
            if field.name in (*_ID_FIELDS, "absent") and part:
                yield from [part] if isinstance(part, str) else part
            elif field.name not in _NOT_ABOUT:
                yield from objects_in(part)


def _term_objects(term: Term) -> tuple[Any, ...]:
    if term.name.startswith("has_"):
        return term.args[:1]
    return term.args[1:] if term.name in ("relation", "in_hand", "pickup", "putdown") else term.args


def substitute(value: Value, old: str, new: str) -> Value:
    return _substitute(value, old, new, False)  # type: ignore[no-any-return]


def _substitute(value: Any, old: str, new: str, is_id: bool) -> Any:
    if isinstance(value, str):
        return new if is_id and value == old else value
    if isinstance(value, Term):
        ids = _term_objects(value)
        return replace(value, args=tuple(_substitute(a, old, new, a in ids) for a in value.args))
    if isinstance(value, tuple | frozenset):
        return type(value)(_substitute(part, old, new, is_id) for part in value)
    if is_dataclass(value) and not isinstance(value, type):
        changes = {
            f.name: _substitute(getattr(value, f.name), old, new, f.name in (*_ID_FIELDS, "absent"))
            for f in fields(value)
            if f.name not in _NOT_ABOUT
        }
        return replace(value, **changes)
    return value
