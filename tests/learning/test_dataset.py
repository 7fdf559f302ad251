"""Labels from the real physics and renderer."""

from dataclasses import replace

import numpy as np
import pytest
from whybot.sim.camera import SimCamera, Viewpoint
from whybot.sim.dataset.arrangements import CENTRE, random_scene
from whybot.sim.dataset.labelling import make_sample, occlusion_labels, stability_labels
from whybot.sim.dataset.sure_scenes import hidden_towers, neat_towers, tower_scene
from whybot.sim.table import TableWorld
from whybot.world.scene import make_thing


@pytest.fixture(scope="module")
def world():
    with TableWorld() as made:
        yield made


def drop(world, scene):
    world.reset(scene)
    return stability_labels(world, scene, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("kind", "stacked", "objects"),
    [
        ("towers", {2, 3, 4, 5}, {2, 3, 4, 5}),
        ("spread", {1}, {5}),
        ("intersection", {2, 3, 4}, {5}),
    ],
)
def test_the_three_kinds_of_scene(kind, stacked, objects):
    random = np.random.default_rng(0)
    scenes = [random_scene(kind, random) for _ in range(40)]
    assert {max(map(len, scene.towers())) for scene in scenes} == stacked
    assert {len(scene.things) for scene in scenes} == objects


def test_a_sample_depends_on_its_seed_and_index_alone(world):
    first, other, again = (make_sample(world, seed, 2) for seed in (5, 6, 5))
    assert (first.truth, first.stable, first.occluded) == (
        again.truth,
        again.stable,
        again.occluded,
    )
    assert np.array_equal(first.frame.depth, again.frame.depth, equal_nan=True)
    assert first.truth != other.truth


@pytest.mark.parametrize(("offset", "stays"), [(0.0, True), (0.014, True), (0.025, False)])
def test_a_cube_falls_once_its_centre_is_past_the_edge(world, offset, stays):
    scene = tower_scene([make_thing("base", "cube"), make_thing("top", "cube")])
    x, y, z = scene.places["top"].position
    top = replace(scene.places["top"], position=(x + offset, y, z))
    labels = drop(world, replace(scene, places={**scene.places, "top": top}))
    assert labels == {"base": True, "top": stays}


def test_a_perfectly_centred_cube_does_not_balance_on_a_ball(world):
    assert not drop(world, tower_scene([make_thing("ball", "ball"), make_thing("top", "cube")]))[
        "top"
    ]


def test_the_sure_cases_are_true(world):
    for scene in neat_towers():
        world.reset(scene)
        world.step(240)
        assert world.supports() == scene.supports
    for scene, labels in hidden_towers():
        world.reset(scene)
        camera = SimCamera(world, (120, 120), [Viewpoint((0.3, -0.4, 0.35), (*CENTRE, 0.15))])
        found = occlusion_labels(world, camera, scene)
        assert {name for name in found if found[name]} == set(labels)
