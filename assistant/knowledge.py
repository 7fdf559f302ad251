"""The axioms in force, gathered from their four origins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..asp.program import built_in, bundled_learned, read_rules
from ..templates.logic import describe_axiom
from ..world.logic import Axiom, Evidence, Origin
from .memory import Memory
from .settings import Settings


class Knowledge:
    def __init__(self, settings: Settings, memory: Memory) -> None:
        self._memory = memory
        self._with_learned = not settings.without_learned
        self._from_files = read_rules(*settings.rules) if settings.rules else ()

    def axioms(self) -> tuple[Axiom, ...]:
        learned = self._memory.learned_axioms() if self._with_learned else ()
        return (
            *built_in(),
            *(bundled_learned() if learned is None else learned),
            *self._from_files,
            *self._memory.axioms(Origin.TAUGHT),
        )


@dataclass(frozen=True)
class RuleLine:
    english: str
    asp: str
    origin: str
    strength: float
    default: bool
    source: str
    evidence: Evidence | None


def rule_lines(axioms: Iterable[Axiom], name: Callable[[str], str]) -> list[RuleLine]:
    return [
        RuleLine(
            f"{describe_axiom(axiom, name)}.",
            str(axiom),
            str(axiom.origin),
            round(axiom.strength, 3),
            axiom.is_default,
            axiom.source,
            axiom.evidence,
        )
        for axiom in axioms
    ]
