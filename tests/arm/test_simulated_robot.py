"""Picking and placing under physics, judged by the simulator's true state."""

import contextlib
import itertools
import math
import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest
from PIL import Image
from support.arm_rigs import carry, cubes, robot_at, shifted, towers
from whybot.hardware.contracts import ArmContract
from whybot.sim.remote import Simulator
from whybot.sim.scene_file import load_scene
from whybot.world.actions import Action
from whybot.world.arm import HandPose
from whybot.world.devices import Obstructed
from whybot.world.errors import BadFile, BadInput, DeviceError
from whybot.world.scene import PROPORTIONS, WIDTHS, Source, make_thing

SHAPES = [shape for shape in PROPORTIONS if shape != "mesh"]


@pytest.fixture(scope="class")
def arm():
    with closing(Simulator(towers({}), watchable=True)) as arm:
        yield arm


class TestSimulatedArm(ArmContract):
    pass


def test_the_hand_gets_to_every_corner_at_every_height_and_turn():
    with closing(Simulator(towers({}))) as arm:
        corners = itertools.product((0.015, 0.585), (0.015, 0.385), (0.004, 0.42), (-0.78, 2.35))
        for goal in itertools.starmap(HandPose, corners):
            assert arm.move(goal)
            assert math.dist(arm.pose().point, goal.point) < 0.001
            assert arm.pose().yaw == pytest.approx(goal.yaw, abs=0.01)


