import pytest
from whybot.assistant.api import conversation
from whybot.assistant.events import Acting, Planned, Said, Turn


@pytest.fixture
def robot():
    with conversation(arm="none") as dialogue:
        yield dialogue


def test_the_events_add_up_to_the_turn(robot):
    *events, turn = robot.respond("pick up the ornge block")
    assert isinstance(turn, Turn)
    assert " ".join(event.text for event in events if isinstance(event, Said)) == turn.reply
    (plan,) = {event.steps for event in events if isinstance(event, Planned)}
    assert len(plan) == len(turn.actions) == 3
    assert [event.step for event in events if isinstance(event, Acting)] == [0, 1, 2]


def test_a_doubted_command_waits_for_a_yes(robot):
    doubted = robot.say("pick up the mug", spoken=True, unsure=True)
    assert (doubted.status, doubted.actions) == ("clarify", ())
    assert robot.say("yes", spoken=True).actions == (("pickup", "mug"),)


@pytest.mark.parametrize("word", ["yes", "go ahead", "carry on"])
def test_a_doubted_yes_does_not_approve_a_plan(robot, word):
    robot.session.body.asks_first = True
    assert robot.say("pick up the mug").actions == ()
    doubted = robot.say(word, spoken=True, unsure=True)
    assert (doubted.status, doubted.actions) == ("clarify", ())
    assert robot.say("yes", spoken=True).actions == (("pickup", "mug"),)


def test_a_bug_fails_one_turn_only(robot, monkeypatch):
    monkeypatch.delenv("WHYBOT_DEBUG")
    with monkeypatch.context() as broken:
        broken.setattr(robot.session.planner, "plan", lambda *_: 1 / 0)
        turn = robot.say("pick up the mug")
    assert (turn.status, turn.actions) == ("failed", ())
    assert "ZeroDivisionError" in turn.reply
    assert robot.say("pick up the mug").status == "ok"


def test_tidying_is_called_that(robot):
    assert "nothing is unstable or hidden" in robot.say("tidy up").reply


def test_only_what_was_moved_is_reported_as_done(robot):
    turn = robot.say("/goal on(mug,table), on(pig,blue_block), on(apple,table)")
    assert turn.reply.startswith("Done. I put the pig on the blue block.")


def test_a_swap_says_whose_place_each_took(robot):
    assert "the pig in the place of the apple" in robot.say("swap the pig and the apple").reply


@pytest.mark.parametrize("line", ["try again", "have another go", "OK, retry that now please"])
def test_a_refused_goal_can_be_tried_again(robot, line):
    robot.say("never pick up the mug")
    assert robot.say("put the mug on the blue block").status == "refused"
    robot.say("forget that rule")
    assert robot.say(line).believed["mug"] == "blue_block"
