"""Whether the parts of whybot can read what a memory holds for them."""

from ..world.logic import Origin
from .dialogue.lessons import Lessons
from .memory import Memory


def check_records(memory: Memory) -> None:
    """Raises BadFile, so that damage shows at the start and not in some later turn."""
    with memory.reporting("its learned axioms"):
        memory.axioms(Origin.LEARNED)
    with memory.reporting("its lessons"):
        Lessons(memory)
    if record := memory.record("grounding"):
        from ..models.grounding.control import Grounding

        with memory.reporting("its grounding"):
            Grounding.from_record(record)
