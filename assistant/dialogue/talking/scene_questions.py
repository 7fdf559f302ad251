"""Questions about what is on the table, now or earlier, and about what the robot did."""

from collections.abc import Iterator

from ....world.answers import Answer, Message, Ref, message
from ....world.logic import Term, Variable, holds, occurs, relation
from ....world.requests import AttributeOf, DescribeScene, DidYou, WhatIs, When, Where, Which
from ....world.scene import FLOOR, HAND, TABLE, Scene, Source
from ..session import Session

_MOST_NAMED = 12
_ATTRIBUTES = ("color", "shape", "size", "surface", "name")


def describe_scene(session: Session, request: DescribeScene) -> Answer:
    return _answer(*scene_messages(session.scene), about=tuple(session.scene.things))


def scene_messages(scene: Scene) -> tuple[Message, ...]:
    if not scene.things:
        return (message("scene.empty"),)
    towers = sorted(scene.towers(), key=lambda tower: scene.places[tower[0]].position)
    stacks = [tower for tower in towers if len(tower) > 1]
    alone = tuple(Ref(tower[0]) for tower in towers if len(tower) == 1)
    hidden = tuple(Ref(t) for t, place in scene.places.items() if place.source is Source.REMEMBERED)
    said = [message("scene.count", count=len(scene.things))]
    if len(scene.things) > 2 * _MOST_NAMED:
        said.append(message("scene.summary", count=len(stacks), alone=len(alone)))
    else:
        said += _tower_messages(stacks)
        said += [message("scene.alone", things=alone, count=len(alone))] * bool(alone)
    if scene.held:
        said.append(message("scene.holding", thing=Ref(scene.held)))
    if fallen := tuple(map(Ref, scene.resting_on(FLOOR))):
        said.append(message("scene.fallen", things=fallen, count=len(fallen)))
    if hidden:
        said.append(message("scene.remembered", things=hidden[:_MOST_NAMED], count=len(hidden)))
    return tuple(said)


def _tower_messages(stacks: list[tuple[str, ...]]) -> Iterator[Message]:
    """Two stacks can share a base, which is introduced once."""
    named: set[str] = set()
    for stack in stacks:
        shared = [thing for thing in stack if thing in named]
        new = tuple(map(Ref, stack[len(shared) :]))
        if shared:
            yield message("scene.branch", base=Ref(shared[-1]), things=new)
        else:
            yield message("scene.another_tower" if named else "scene.tower", things=new)
        named.update(stack)


def where(session: Session, request: Where) -> Answer:
    if (moment := _moment(session, request.when)) is None:
        return _no_such_step(session)
    scene, step = moment
    said, literals = [], []
    for thing in request.things[:_MOST_NAMED]:
        place = scene.places[thing]
        fluent = _resting(thing, place.support)
        literals += [holds(fluent, step)] * (place.support != FLOOR)
        if request.when is not None:
            said.append(message("where.was", thing=Ref(thing), place=_place(place.support)))
        else:
            said.append(_where_now(scene, thing))
    if len(request.things) > _MOST_NAMED:
        said.append(message("where.more", count=len(request.things) - _MOST_NAMED))
    return _answer(*said, literals=tuple(literals), about=request.things)


def _where_now(scene: Scene, thing: str) -> Message:
    place = scene.places[thing]
    words = _place(place.support)
    if place.support == TABLE:
        x, y = (min(2, int(3 * place.position[axis] / scene.table[axis])) for axis in (0, 1))
        words = message("where.on_table", part=message(f"where.part.{max(y, 0)}{max(x, 0)}"))
    source = place.source if place.source in (Source.REMEMBERED, Source.TOLD) else "is"
    return message(f"where.{source}", thing=Ref(thing), place=words)


def _place(support: str) -> Message:
    return (
        message("where.in_hand") if support == HAND else message("place.on", reference=Ref(support))
    )


def _resting(thing: str, support: str) -> Term:
    return Term("in_hand", ("robot", thing)) if support == HAND else relation("on", thing, support)


