"""Why the table is not as the robot's history says it should be."""

import math
from collections.abc import Iterator, Sequence

from ..world.actions import Action
from ..world.history import Surprise
from ..world.logic import Axiom, Term
from ..world.scene import FLOOR, HAND, TABLE, Scene
from .planning.compiling.rulebook import compile_rules
from .solving import best_answer, encoding, facts, ground, name
from .state import pair_facts, static_facts, support_facts

_DISPLACED = 0.04  # metres; less may be the camera's noise or a nudge
_DROP = 0.01
_TUMBLE = 0.15  # how far an object may roll, besides twice the height that it fell


def diagnose(
    before: Scene, action: Action | None, observed: Scene, axioms: Sequence[Axiom]
) -> tuple[Surprise, ...]:
    """The fewest outside events that explain `observed`, after `action` was taken in `before`."""
    expected = before.after(action) if action else before
    things = [thing for thing in expected.places if thing in observed.places]
    if not any(_differs(expected, observed, thing) for thing in things):
        return ()
    evidence = [*_evidence(expected, observed, things), *_doubts(expected, tuple(axioms))]
    if action:
        evidence.append(Term("_handled", (action.thing,)))
        tower = (*before.beneath(action.thing), *expected.beneath(action.thing))
        evidence += [Term("_jostled", (thing,)) for thing in tower]
    control = ground(facts(evidence), encoding("diagnosis"), options=["--opt-strategy=usc"])
    events = {name(event, 1): name(event, 0) for event in best_answer(control) or ()}
    return tuple(
        Surprise(events[thing], thing, expected.supports[thing], observed.supports[thing])  # type: ignore[arg-type]
        for thing in things
        if thing in events
    )


def _differs(expected: Scene, observed: Scene, thing: str) -> bool:
    was, now = expected.places[thing], observed.places[thing]
    if was.support != now.support:
        return True
    return now.support == TABLE and math.dist(was.position[:2], now.position[:2]) > _DISPLACED


def _evidence(expected: Scene, observed: Scene, things: Sequence[str]) -> Iterator[Term]:
    for thing in things:
        was, now = expected.places[thing], observed.places[thing]
        yield Term("_expected", (thing, was.support))
        yield Term("_seen", (thing, now.support))
        if _differs(expected, observed, thing):
            yield Term("_displaced", (thing,))
        drop = was.position[2] - now.position[2]
        within_reach = math.dist(was.position[:2], now.position[:2]) < _TUMBLE + 2 * drop
        if now.support == FLOOR or (now.support != HAND and drop > _DROP and within_reach):
            yield Term("_dropped", (thing,))
            yield from (
                Term("_struck", (other, thing))
                for other in things
                if expected.supports[other] == TABLE
                and math.dist(expected.places[other].position[:2], was.position[:2]) < _TUMBLE
            )


def _doubts(scene: Scene, axioms: tuple[Axiom, ...]) -> list[Term]:
    rules = compile_rules(axioms, frozenset())
    state = (*static_facts(scene), *support_facts(scene), *pair_facts(scene, rules.relations))
    shown = f"step(0). _objects({len(scene.things)}). #show. #show _doubted(A) : _shaky(_,A,0)."
    return best_answer(ground(facts(state), rules.for_replay, shown)) or []
