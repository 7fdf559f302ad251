"""Axioms as JSON, for the memory. Each value of `world.logic` is tagged with its type's name."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from ..world import logic
from ..world.logic import Axiom, Origin

_TYPES: dict[str, Any] = {name: kind for name, kind in vars(logic).items() if is_dataclass(kind)}


def axiom_to_record(value: Any) -> Any:
    if is_dataclass(value):
        parts = {part.name: axiom_to_record(getattr(value, part.name)) for part in fields(value)}
        return {"type": type(value).__name__, **parts}
    return list(map(axiom_to_record, value)) if isinstance(value, tuple) else value


def axiom_from_record(record: Any) -> Axiom:
    axiom: Axiom = _decode(record)
    return replace(axiom, origin=Origin(record["origin"]))


def _decode(value: Any) -> Any:
    if isinstance(value, dict):
        parts = {name: _decode(part) for name, part in value.items() if name != "type"}
        return _TYPES[value["type"]](**parts)
    return tuple(map(_decode, value)) if isinstance(value, list) else value
