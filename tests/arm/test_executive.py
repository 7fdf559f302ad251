"""Goals that go wrong, through the whole conversation, with physics and the camera."""

import math
from dataclasses import replace
from unittest import mock

import pytest
from support.arm_rigs import towers
from whybot.assistant.api import conversation
from whybot.world.scene import Source, make_thing

STACK = "put the white block on the purple block"


def block(color, size="medium"):
    return make_thing(f"{color}_block", "cube", color, size)


@pytest.fixture(scope="module")
def dialogue():
    with conversation("blocks") as dialogue:
        yield dialogue


@pytest.fixture
def robot(dialogue):
    """Blue on green on red, purple on yellow, and white."""
    assert dialogue.say("/scene blocks").status == "ok"
    return dialogue


def set_table(robot, stacks):
    with mock.patch("whybot.assistant.body.open.load_scene", return_value=towers(stacks)):
        assert robot.say("/scene blocks").status == "ok"


def before_call(owner, method, number, action):
    """Do `action` just before the method's call of that number, counted from one."""
    original, calls = getattr(owner, method), []

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == number:
            action()
        return original(*arguments)

    setattr(owner, method, counted)


def stop_in_mid_motion(robot, motion):
    """The stop comes after the first stretch of the arm's motion of that number."""
    simulator = robot.session.body.simulator
    before_call(simulator, "move", motion, lambda: before_call(simulator, "_call", 2, robot.stop))


def miss_grasps(robot, count):
    arm, misses = robot.session.body.simulator, iter(range(count))
    grip = arm.grip

    def grip_too_high():
        if next(misses, None) is not None:
            arm.move(replace(arm.pose(), z=arm.pose().z + 0.08))
        grip()

    arm.grip = grip_too_high


def test_a_stop_keeps_hold_and_carry_on_finishes_the_same_goal(robot):
    stop_in_mid_motion(robot, 5)
    stopped = robot.say(STACK)
    assert stopped.status == "failed" and "still holding the white block" in stopped.reply
    assert stopped.world["white_block"] == "hand" and stopped.believed == stopped.world
    done = robot.say("carry on")
    assert done.status == "ok" and done.actions == (("putdown", "white_block", "purple_block"),)
    assert done.world["white_block"] == "purple_block"
    assert robot.say("why did you pick up the white block at step 0").literals


def test_undo_after_a_stop_puts_everything_back_where_it_stood(robot):
    start = robot.session.body.simulator.true_scene()
    stop_in_mid_motion(robot, 13)
    assert robot.say("put the red block on the white block").world["green_block"] == "hand"
    assert robot.say("undo").status == "ok"
    end = robot.session.body.simulator.true_scene()
    assert end.supports == start.supports
    assert all(
        math.dist(p.position, end.places[n].position) < 0.004 for n, p in start.places.items()
    )


def test_undo_after_a_stop_that_moved_nothing_leaves_the_goal_before_alone(robot):
    robot.say(STACK)
    stop_in_mid_motion(robot, 1)
    assert robot.say("put the blue block on the table").actions == ()
    undone = robot.say("undo")
    assert undone.actions == () and undone.world["white_block"] == "purple_block"
    assert robot.say("undo").world["white_block"] == "table"


def test_a_slip_is_told_and_tried_again(robot):
    miss_grasps(robot, 2)
    turn = robot.say(STACK)
    assert turn.status == "ok" and turn.world["white_block"] == "purple_block"
    assert "slipped from my grasp" in turn.reply and "slipped again" in turn.reply


def test_endless_slips_end_in_failure(robot):
    miss_grasps(robot, 100)
    turn = robot.say(STACK)
    assert turn.status == "failed" and "giving up" in turn.reply and "Done" not in turn.reply
    assert turn.actions == (("pickup", "white_block"),) * 4


@pytest.mark.parametrize(
    ("action", "thing", "support"),
    [
        (1, "white_block", "table"),  # from under the descending hand
        (1, "blue_block", "white_block"),  # onto what is about to be taken
        (1, "blue_block", "purple_block"),
        (2, "purple_block", "table"),
        (2, "white_block", "table"),  # out of the fingers
    ],
)
def test_a_person_who_interferes_is_noticed_and_the_goal_reached(robot, action, thing, support):
    body = robot.session.body
    before_call(body, "act", action, lambda: body.move_by_hand(thing, support))
    turn = robot.say(STACK)
    assert not turn.reply.startswith("Done")
    assert turn.status == "ok" and turn.world["white_block"] == "purple_block"
    assert turn.believed == turn.world


def test_the_hand_backs_off_from_what_was_put_in_its_way(robot):
    body = robot.session.body
    before_call(body, "act", 2, lambda: body.move_by_hand("blue_block", "purple_block"))
    turn = robot.say(STACK)
    assert "backed off. Someone must have moved the blue block" in turn.reply
    assert "fell" not in turn.reply and "slipped" not in turn.reply
    assert turn.status == "ok" and turn.world["white_block"] == "purple_block"


