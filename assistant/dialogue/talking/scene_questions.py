"""Questions about what is on the table, now or earlier, and about what the robot did."""

import math
from collections.abc import Iterator

from ....world.answers import Answer, Message, Ref, message
from ....world.logic import Term, Variable, holds, occurs, relation
from ....world.requests import AttributeOf, DescribeScene, DidYou, WhatIs, When, Where, Which
from ....world.scene import FLOOR, HAND, TABLE, Scene, Source, Thing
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
    if request.form == "verdict":
        return _answer(message("yes" if things else "no"), about=request.things)
    if request.towers:
        return _towers(session.scene, request, verdict)
    if not things:
        return _answer(*verdict, message("which.none"))
    key = "many" if count > _MOST_NAMED else "name" if request.form == "name" else "count"
    return _answer(
        *verdict, message(f"which.{key}", things=things, count=count), about=request.things
    )


def _towers(scene: Scene, request: Which, verdict: list[Message]) -> Answer:
    towers = [(*reversed(scene.beneath(top)), top) for top in request.things]
    about = tuple(thing for tower in towers for thing in tower)
    if not towers:
        return _answer(*verdict, message("which.no_tower"))
    if request.form == "name" and len(towers) == 1:
        said = message("which.tower", count=len(about), things=tuple(map(Ref, about)))
        return _answer(said, about=about)
    each = _tower_messages(towers) if len(about) <= 2 * _MOST_NAMED else ()
    return _answer(*verdict, message("which.towers", count=len(towers)), *each, about=about)


def attribute_of(session: Session, request: AttributeOf) -> Answer:
    scene, attribute = session.scene, request.attribute
    about = (request.thing, *request.others)[:_MOST_NAMED]
    if attribute == "distance":
        metres = math.dist(*(scene.places[thing].position for thing in about))
        thing, other = map(Ref, about)
        said = message("attribute.distance", thing=thing, other=other, count=round(100 * metres))
        return _answer(said, about=about)
    if attribute == "looks":
        return _answer(*(m for thing in about for m in _looks(scene, thing)), about=about)
    things = [scene.things[thing] for thing in about]
    known = [(t, value) for t in things if (value := _value(t, attribute)) and attribute != "name"]
    return _answer(
        *(_attribute(thing, attribute, alone=len(things) == 1) for thing in things),
        literals=tuple(Term(f"has_{attribute}", (thing.id, value)) for thing, value in known),
        about=about,
    )


def _value(thing: Thing, attribute: str) -> str | None:
    value: str | None = getattr(thing, attribute) if attribute in _ATTRIBUTES else None
    return None if (attribute, value) == ("shape", "mesh") else value


def _attribute(thing: Thing, attribute: str, alone: bool) -> Message:
    if (value := _value(thing, attribute)) is None:
        key = "weight" if attribute == "weight" else "unknown"
        return message(f"attribute.{key}", thing=Ref(thing.id))
    as_named = alone and attribute in ("color", "size") and value in thing.name.split()
    key = "as_named" if as_named else attribute
    return message(f"attribute.{key}", thing=Ref(thing.id), value=value)


def _looks(scene: Scene, id: str) -> Iterator[Message]:
    thing = scene.things[id]
    words = [word for word in (thing.size, thing.color) if word and word not in thing.name.split()]
    yield _where_now(scene, id)
    yield message("attribute.looks", words=" ".join([*words, thing.name]))
    if thing.properties:
        yield message("attribute.properties", properties=tuple(sorted(thing.properties)))


def did_you(session: Session, request: DidYou) -> Answer:
    pattern, form = request.action, request.form
    episodes = [episode for episode in session.episodes if episode.outcome != "previewed"]
    if form == "steps":
        latest = session.latest_motion
        said = message("did.steps", count=len(latest.actions), goal=latest.goal) if latest else None
        return _answer(said or message("did.not_asked"))
    if form == "asked":
        said = (
            message("did.asked", goal=episodes[-1].goal) if episodes else message("did.not_asked")
        )
        return _answer(said)
    taken = [
        (episode, step, action)
        for episode in episodes
        for step, action in enumerate(episode.actions)
        if pattern.matches(action) and (request.among is None or action.thing in request.among)
    ]
    if form in ("name", "count", "spared"):
        return _things_moved(session.scene, request, {action.thing for *_, action in taken})
    if not taken:
        thing = Ref(pattern.thing) if pattern.thing else message("did.anything")
        key = "did.not_put" if pattern.support else f"did.not_{pattern.verb}"
        about = tuple(filter(None, (pattern.thing, pattern.support)))
        said = message(key, thing=thing, support=Ref(pattern.support or TABLE))
        return _answer(said, about=about)
    episode, step, action = taken[-1]
    # One move is a pickup and a putdown.
    times = sum(pattern.verb != "move" or each.verb == "pickup" for *_, each in taken) or 1
    key = {"whether": "did.yes", "when": "did.when", "times": "did.times"}[form]
    said = message(key, action=action, step=step, goal=episode.goal, count=times)
    return _answer(said, literals=(occurs(action.term, step),))


def _things_moved(scene: Scene, request: DidYou, moved: set[str]) -> Answer:
    spared = request.form == "spared"
    among = (t for t in scene.things if request.among is None or t in request.among)
    things = tuple(thing for thing in among if (thing in moved) != spared)
    key = "moved_to" if request.action.support else "moved"
    if not things:
        key = "spared_none" if spared else "moved_none"
    elif len(things) > _MOST_NAMED:
        key = "moved_many"
    elif request.form != "name":
        key = "spared" if spared else "moved_count"
    support = Ref(request.action.support or TABLE)
    said = message(f"did.{key}", things=tuple(map(Ref, things)), count=len(things), support=support)
    return _answer(said, about=things)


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
