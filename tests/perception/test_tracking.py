"""Known things through the camera, against the simulator's true state."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support.arm_rigs import cubes, towers
from support.captures import small_stack, thing, viewpoint
from support.command_line import whybot
from support.random_tables import random_table, twin_of, wrong_supports
from whybot.assistant.body.sight import CameraEyes
from whybot.assistant.memory import Memory
from whybot.models.perception.recognition.recognise import recognise
from whybot.sim.camera import SimCamera
from whybot.sim.table import TableWorld
from whybot.world.errors import DeviceError
from whybot.world.scene import Source

SCREEN = thing("yellow", "box", extent=(0.12, 0.03, 0.16))


@pytest.fixture
def world():
    with TableWorld() as opened:
        yield opened


@pytest.fixture
def eyes_on(world):
    with Memory(None) as memory:

        def open_eyes(scene, **camera):
            world.reset(scene)
            return CameraEyes(SimCamera(world, **camera), scene.things, scene.table, memory)

        yield open_eyes


@pytest.mark.parametrize("seed", range(6))
def test_random_towers_are_read_with_no_prior(world, eyes_on, seed):
    eyes = eyes_on(scene := random_table(seed, 5 + seed % 5), noise=0.002, seed=seed)
    world.settle(0.5)
    seen, truth = eyes.look(None), world.true_scene()
    assert wrong_supports(seen, truth, twin_of(seen, truth, scene.things)) == []


def test_a_flush_stack_of_one_colour_is_counted(eyes_on):
    seen = eyes_on(towers({(0.3, 0.2, 0.3): cubes("red", 4)}), noise=0.002).look(None)
    (tower,) = seen.towers()
    heights = [seen.places[name].position[2] for name in tower]
    assert heights == pytest.approx([0.02, 0.06, 0.1, 0.14], abs=0.003)


def test_look_alikes_keep_their_names_when_one_is_moved(world, eyes_on):
    scene = towers(
        {(x, 0.2): cubes(name, 1) for name, x in zip("abc", (0.1, 0.3, 0.5), strict=True)}
    )
    eyes = eyes_on(scene)
    seen = eyes.look(scene)
    for name, spot in (
        ("a0", (0.5, 0.2, 0.06)),
        ("b0", (0.1, 0.2, 0.02)),
        ("a0", (0.2, 0.3, 0.02)),
    ):
        world.put(name, spot)
        seen = eyes.look(seen)
        assert wrong_supports(seen, world.true_scene()) == []


def test_a_hidden_thing_is_remembered_until_its_place_is_seen_empty(world, eyes_on):
    scene = towers({(0.3, 0.2): [thing("red", size="small")], (0.1, 0.15): [SCREEN]})
    eyes = eyes_on(scene, viewpoints=[viewpoint()])
    seen = eyes.look(scene)
    assert seen.places["red"].source is Source.OBSERVED

    world.put("yellow", (0.3, 0.15, 0.08))
    seen = eyes.look(seen)
    assert seen.places["red"].source is Source.REMEMBERED
    assert math.dist(seen.places["red"].position, (0.3, 0.2, 0.015)) < 0.003

    world.remove("red")
    world.put("yellow", (0.1, 0.15, 0.08))
    assert eyes.look(seen).supports["red"] == "floor"


def test_a_thing_never_seen_is_only_told_of_and_a_second_view_finds_it(eyes_on):
    scene = towers({(0.3, 0.2): [thing("red", size="small")], (0.3, 0.15): [SCREEN]})
    assert eyes_on(scene, viewpoints=[viewpoint()]).look(scene).places["red"].source is Source.TOLD
    place = eyes_on(scene).look(None).places["red"]
    assert (place.support, place.source) == ("table", Source.OBSERVED)


def test_a_stranger_is_described_and_keeps_its_id(world, eyes_on):
    eyes = eyes_on(scene := small_stack())
    seen = eyes.look(scene)
    world.add(thing("yellow", "ball"), (0.3, 0.1, 0.025))
    for spot in ((0.3, 0.1, 0.025), (0.5, 0.3, 0.025)):
        world.put("yellow", spot)
        seen = eyes.look(seen)
        assert seen.things.keys() - scene.things.keys() == {"yellow_ball"}
        assert math.dist(seen.places["yellow_ball"].position, spot) < 0.01


@pytest.mark.parametrize(("gone", "held"), [(["blue"], "blue"), (["blue", "green"], "green")])
def test_a_hand_that_took_the_wrong_thing_is_told_from_a_loss(world, eyes_on, gone, held):
    eyes = eyes_on(scene := small_stack())
    for name in gone:
        world.remove(name)
    seen = eyes.look(scene.moved("green", "hand"))
    assert seen.supports == {"red": "table", "blue": "floor", "green": "table", held: "hand"}


@pytest.mark.parametrize(("lift", "cause"), [(None, "pose is unknown"), (0.2, "not see the table")])
def test_a_bad_calibration_is_named(world, lift, cause):
    world.reset(scene := small_stack())
    frame = SimCamera(world).capture()
    pose = lift and frame.pose + np.outer((0, 0, lift, 0), (0, 0, 0, 1))
    with pytest.raises(DeviceError, match=cause):
        recognise([replace(frame, pose=pose)], scene.things)


def test_redrawing_what_moved_gives_the_same_frame_as_drawing_all(world):
    world.reset(small_stack())
    camera = SimCamera(world)
    before = camera.capture()
    world.put("blue", (0.4, 0.2, 0.08), 0.3)
    patched, fresh = camera.capture(), SimCamera(world).capture()
    assert (np.abs(patched.depth - before.depth) > 0.005).sum() > 1000
    # A pixel on an edge may fall to either side.
    assert (np.abs(patched.depth - fresh.depth) > 0.001).sum() < 10


def test_the_robot_says_that_it_remembers_what_it_cannot_see(tmp_path):
    def block(name, place, size="large"):
        return f'[objects.{name}]\nshape = "cube"\nsize = "{size}"\n{place}\n'

    (scene := tmp_path / "scene.toml").write_text(
        block("red", 'color = "red"\nat = [0.3, 0.2]', "small")
        + block("front", "at = [0.3, 0.158]")
        + block("back", "at = [0.316, 0.242]")
        + block("lid", "at = [0.1, 0.1]")
        + block("a", "at = [0.5, 0.1]")
        + block("b", "at = [0.5, 0.3]")
    )
    lines = "/move lid red", "/move a front", "/move b back", "look", "where is the red block"
    *_, where = whybot("say", "--json", "--memory", "none", "--scene", scene, *lines).turns
    assert "I don't see the red block now, but I remember" in where["reply"]
    assert where["believed"]["red"] == "table"