@pytest.mark.parametrize("size", WIDTHS)
def test_every_shape_is_stood_on_a_can(size):
    stacks = {
        (0.07 + 0.11 * (n % 5), 0.06 + 0.1 * (n // 5), 0.7 * n): [make_thing(s, s, size=size)]
        for n, s in enumerate(SHAPES)
    }
    stacks[0.3, 0.33] = [make_thing("can", "cylinder", size="small")]
    with robot_at(towers(stacks)) as robot:
        for spot, (thing,) in list(stacks.items())[:-1]:
            carry(robot, thing.id, "can")
            assert robot.true_supports()[thing.id] == "can"
            carry(robot, thing.id, "table", spot[:2])
            assert math.dist(robot.look().places[thing.id].position[:2], spot[:2]) < 0.003


@pytest.mark.parametrize("corner", [(0.035, 0.035), (0.565, 0.365)])
def test_a_tower_of_eight_is_rebuilt_in_a_corner(corner):
    with robot_at(towers({(0.3, 0.2): cubes("c", 8, "large")})) as robot:
        order = [f"c{level}" for level in reversed(range(8))]
        carry(robot, order[0], "table", corner)
        for below, thing in itertools.pairwise(order):
            carry(robot, thing, below)
        assert robot.simulator.true_scene().towers() == (tuple(order),)


def test_a_top_heavy_tower_that_is_left_alone_stays_exactly_where_it_is():
    top_heavy = [*cubes("small", 2, "small"), *cubes("large", 3, "large")]
    with robot_at(towers({(0.1, 0.3): top_heavy, (0.5, 0.1): cubes("c", 1)})) as robot:
        before = robot.look()
        carry(robot, "c0", "table", (0.5, 0.3))
        assert shifted(before, robot.look(), 1e-6) == {"c0"}


def test_a_resting_tower_falls_when_the_hand_sweeps_through_it():
    with robot_at(towers({(0.3, 0.2): cubes("c", 4)})) as robot:
        robot.look()
        for x in (0.15, 0.45):
            robot.arm.move(HandPose(x, 0.2, 0.05))
        assert robot.true_supports()["c3"] in ("table", "floor")


def test_the_hand_turns_to_fit_between_towers_and_passes_over_them():
    stacks = {(x, 0.2): cubes(name, 5) for x, name in ((0.23, "left"), (0.37, "right"))}
    with robot_at(towers({**stacks, (0.3, 0.2): cubes("c", 1)})) as robot:
        before = robot.look()
        carry(robot, "c0", "table", (0.55, 0.2))
        assert shifted(before, robot.look()) == {"c0"}


def test_a_cube_is_taken_out_of_a_packed_row():
    row = {(0.26 + 0.04 * n, 0.2): cubes(name, 1) for n, name in enumerate("abc")}
    with robot_at(towers(row)) as robot:
        before = robot.look()
        carry(robot, "b0", "a0")
        assert shifted(before, robot.look()) == {"b0"}


def test_with_no_room_it_names_the_obstacle_and_stays_still():
    stacks = {(0.37, 0.2): cubes("right", 5), (0.3, 0.27): cubes("back", 5)}
    with robot_at(towers({**stacks, (0.3, 0.2): cubes("c", 1)})) as robot:
        pose = robot.arm.pose()
        with pytest.raises(Obstructed) as raised:
            robot.act(Action("c0"), robot.look())
        assert all(name.startswith(("right", "back")) for name in raised.value.obstacles)
        assert raised.value.obstacles
        assert math.dist(robot.arm.pose().point, pose.point) < 1e-4


def test_what_is_out_of_reach_is_a_fact_of_the_scene():
    scene = towers({(0.6, 0.2): cubes("near", 1), (1.1, 0.7): cubes("far", 1)}, table=(1.2, 0.8))
    with robot_at(scene) as robot:
        seen = robot.look()
        assert seen.ungraspable == {"far0": "out_of_reach"}
        assert seen.reach == pytest.approx((0.3, 0, 0.9, 0.4))


@pytest.mark.parametrize("perception", ["truth", "camera"])
def test_halted_at_any_moment_it_keeps_hold_sees_truly_and_can_go_on(perception):
    """The halt comes after each motion in turn, of the eight or so in a whole move."""
    with robot_at(load_scene("thesis_real"), perception) as robot:
        move, countdown = robot.arm.move, [0]

        def move_then_halt(goal):
            arrived = move(goal)
            countdown[0] -= 1
            if countdown[0] == 0:
                robot.halt()
            return arrived

        robot.arm.move = move_then_halt
        for moment, support in zip(range(1, 8), itertools.cycle(["blue_block", "table"])):
            countdown[0] = moment
            while (scene := robot.look()).supports["apple"] != support or scene.held:
                truth = robot.simulator.true_scene()
                assert scene.supports == truth.supports
                assert shifted(scene, truth, 0.003) <= {scene.held}
                robot.release_halt()
                robot.act(Action("apple", support if scene.held else None), scene)
            assert countdown[0] <= 0
            assert robot.true_supports()["apple"] == support


def test_halted_in_mid_air_it_stands_still_with_its_load():
    with robot_at(load_scene("thesis_real"), "camera", watchable=True) as robot:
        robot.act(Action("pig"), robot.look())
        scene = robot.look()
        threading.Timer(0.45, robot.halt).start()
        assert not robot.act(Action("pig", "table", (0.55, 0.05)), scene)
        pose = robot.arm.pose()
        assert math.dist(pose.point, robot.arm.spec.park.point) > 0.02
        assert robot.look().supports == robot.true_supports() == scene.supports
        assert not robot.act(Action("pig", "table", (0.55, 0.05)), scene)
        assert math.dist(robot.arm.pose().point, pose.point) < 0.001


def test_it_acts_on_its_beliefs_and_then_sees_that_it_missed():
    with robot_at(load_scene("thesis_real"), "camera") as robot:
        stale = robot.look()
        robot.move_by_hand("pig", "table")
        assert robot.act(Action("pig"), stale)
        seen = robot.look()
        assert seen.held is None and seen.places["pig"].source is Source.OBSERVED
        assert shifted(stale, seen) == {"pig"}


def test_a_person_may_rob_the_hand_or_move_a_whole_stack():
    with robot_at(load_scene("thesis_real"), "camera") as robot:
        robot.act(Action("pig"), robot.look())
        robot.move_by_hand("pig", "table")
        robot.move_by_hand("orange_block", "table")
        assert robot.look().supports == robot.true_supports()
        assert ("orange_block", "blue_block") in robot.look().towers()
        with pytest.raises(BadInput, match="not free"):
            robot.move_by_hand("pig", "orange_block")


@pytest.mark.parametrize("shape", ["cube", "ball", "duck", "pyramid"])
def test_a_scene_may_begin_with_something_in_the_hand(shape):
    scene = towers({(0.2, 0.2): cubes("c", 1), (0.4, 0.2): [make_thing("a", shape)]})
    with robot_at(scene.moved("a", "hand")) as robot:
        assert robot.look().held == "a"
        robot.act(Action("a", "c0"), robot.look())
        assert robot.true_supports()["a"] == "c0"


def test_the_picture_follows_a_motion_from_another_thread():
    with robot_at(load_scene("thesis_real"), watchable=True) as robot:
        acting = threading.Thread(target=robot.act, args=(Action("pig"), robot.look()))
        acting.start()
        boxes = set()
        while acting.is_alive():
            boxes.add(robot.picture().boxes.get("pig"))
            time.sleep(0.05)
        assert len(boxes) > 2


def test_a_recording_is_a_gif_in_which_things_move(tmp_path):
    with robot_at(load_scene("thesis_real"), record=tmp_path / "arm.gif") as robot:
        robot.act(Action("pig"), robot.look())
    with Image.open(tmp_path / "arm.gif") as gif:
        assert gif.format == "GIF" and gif.n_frames > 10


@pytest.mark.parametrize(("name", "cause"), [("a.mp4", "is a GIF"), ("no/a.gif", "be written")])
def test_a_recording_that_cannot_be_saved_is_refused_at_the_start(tmp_path, name, cause):
    with pytest.raises(BadFile, match=cause):
        Simulator(towers({}), record=tmp_path / name)


def test_the_window_needs_a_screen(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(DeviceError, match="needs a screen"):
        Simulator(towers({}), gui=True)


def test_the_simulator_ends_when_the_program_is_killed():
    program = (
        "from whybot.sim.remote import *\n"
        "arm = Simulator(Scene({}, {}))\nprint(arm.gap(), flush=True)\ntime.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as whybot:
        whybot.stdout.readline()
        (child,) = psutil.Process(whybot.pid).children()
        whybot.kill()
    deadline = time.monotonic() + 10
    with contextlib.suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
