"""The axioms in force, gathered from their four origins."""

from ..asp.program import built_in, bundled_learned, read_rules
from ..world.logic import Axiom, Origin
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
