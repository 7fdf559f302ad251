"""Things to say that work in the present scene."""

import itertools
from collections.abc import Iterator

from ....world.answers import Message, Ref, message
from ....world.goals import Goal, Plan, Rests
from ....world.scene import FLOOR, HAND, Scene
from ..session import Session

_MOST_TRIED = 6
_SECONDS_EACH = 0.3


def example_messages(session: Session) -> tuple[Message, ...]:
    scene = session.scene
    examples: list[Message] = []
    for wish in itertools.islice(_wishes(scene), _MOST_TRIED):
        plan = session.planner.plan(scene, Goal((wish,)), session.axioms, _SECONDS_EACH)
        if isinstance(plan, Plan) and plan.actions and not plan.exceptions:
            examples.append(message("example.goal", goal=wish))
            examples.append(message("example.why", action=plan.actions[0]))
            break
    examples.append(message("example.see"))
    if things := [thing for thing, support in scene.supports.items() if support != FLOOR]:
        resting = Rests(things[0], scene.supports[things[0]])
        examples.append(message("example.believe", resting=resting))
        examples.append(message("example.teach", thing=Ref(things[-1])))
    return tuple(examples)


def _wishes(scene: Scene) -> Iterator[Rests]:
    """Buried objects first, since their plans have the most to explain."""
    standing = [t for tower in sorted(scene.towers(), key=len, reverse=True) for t in tower]
    shallow = [thing for thing in standing if len(scene.beneath(thing)) < 4]
    flat = [t for t in shallow if scene.things[t].surface == "flat"]
    bases = sorted(flat, key=lambda t: scene.things[t].size == "small")
    pairs = ((t, b) for t in shallow for b in bases if b not in (t, scene.supports[t]))
    yield from (Rests(*pair) for pair in itertools.islice(pairs, _MOST_TRIED - 2))
    yield from (Rests(tower[-1], HAND) for tower in scene.towers())
