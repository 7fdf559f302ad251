"""What is said of objects that no catalogue lists."""

import math

import pytest
from support.arm_rigs import towers
from support.captures import shoot, thing
from whybot.assistant.body.sight import survey_frame
from whybot.models.grounding.control import Grounding
from whybot.models.perception.description.describe import grasp_of
from whybot.world.colors import PALETTE
from whybot.world.scene import WIDTHS, Placement, Scene


def described(scene, noise=0.0):
    """The scene as seen, and the id given to each true object."""
    frame, masks = shoot(scene, noise=noise)
    survey = survey_frame(frame, Grounding())
    assert len(survey.numbers) == len(masks)
    ids = {
        name: max(survey.numbers, key=lambda id: (survey.labels[mask] == survey.numbers[id]).sum())
        for name, mask in masks.items()
    }
    return survey.scene, ids


def in_rows(things):
    spots = ((0.08 + 0.11 * (n % 5), 0.07 + 0.13 * (n // 5), 0.5) for n in range(len(things)))
    return towers({spot: [each] for spot, each in zip(spots, things, strict=True)})


def test_every_colour_is_named():
    colors = [color for color in PALETTE if color != "grey"]
    seen, ids = described(in_rows([thing(color) for color in colors]))
    assert [seen.things[ids[color]].color for color in colors] == colors


def test_shapes_sizes_and_tops():
    shapes = ("cube", "box", "cylinder", "pyramid", "ball")
    things = [thing("red", shape, size, name=shape + size) for size in WIDTHS for shape in shapes]
    seen, ids = described(in_rows(things))
    for true in things:
        found = seen.things[ids[true.id]]
        assert (found.shape, found.size, found.surface) == (true.shape, true.size, true.surface)


@pytest.mark.parametrize("noise", [0, 0.002])
def test_a_top_that_a_load_hides_is_flat(noise):
    stack = [thing("red", size="medium"), thing("blue"), thing("green")]
    seen, ids = described(towers({(0.3, 0.2, 0.4): stack}), noise)
    assert seen.towers() == ((ids["red"], ids["blue"], ids["green"]),)
    assert {each.surface for each in seen.things.values()} == {"flat"}


def test_the_grasp_closes_across_the_narrow_side():
    seen, ids = described(
        towers({(0.3, 0.2, 0.5): [thing("red", "box", extent=(0.15, 0.05, 0.08))]})
    )
    box = ids["red"]
    grasp = grasp_of(seen.things[box], seen.places[box])
    assert seen.things[box].extent == pytest.approx((0.15, 0.05, 0.08), abs=0.005)
    assert grasp.position == pytest.approx((0.3, 0.2, 0.06), abs=0.015)
    assert grasp.width == pytest.approx(0.05, abs=0.005)
    assert grasp.yaw == pytest.approx(0.5 - math.pi / 2, abs=0.05)


def test_a_bottle_that_sticks_out_of_a_mug_is_in_it():
    mug = thing("red", "mug", extent=(0.16, 0.12, 0.09))
    bottle = thing("blue", "cylinder", extent=(0.04, 0.04, 0.2))
    places = {
        "red": Placement("table", (0.3, 0.2, 0.045)),
        "blue": Placement("red", (0.28, 0.2, 0.11)),
    }
    seen, ids = described(Scene({"red": mug, "blue": bottle}, places))
    assert seen.supports[ids["blue"]] == ids["red"]
    assert seen.grounded[ids["blue"], ids["red"]].position.relation == "in"


def test_namesakes_are_numbered_from_the_left():
    seen, ids = described(in_rows([thing("red", name=name) for name in "abc"]))
    assert [ids[name] for name in "abc"] == ["red_block_1", "red_block_2", "red_block_3"]
    assert {each.name for each in seen.things.values()} == {"red block"}
