"""What is taught in words outlasts a restart, until it is forgotten."""

from support.sentences import TABLE
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.settings import Settings


def conversation(memory, *turns):
    with Dialogue(Settings(scene=str(TABLE), arm="none", memory=memory)) as dialogue:
        return [dialogue.say(turn) for turn in turns]


def test_lessons_are_kept_across_restarts(tmp_path):
    conversation(
        tmp_path,
        "call the duck Quackers",
        "stash means put it on the blue block",
        "the blue block is fragile",
        "never put anything on fragile things",
    )
    refused, shrugged, _ = conversation(
        tmp_path, "stash Quackers", "forget that", "forget the rule"
    )
    assert refused.status == "refused" and "You told me" in refused.reply
    assert shrugged.reply == "Okay, never mind."
    (done,) = conversation(tmp_path, "stash Quackers")
    assert done.believed["duck"] == "blue"