def what_is(session: Session, request: WhatIs) -> Answer:
    if (moment := _moment(session, request.when)) is None:
        return _no_such_step(session)
    scene, step = moment
    unknown = Variable("A")
    in_hand = request.reference == HAND
    pattern = (
        Term("in_hand", ("robot", unknown))
        if in_hand
        else relation(request.relation, unknown, request.reference)
    )
    found = {str(fluent.args[1]): fluent for fluent in session.beliefs(scene).instances(pattern)}
    things = [
        t for t in scene.things if t in found and (request.among is None or t in request.among)
    ]
    place = (
        message("where.in_hand")
        if in_hand
        else message(f"place.{request.relation}", reference=Ref(request.reference))
    )
    tense = "present" if request.when is None else "past"
    if in_hand and request.when is None and (things or not scene.held):
        said = message(
            f"what.held.{'thing' if things else 'nothing'}", things=tuple(map(Ref, things))
        )
    elif not things:
        said = message(
            f"what.{tense}.{'nothing' if request.among is None else 'none'}", place=place
        )
    elif request.form == "count" or len(things) > _MOST_NAMED:
        said = message(f"what.{tense}.count", count=len(things), place=place)
    else:
        named = tuple(map(Ref, things))
        said = message(f"what.{tense}.things", things=named, count=len(things), place=place)
    verdict = [message("yes" if things else "no")] * (request.form == "whether")
    literals = tuple(holds(found[thing], step) for thing in things)
    return _answer(*verdict, said, literals=literals, about=(request.reference,))


def which(session: Session, request: Which) -> Answer:
    things, count = tuple(map(Ref, request.things)), len(request.things)
    verdict = [message("yes" if things else "no")] * (request.form == "whether")
    if not things:
        return _answer(*verdict, message("which.none"))
    key = "many" if count > _MOST_NAMED else "name" if request.form == "name" else "count"
    return _answer(
        *verdict, message(f"which.{key}", things=things, count=count), about=request.things
    )


def attribute_of(session: Session, request: AttributeOf) -> Answer:
    thing = session.scene.things[request.thing]
    value = getattr(thing, request.attribute) if request.attribute in _ATTRIBUTES else None
    if value is None or (request.attribute, value) == ("shape", "mesh"):
        key = "attribute.weight" if request.attribute == "weight" else "attribute.unknown"
        return _answer(message(key, thing=Ref(thing.id)), about=(thing.id,))
    if request.attribute == "name":
        return _answer(message("attribute.name", thing=Ref(thing.id)), about=(thing.id,))
    key = "attribute.as_named" if value in thing.name.split() else f"attribute.{request.attribute}"
    key = "attribute.shape" if request.attribute == "shape" else key
    said = message(key, thing=Ref(thing.id), value=value)
    return _answer(said, literals=(Term(f"has_{request.attribute}", (thing.id, value)),))


def did_you(session: Session, request: DidYou) -> Answer:
    pattern = request.action
    matching = (
        (step, action)
        for episode in reversed(session.episodes)
        if episode.outcome != "previewed"
        for step, action in reversed(list(enumerate(episode.actions)))
        if pattern.matches(action)
    )
    if found := next(matching, None):
        step, action = found
        return _answer(message("did.yes", action=action), literals=(occurs(action.term, step),))
    thing = Ref(pattern.thing) if pattern.thing else message("did.anything")
    key = "did.not_put" if pattern.support else f"did.not_{pattern.verb}"
    about = tuple(filter(None, (pattern.thing, pattern.support)))
    return _answer(message(key, thing=thing, support=Ref(pattern.support or TABLE)), about=about)


def _moment(session: Session, when: When) -> tuple[Scene, int] | None:
    """The scene and step asked about, in the latest goal that the arm worked on."""
    latest = session.latest_motion
    states = latest.states if latest else (session.scene,)
    if when is None:
        return session.scene, len(states) - 1
    step = 0 if when == "start" else len(states) - 1 if when == "end" else when
    return (states[step], step) if 0 <= step < len(states) else None


def _no_such_step(session: Session) -> Answer:
    return _answer(message("scene.no_such_step", last=session.step))


def _answer(
    *messages: Message, literals: tuple[Term, ...] = (), about: tuple[str, ...] = ()
) -> Answer:
    return Answer("scene_question", "ok", messages, literals, about)
