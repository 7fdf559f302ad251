"""Where a given fact comes from: the end of every chain of belief."""

from collections.abc import Sequence

from .....world.answers import Message, message
from .....world.geometry import CONVERSE
from .....world.history import Moment
from .....world.logic import Term
from .....world.scene import HAND, Scene, Source
from .facts import MOST_FACTS_SAID, merged, unsaid

# Of two objects' places, the less certain one limits what is known of how they relate.
_LEAST_CERTAIN_FIRST = (Source.SUPPOSED, Source.TOLD, Source.REMEMBERED, Source.DONE)
_MOST_MOVES_RECALLED = 2


def source_sentence(fact: Term, moment: Moment, tense: str) -> Message:
    return message("fact.sentence", clause=source_clauses([fact], moment, tense))


def source_clauses(facts: Sequence[Term], moment: Moment, tense: str) -> tuple[Message, ...]:
    """ "I observed A on B and B on C", one clause for each source."""
    groups: dict[tuple[str, str, int], list[Term]] = {}
    sources = {fact: _provenance(fact, moment, tense) for fact in facts[:MOST_FACTS_SAID]}
    own_moves = [fact for fact, (_, occasion, _) in sources.items() if occasion == "putdown"]
    for fact, (source, occasion, step) in sources.items():
        if fact in own_moves and len(own_moves) > _MOST_MOVES_RECALLED:
            occasion, step = ("step" if tense == "past" else "none"), moment.step
        groups.setdefault((source, occasion, step), []).append(fact)
    clauses = [
        message(
            f"source.when.{occasion}",
            said=message(
                f"source.{source}.{tense if tense == 'past' else 'present'}",
                facts=(*merged(group),),
            ),
            step=step,
        )
        for (source, occasion, step), group in groups.items()
    ]
    return (*clauses, *unsaid(facts))


def _provenance(fact: Term, moment: Moment, tense: str) -> tuple[str, str, int]:
    """The source, the occasion worth mentioning and its step."""
    match fact:
        case Term("holds", (Term() as fluent, int(step))) if step <= moment.step:
            pass
        case Term("occurs", (_, int(step))):
            return "did", "step", step
        case Term("has_property"):
            return "taught", "none", 0
        case _:
            return ("attribute" if fact.name.startswith("has_") else "plain"), "none", 0
    scene, occasion = (
        moment.states[step],
        "step" if tense == "past" or step < moment.step else "none",
    )
    match fluent:
        case Term("relation", ("on", str(thing), support)) if thing in scene.places:
            pass
        case Term("in_hand", (_, str(thing))) if thing in scene.places:
            support = HAND
        case Term("relation", (str(name), str(a), str(b))) if {a, b} <= scene.places.keys():
            return _pair_source(scene, name, a, b), occasion, step
        case _:
            return "plain", occasion, step
    source = scene.places[thing].source
    last = next((at for at in reversed(range(step)) if moment.actions[at].thing == thing), None)
    if last is None or source not in (Source.OBSERVED, Source.DONE):
        return source, occasion, step
    action, since = moment.actions[last], moment.states[last + 1 : step + 1]
    if {action.support or HAND, *(state.places[thing].support for state in since)} == {support}:
        return source, action.verb, last
    return source, occasion, step


def _pair_source(scene: Scene, name: str, thing: str, reference: str) -> str:
    if pair := scene.grounded.get((thing, reference)):
        for said in (pair.position, pair.distance):
            if said.relation == name:
                return said.source
    elif (pair := scene.grounded.get((reference, thing))) and CONVERSE.get(
        name
    ) == pair.position.relation:
        return "converse" if pair.position.source is Source.TOLD else pair.position.source
    sources = {scene.places[thing].source, scene.places[reference].source}
    weakest = next((source for source in _LEAST_CERTAIN_FIRST if source in sources), None)
    return "positions" if weakest in (Source.TOLD, Source.DONE) else weakest or Source.OBSERVED
