"""What the parser builds: the meanings that the grammar's rules name, with their parts."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Said(NamedTuple):
    """A stretch of the sentence. Its start tells two equal descriptions apart."""

    text: str  # as read: lower case, repaired
    raw: str  # as typed
    start: int


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """Compared by identity: one parse builds each distinct node once."""

    name: str
    args: tuple[Any, ...] = ()

    def __str__(self) -> str:
        parts = (str(part) for part in self.args if part is not None and type(part) is not Said)
        return f"{self.name}({', '.join(parts)})"


def node(name: str, *args: Any) -> Node:
    return Node(name, args)


def members(group: Node | None) -> tuple[Node, ...]:
    """The parts of an `all_of`, or the one node that stands in its place."""
    if group is None:
        return ()
    return group.args if group.name == "all_of" else (group,)