def test_a_move_between_turns_is_told_before_the_next_goal(robot):
    assert robot.say("/move blue_block white_block").believed["blue_block"] == "green_block"
    turn = robot.say(STACK)
    assert turn.reply.startswith("Someone must have moved the blue block")
    assert turn.actions[0] == ("pickup", "blue_block")
    assert turn.world["white_block"] == "purple_block"


def test_what_keeps_falling_is_given_up(tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text(
        '[objects.block]\nshape = "cube"\ncolor = "red"\n'
        '[objects.spike]\nshape = "pyramid"\ncolor = "blue"\nat = [0.3, 0.2]\n'
    )
    with conversation(scene, without_learned=True) as robot:
        turn = robot.say("/goal on(block,spike)")
    assert turn.status == "failed" and "fell" in turn.reply and "giving up" in turn.reply
    assert turn.believed == turn.world and turn.world["block"] == "table"


def test_a_result_that_is_hidden_is_not_called_done(robot):
    body = robot.session.body
    look = body.look

    def look_past_the_white_block():
        scene = look()
        white = scene.places["white_block"]
        if white.support == "purple_block":
            hidden = replace(white, source=Source.REMEMBERED)
            return replace(scene, places={**scene.places, "white_block": hidden})
        return scene

    body.look = look_past_the_white_block
    turn = robot.say(STACK)
    assert turn.status == "failed" and "cannot see the white block" in turn.reply


@pytest.mark.parametrize("asks_first", [False, True])
def test_room_is_made_for_the_hand_and_explained(robot, asks_first):
    hemmed_in = {
        (0.3, 0.2): [block("red")],
        (0.37, 0.2): [block(color, "large") for color in ("green", "blue", "yellow")],
        (0.3, 0.27): [block(color, "large") for color in ("purple", "orange", "pink")],
        (0.1, 0.1): [block("white")],
    }
    set_table(robot, hemmed_in)
    robot.session.body.asks_first = asks_first
    turns = [robot.say("put the red block on the white block")]
    while turns[-1].status == "clarify" and len(turns) < 4:
        turns.append(robot.say("yes"))
    assert " ".join(turn.reply for turn in turns).count("make room") == 1
    assert turns[-1].status == "ok" and turns[-1].world["red_block"] == "white_block"
    cleared = turns[-1].actions[0][1].replace("_", " ")
    assert "no room for my hand" in robot.say(f"why did you pick up the {cleared}").reply


@pytest.mark.parametrize("answer", ["no", "stop", "never mind"])
def test_an_arm_that_asks_first_stays_still_without_a_yes(robot, answer):
    robot.session.body.asks_first = True
    turns = [robot.say(text) for text in (STACK, answer, "yes", "go ahead", "carry on")]
    assert turns[0].status == "clarify" and "pick up the white block" in turns[0].reply
    assert not any(turn.actions for turn in turns)


def test_a_plan_may_be_questioned_before_the_yes(robot):
    robot.session.body.asks_first = True
    robot.say("put the green block on the white block")
    why = robot.say("why do you need to pick up the blue block?")
    assert "green block" in why.reply and why.literals and not why.actions
    assert robot.say("go ahead").status == "clarify"
    assert robot.say("yes").world["green_block"] == "white_block"


def test_a_yes_covers_a_second_try_but_no_other_plan(robot):
    body = robot.session.body
    body.asks_first = True
    robot.say(STACK)
    body.move_by_hand("blue_block", "white_block")
    changed = robot.say("yes")
    assert changed.status == "clarify" and not changed.actions and "blue block" in changed.reply
    miss_grasps(robot, 1)
    done = robot.say("yes")
    assert done.status == "ok" and "slipped" in done.reply


def test_a_simulator_that_dies_is_a_failure_with_its_cause(robot):
    simulator = robot.session.body.simulator
    before_call(simulator, "move", 2, simulator._child.kill)
    turn = robot.say(STACK)
    assert turn.status == "failed" and "the simulator has stopped" in turn.reply


def test_taking_the_wrong_thing_does_not_rename_look_alikes(robot):
    first, second, top = (make_thing(name, "cube", "purple", "small") for name in "abc")
    odd = block("orange", "small")
    tower = [first, second, block("pink", "large"), top]
    set_table(robot, {(0.2, 0.2): tower, (0.45, 0.2): [odd]})
    body = robot.session.body
    before_call(body, "act", 1, lambda: body.move_by_hand(odd.id, "c"))
    turn = robot.say("/goal on(b,c)")
    assert turn.status == "ok" and turn.world["b"] == "c" and turn.believed == turn.world


def test_what_vanishes_with_a_pickup_is_looked_for_on_the_load(robot):
    can, pig = make_thing("can", "cylinder", "black"), make_thing("pig", "animal", "green", "small")
    set_table(robot, {(0.15, 0.2): [block("red"), can], (0.45, 0.2): [pig]})
    body = robot.session.body
    before_call(body, "act", 1, lambda: body.move_by_hand("pig", "can"))
    turn = robot.say("/goal on(pig,red_block)")
    assert "in case I am carrying the green animal" in turn.reply
    assert turn.status == "ok" and turn.world["pig"] == "red_block"
