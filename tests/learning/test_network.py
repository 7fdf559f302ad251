"""Attention, the bundled networks, and training."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from whybot.asp.program import built_in, bundled_learned, parse_rules
from whybot.assistant.learning.guessing import guess, weights_name
from whybot.assistant.memory import Memory
from whybot.models.network.planes import contact_planes
from whybot.models.network.solids import crossing
from whybot.models.network.training import train
from whybot.sim.dataset.sure_scenes import tower_scene
from whybot.world.logic import Origin, Term
from whybot.world.scene import FLOOR, HAND, TABLE, make_thing


def cubes(*names, size="medium"):
    return [make_thing(name, "cube", size=size) for name in names]


def shifted(scene, name, dx):
    x, y, z = scene.places[name].position
    place = replace(scene.places[name], position=(x + dx, y, z))
    return replace(scene, places={**scene.places, name: place})


def ask(task, name, scene, axioms=None, memory=None):
    with Memory(None) as empty:
        axioms = (*built_in(), *bundled_learned()) if axioms is None else axioms
        return guess(Term(task, (name,)), scene, axioms, memory or empty)


def test_a_ray_crosses_a_turned_box_where_geometry_says():
    scene = tower_scene(cubes("a"))
    scene = replace(scene, places={"a": replace(scene.places["a"], yaw=np.pi / 4)})
    starts = np.array([[0.0, 0.2, 0.02], [0.0, 0.2, 0.05]])
    enters, leaves = crossing(scene, "a", starts, np.array([[1.0, 0.0, 0.0]]))
    assert (enters[0], leaves[0]) == pytest.approx((0.3 - 0.02 * 2**0.5, 0.3 + 0.02 * 2**0.5))
    assert leaves[1] < enters[1]


def test_the_bundled_network_tells_a_neat_tower_from_an_overhanging_one():
    scene = tower_scene(cubes("a", "b", "c"), cubes("apart"))
    neat = ask("stable", "c", scene)
    assert neat.true and 0.8 < neat.confidence < 1
    assert neat.region == ("a", "b", "c")
    assert not ask("stable", "c", shifted(scene, "c", 0.027)).true


def test_a_load_can_topple_what_would_stand_alone():
    scene = shifted(tower_scene(cubes("a", "b")), "b", 0.012)
    assert ask("stable", "b", scene).true
    loaded = tower_scene([*cubes("a", "b"), *cubes("c", size="large")])
    assert not ask("stable", "b", shifted(shifted(loaded, "b", 0.014), "c", 0.03)).true


@pytest.mark.parametrize("size", ["small", "medium", "large"])
def test_every_level_of_a_tall_neat_tower_is_guessed_stable(size):
    scene = tower_scene(cubes(*"abcdefgh", size=size))
    assert all(ask("stable", name, scene).true for name in scene.things)


def test_the_bundled_network_sees_what_a_tower_hides():
    scene = tower_scene(cubes("a", "b", "c"), cubes("back"))
    hidden = ask("occluded", "back", scene)
    assert hidden.true and set(hidden.region) == {"a", "b", "c", "back"}
    assert not ask("occluded", "back", shifted(scene, "back", 0.06)).true


def test_the_axioms_choose_the_region():
    scene = shifted(tower_scene(cubes("a", "b"), cubes("right"), pitch=0), "right", 0.2)
    assert ask("stable", "b", scene).region == ("a", "b")
    rule = "-holds(stable(A),I) :- holds(relation(left,A,B),I), has_shape(B,duck)."
    axioms = (*built_in(), *parse_rules(rule, "test", Origin.TAUGHT))
    assert ask("stable", "b", scene, axioms).region == ("a", "b", "right")


def test_there_is_no_guess_about_what_does_not_stand_on_the_table():
    scene = tower_scene(cubes("a"))
    assert ask("stable", "a", scene.moved("a", HAND)) is None
    assert ask("stable", "a", scene.moved("a", FLOOR)) is None
    assert ask("stable", TABLE, scene) is None
    assert ask("clear", "a", scene) is None


def test_a_network_trained_on_other_labels_replaces_the_bundled_one():
    scene = tower_scene(cubes("a", "b"))
    offsets = np.linspace(0, 0.03, 16)
    planes = [contact_planes(shifted(scene, "b", dx), "b", ("a", "b")) for dx in offsets]
    with Memory(None) as memory:
        weights = train(np.array(planes), offsets > 0.015, seed=0, steps=60)
        memory.set_blob(weights_name("stable"), weights)
        assert not ask("stable", "b", scene, memory=memory).true


def test_guessing_needs_no_torch():
    program = """
import sys
from whybot.asp.program import built_in
from whybot.assistant.learning.guessing import guess
from whybot.assistant.memory import Memory
from whybot.sim.scene_file import load_scene
from whybot.world.logic import Term
assert "onnxruntime" not in sys.modules
assert guess(Term("stable", ("red_block",)), load_scene("thesis_real"), built_in(), Memory(None))
assert not {"torch", "sklearn", "pybullet"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-P", "-c", program], check=True)
