"""Talking about what the camera shows, and correcting it."""

import pytest
from support.arm_rigs import towers
from support.captures import save_capture, shoot, thing
from support.command_line import whybot
from whybot.assistant.body.corrections import Corrections
from whybot.assistant.memory import Memory
from whybot.world.scene import Grounded, Placement, Scene, Source

DIAGONAL = towers({(0.25, 0.15): [thing("red")], (0.37, 0.25): [thing("blue")]})
WHY_BEHIND = "why do you believe the blue block is behind the red block"


@pytest.fixture
def say(tmp_path):
    """Each call is a new conversation with the same memory."""

    def converse(scene, *lines, arm="none"):
        result = whybot(
            "say", "--json", "--memory", tmp_path / "memory", "--arm", arm, "--scene", scene, *lines
        )
        assert result.status == 0, result.err
        return [turn["reply"] for turn in result.turns]

    return converse


@pytest.fixture
def captured(tmp_path):
    return lambda scene: save_capture(shoot(scene).frame, tmp_path / "capture")


def test_a_correction_is_believed_at_once_and_lasts(say, captured):
    capture = captured(DIAGONAL)
    before, _, told, rival, converse = say(
        capture,
        "why do you believe the blue block is right of the red block",
        "no, the blue block is behind the red block",
        WHY_BEHIND,
        "is the blue block right of the red block",
        "is the red block in front of the blue block",
    )
    assert "qualitative" in before
    assert "you told me" in told
    assert (rival[:2], converse[:3]) == ("No", "Yes")
    (later,) = say(capture, WHY_BEHIND)
    assert later.startswith("Because")
    assert "metric grounding" in later


def test_a_lesson_from_a_capture_reaches_the_simulated_camera(say, captured, tmp_path):
    say(captured(DIAGONAL), "the blue block is behind the red block")
    (scene := tmp_path / "other.toml").write_text(
        '[objects.red]\nshape = "cube"\ncolor = "red"\nat = [0.1, 0.1]\n'
        '[objects.blue]\nshape = "cube"\ncolor = "blue"\nat = [0.28, 0.26]\n'
    )
    (reply,) = say(scene, WHY_BEHIND, arm="sim")
    assert reply.startswith("Because")
    assert "metric grounding" in reply


def test_a_denial_gives_the_next_best_word(say, captured):
    *_, behind = say(
        captured(DIAGONAL),
        "the blue block is not right of the red block",
        "is the blue block behind the red block",
    )
    assert behind.startswith("Yes")


@pytest.mark.parametrize(("gap", "said", "answer"), [(0.02, "is", "Yes"), (0.001, "is not", "No")])
def test_a_correction_of_distance_lasts(say, captured, gap, said, answer):
    box, can = thing("red", "box", extent=(0.2, 0.2, 0.05)), thing("blue", "cylinder")
    capture = captured(towers({(0.2, 0.2): [box], (0.325 + gap, 0.2): [can]}))
    question = "is the cylinder touching the box"
    before, _, after = say(capture, question, f"the cylinder {said} touching the box", question)
    assert not before.startswith(answer)
    assert after.startswith(answer)
    assert say(capture, question)[0].startswith(answer)


def test_being_in_a_vessel_can_be_corrected(say, captured):
    mug = thing("red", "mug", extent=(0.16, 0.12, 0.09))
    can = thing("blue", "cylinder", extent=(0.04, 0.04, 0.2))
    places = {
        "red": Placement("table", (0.3, 0.2, 0.045)),
        "blue": Placement("red", (0.28, 0.2, 0.11)),
    }
    question = "is the cylinder in the mug"
    replies = say(
        captured(Scene({"red": mug, "blue": can}, places)),
        *(
            question,
            "the cylinder is not in the mug",
            question,
            "the cylinder is in the mug",
            question,
        ),
    )
    assert [reply.split(",")[0] for reply in replies[::2]] == ["Yes", "No", "Yes"]


def test_what_was_told_lapses_when_one_of_the_pair_moves():
    with Memory(None) as memory:
        corrections = Corrections(memory)
        corrections.take(DIAGONAL, "behind", "blue", "red")
        kept = corrections.applied_to(DIAGONAL).grounded["red", "blue"].position
        assert kept == Grounded("front", Source.TOLD)
        assert not corrections.applied_to(DIAGONAL.moved("blue", "table", (0.5, 0.1))).grounded
        assert not corrections.applied_to(DIAGONAL).grounded


@pytest.mark.parametrize("relation", ["left", "far", "in"])
def test_nonsense_about_a_tower_teaches_nothing(relation):
    with Memory(None) as memory:
        stacked = DIAGONAL.moved("blue", "red")
        assert Corrections(memory).take(stacked, relation, "blue", "red") is None
        assert not memory.record("grounding")


def test_a_thing_in_a_capture_can_be_named_moved_and_asked_about(say, capture):
    *_, why = say(
        capture,
        "call the green cylinder Tin",
        "put the red block on Tin",
        "why did you pick up the blue block",
    )
    assert "below the blue block" in why
    assert "on the table" in say(capture, "where is Tin")[0]
