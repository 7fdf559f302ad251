"""Putting structured requests to a real session, so that tests do not depend on the grammar."""

from whybot.assistant.dialogue import routing
from whybot.assistant.dialogue.turns import finished_turn
from whybot.world.actions import ActionPattern
from whybot.world.goals import Goal, Rests
from whybot.world.requests import Command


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


def goal(*pairs, untouched=()):
    return Goal(tuple(Rests(*pair.split(" on ")) for pair in pairs), frozenset(untouched))


def do(dialogue, *pairs, untouched=()):
    return ask(dialogue, Command((goal(*pairs, untouched=untouched),)))


def pickup(thing):
    return ActionPattern("pickup", thing)


def putdown(thing, support):
    return ActionPattern("putdown", thing, support)
