"""The attention mechanism (thesis section 4.2.2): the axioms say where to look."""

from collections.abc import Iterable

from ...world.logic import Axiom, Not, Term
from ...world.scene import Scene
from ..learning.examples import Task, conclusion
from ..learning.facts import Facts, flatten
from ..learning.features import OTHER


def relations_of_interest(task: Task, axioms: Iterable[Axiom]) -> frozenset[tuple[str, bool]]:
    """The relations in the bodies of the axioms about `task`.

    Each comes with whether the object in question stands first in it.
    """
    found = set()
    for axiom in axioms:
        if isinstance(axiom.head, Term) and conclusion(axiom) in ((task, True), (task, False)):
            subject = flatten(axiom.head)[-1]
            for premise in axiom.body:
                literal = premise.literal if isinstance(premise, Not) else premise
                match flatten(literal) if isinstance(literal, Term) else ():
                    case ("relation", str(name), first, second) if subject in (first, second):
                        found.add((name, subject == first))
    return frozenset(found)


def region_of(
    thing: str, scene: Scene, facts: Facts, relations: Iterable[tuple[str, bool]]
) -> tuple[str, ...]:
    """The objects that those relations tie to `thing`, each with its whole stack."""
    tied = {thing}
    for name, comes_first in relations:
        pair = (thing, OTHER) if comes_first else (OTHER, thing)
        found = facts.bindings((Term("relation", (name, *pair)),), {})
        tied.update(str(binding[OTHER.name]) for binding in found)
    bases = {(name, *scene.beneath(name))[-1] for name in tied if name in scene.places}
    return tuple(name for name in scene.places if (name, *scene.beneath(name))[-1] in bases)
