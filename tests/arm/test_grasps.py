"""Grasps chosen on paper, checked against PyBullet's own collision detection."""

import math
import random
from dataclasses import replace

import pytest
from support.arm_rigs import cubes, towers
from support.random_tables import random_table
from whybot.assistant.body.motion.grasps import choose_grasp, choose_release, ungraspable
from whybot.hardware.rig import Rig
from whybot.sim.panda.kinematics import joint_angles
from whybot.sim.panda.model import panda_spec
from whybot.sim.panda.motors import Panda
from whybot.sim.table import TableWorld
from whybot.world.actions import Action
from whybot.world.devices import Obstructed


def test_no_chosen_grasp_touches_anything():
    checked = 0
    with TableWorld() as world:
        for seed in range(25):
            scene = random_table(seed, 22, spacing=random.Random(seed).uniform(0.06, 0.1))
            world.reset(scene)
            panda = Panda(world)
            for *_, thing in scene.towers():
                try:
                    stance = choose_grasp(scene, thing, panda.spec)
                except Obstructed:
                    continue
                for joint, angle in enumerate(joint_angles(stance.pose, panda.spec.base)):
                    world.bullet.resetJointState(world.arm, joint, angle)
                panda.start_with_gap(stance.gap)
                assert math.dist(panda.pose().point, stance.pose.point) < 1e-4
                for name, body in world.bodies.items():
                    assert not world.bullet.getClosestPoints(world.arm, body, 0), (seed, name)
                checked += 1
    assert checked > 250


def test_a_thing_wider_than_the_hand_is_too_wide():
    crate, plank = (
        replace(cubes(name, 1)[0], extent=extent)
        for name, extent in (("crate", (0.1, 0.09, 0.05)), ("plank", (0.15, 0.03, 0.02)))
    )
    scene, spec = towers({(0.15, 0.2): [crate], (0.4, 0.2): [plank]}), Rig().spec
    assert ungraspable(scene, spec) == {"crate0": "too_wide"}
    assert choose_grasp(scene, "plank0", spec).pose.yaw == pytest.approx(math.pi / 2)


def test_the_stock_hand_needs_more_room_than_the_simulators():
    stacks = {(0.37, 0.2): cubes("right", 3), (0.3, 0.27): cubes("back", 3)}
    scene = towers({**stacks, (0.3, 0.2): cubes("c", 1)})
    assert choose_grasp(scene, "c0", panda_spec(scene.table)).pose.point[:2] == (0.3, 0.2)
    with pytest.raises(Obstructed):
        choose_grasp(scene, "c0", Rig().spec)


def test_a_spot_without_room_gives_way_to_a_near_one():
    scene = towers({(0.3, 0.2): cubes("tall", 7), (0.05, 0.05): cubes("c", 1)})
    spec = panda_spec(scene.table)
    hold = choose_grasp(scene, "c0", spec).hold
    action = Action("c0", "table", (0.37, 0.2))
    stance = choose_release(scene.moved("c0", "hand"), action, hold, 0.04, spec)
    assert 0.01 < math.dist(stance.pose.point[:2], action.spot) < 0.13
