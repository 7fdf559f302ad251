"""Segments of rendered frames, against the renderer's own masks."""

from dataclasses import replace

import numpy as np
import pytest
from support.arm_rigs import towers
from support.captures import overlap, photographed, shoot, small_stack, thing, viewpoint
from whybot.models.perception.segmentation.segment import segment
from whybot.models.perception.segmentation.table import NoTable, find_table


def assert_found(frame, masks, least=0.7):
    """One segment for each object, and no other."""
    labels = segment(frame).labels
    best = {name: np.bincount(labels[mask]).argmax() for name, mask in masks.items()}
    assert sorted(best.values()) == list(range(1, labels.max() + 1))
    for name, mask in masks.items():
        assert overlap(labels == best[name], mask & np.isfinite(frame.depth)) > least, name


@pytest.mark.parametrize(
    ("bearing", "elevation", "distance"),
    [(0, 45, 0.7), (40, 20, 0.8), (135, 35, 0.6), (200, 60, 0.7), (300, 40, 1.1)],
)
def test_the_table_and_its_objects_are_found_from_any_side(bearing, elevation, distance):
    view = viewpoint(bearing, elevation, distance)
    frame, masks = shoot(small_stack(), view, noise=0.001)
    up = find_table(frame).pose[2]
    assert up == pytest.approx(view.pose[2], abs=0.005)
    assert_found(frame, masks, 0.6)


def test_a_view_from_straight_above():
    scene = towers({(0.2, 0.2): [thing("red")], (0.4, 0.25): [thing("blue", "ball")]})
    assert_found(*shoot(scene, viewpoint(0, 90)))


def test_walls_and_furniture_are_not_objects():
    wall, cupboard = ((4, 0.1, 3), (0.3, 0.47, 0.8)), ((0.3, 0.4, 1.6), (0.95, 0.2, 0.1))
    assert_found(*shoot(small_stack(), viewpoint(0, 30, 1.0), fixtures=[wall, cupboard]))


@pytest.mark.parametrize("camera", [lambda frame: frame, photographed])
def test_flush_blocks_are_parted_by_colour(camera):
    stack = [thing("red"), thing("green"), thing("red", name="top")]
    beside = {(0.35, 0.2): [thing("yellow")], (0.4, 0.2): [thing("purple")]}
    frame, masks = shoot(towers({(0.2, 0.2, 0.4): stack, **beside}), noise=0.001)
    assert_found(camera(frame), masks)


def test_a_label_or_a_shadow_does_not_part_an_object():
    frame, masks = shoot(towers({(0.3, 0.2): [thing("red", "box", extent=(0.08, 0.05, 0.09))]}))
    row, column = (int(each.mean()) for each in np.nonzero(masks["red"]))
    labelled, shaded = frame.color.copy(), frame.color.copy()
    labelled[row : row + 25, column - 20 : column + 20] = 230
    shaded[row:] //= 2
    for color in (labelled, shaded):
        assert_found(photographed(replace(frame, color=color)), masks)


def test_a_stack_of_one_colour_is_parted_by_shape():
    book, tin = thing("red", "box", extent=(0.2, 0.15, 0.04), name="book"), thing("red", "cylinder")
    assert_found(*shoot(towers({(0.3, 0.2, 0.3): [book, tin]})))


def test_the_two_ends_of_a_half_hidden_box_are_one_object():
    long = thing("red", "box", extent=(0.25, 0.05, 0.05))
    post = thing("blue", "box", extent=(0.06, 0.04, 0.2))
    frame, masks = shoot(towers({(0.3, 0.25): [long], (0.3, 0.15): [post]}))
    assert not masks["red"][:, 320].any()
    assert_found(frame, masks)


def test_look_alikes_with_table_between_them_stay_apart():
    twins = {(x, 0.2): [thing("red", name=str(x))] for x in (0.25, 0.33)}
    assert_found(*shoot(towers(twins)))


def test_a_mug_is_one_object_with_its_inside_and_handle():
    assert_found(*shoot(towers({(0.3, 0.2): [thing("red", "mug", extent=(0.11, 0.084, 0.1))]})))


def test_noise_and_holes():
    frame, masks = shoot(small_stack(), noise=0.002)
    depth = frame.depth.copy()
    depth[np.random.default_rng(0).random(depth.shape) < 0.03] = np.nan
    depth[300:360, 200:400] = np.nan
    assert_found(replace(frame, depth=depth), masks)
    assert not segment(replace(frame, depth=depth)).labels[np.isnan(depth)].any()


def test_a_bare_table_has_no_segments():
    assert not segment(shoot(towers({}), noise=0.002).frame).labels.any()


def test_static_is_not_a_table(shot):
    depth = np.random.default_rng(0).uniform(0.5, 3, shot.frame.depth.shape).astype(np.float32)
    with pytest.raises(NoTable):
        segment(replace(shot.frame, depth=depth))
