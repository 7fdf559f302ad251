"""Putting structured requests to a real session, so that tests do not depend on the grammar."""

from types import SimpleNamespace

import clingo
from whybot.asp.state import PAIR_RELATIONS, closed_world, pair_facts, static_facts, support_facts
from whybot.assistant.body.imagined import ImaginedBody
from whybot.assistant.dialogue import routing
from whybot.assistant.dialogue.session import Session
from whybot.assistant.dialogue.turns import finished_turn
from whybot.world.actions import ActionPattern
from whybot.world.logic import ANY, Axiom, Origin, Term, holds, occurs


def ask(dialogue, request, detail="normal"):
    session = dialogue.session
    session.begin_turn(spoken=False)
    session.detail = detail
    events = routing.answer(session, request)
    try:
        while True:
            next(events)
    except StopIteration as end:
        answer = end.value
    return finished_turn(session, "", answer, session.wording.say_all(answer.messages), 0)


def pickup(thing):
    return ActionPattern("pickup", thing)


def putdown(thing, support):
    return ActionPattern("putdown", thing, support)


def restart(dialogue, scene, axioms):
    """A new conversation on any scene and rules, without the cost of opening one."""
    old = dialogue.session
    knowledge = SimpleNamespace(axioms=lambda: tuple(axioms))
    body = ImaginedBody(scene)
    dialogue.conversation.session = Session(old.settings, old.memory, knowledge, body, old.planner)
    return dialogue


def whole_answer_set(axioms, states, actions=()):
    """The oracle: plain clingo on the unsliced, unrewritten program, as a set of atoms' texts.

    Only the first state's supports are given; the causal laws derive the rest.
    """
    relation = Term("relation", (ANY, ANY, ANY))
    fluents = (relation, *(Term(name, (ANY,)) for name in ("in_hand", "small_base")))
    asking = Axiom(None, tuple(holds(f, 0, t) for f in fluents for t in (True, False)), Origin.FILE)
    facts = [*static_facts(states[0]), *support_facts(states[0], 0)]
    facts += (occurs(action.term, step) for step, action in enumerate(actions))
    for step, state in enumerate(states):
        facts += [Term("step", (step,)), *pair_facts(state, PAIR_RELATIONS, step)]
    control = clingo.Control(["--warn=none", "--enum-mode=cautious", "0"])
    rules = (*axioms, *closed_world([*axioms, asking]))
    # The grounder cannot see that towers never form a loop, and would count heights for ever.
    bound = f", N < {len(states[0].things)}."
    lines = [
        f"{rule}"[:-1] + bound if str(rule.head) == "holds(tower_height(A,(N+1)),I)" else str(rule)
        for rule in rules
    ]
    control.add("\n".join([*lines, *(f"{fact}." for fact in facts)]))
    control.ground()
    models = []
    control.solve(on_model=lambda model: models.append(set(map(str, model.symbols(atoms=True)))))
    return models[-1]
