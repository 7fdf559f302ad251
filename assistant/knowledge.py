"""The axioms in force, gathered from their four origins."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..asp.program import built_in, bundled_learned, read_rules
from ..models.learning.examples import giving_way
from ..templates.logic import describe_axiom
from ..world.logic import Axiom, Evidence, Origin
from .memory import Memory
from .settings import Settings

# The thesis learns these defaults. They are built in here, but go when the learned axioms go.
_RULES_OF_THUMB = "defaults.lp"


class Knowledge:
    def __init__(self, settings: Settings, memory: Memory) -> None:
        self._memory = memory
        self._with_learned = not settings.without_learned
        self._from_files = read_rules(*settings.rules) if settings.rules else ()

    def axioms(self) -> tuple[Axiom, ...]:
        told = (*self._from_files, *self._memory.axioms(Origin.TAUGHT))
        if not self._with_learned:
            return (*(a for a in built_in() if not a.source.startswith(_RULES_OF_THUMB)), *told)
        learned = self._memory.learned_axioms()
        learned = bundled_learned() if learned is None else learned
        return (*built_in(), *giving_way(learned, told), *told)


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
