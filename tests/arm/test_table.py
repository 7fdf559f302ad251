"""The simulated table, its shapes and its camera."""

import math
import random

import numpy as np
import pytest
import trimesh
from support.arm_rigs import towers
from whybot.hardware.contracts import CameraContract
from whybot.sim.camera import SimCamera, Viewpoint
from whybot.sim.panda.motors import Panda
from whybot.sim.scene_file import load_scene
from whybot.sim.shapes.mesh_file import read_mesh
from whybot.sim.table import TableWorld
from whybot.world.arm import HandPose
from whybot.world.errors import BadFile
from whybot.world.scene import PROPORTIONS, make_thing

SHAPES = [shape for shape in PROPORTIONS if shape != "mesh"]


@pytest.fixture(scope="module")
def world():
    with TableWorld() as world:
        yield world


def points_of(frame, mask):
    v, u = np.nonzero(mask)
    lens, z = frame.intrinsics, frame.depth[mask]
    seen = np.column_stack([(u - lens.cx) * z / lens.fx, (v - lens.cy) * z / lens.fy, z])
    return seen @ frame.pose[:3, :3].T + frame.pose[:3, 3]


def measured_box(world):
    """The corners of the one object's box, from its depth points in two opposite views."""
    views = [Viewpoint((0.3 + d, 0.2 + d, 0.12), (0.3, 0.2, 0.03), 16) for d in (-0.25, 0.25)]
    camera = SimCamera(world, (140, 140), views)
    points = np.vstack([points_of(camera.capture(v), camera.true_masks(v)["a"]) for v in (0, 1)])
    return points.min(axis=0), points.max(axis=0)


@pytest.mark.parametrize("surface", ["flat", "irregular"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_stands_still_and_fills_its_extent(world, shape, surface):
    thing = make_thing("a", shape, "red", "large", surface=surface)
    world.reset(towers({(0.3, 0.2): [thing]}))
    world.step(240)
    low, high = measured_box(world)
    assert high - low == pytest.approx(thing.extent, abs=0.003)
    assert (low + high)[:2] / 2 == pytest.approx((0.3, 0.2), abs=0.0015)
    assert world.supports() == {"a": "table"}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_flat_top_bears_a_load(world, shape):
    base = make_thing("a", shape, surface="flat", size="large")
    world.reset(towers({(0.3, 0.2): [base, make_thing("b", "cube", size="small")]}))
    world.push("b", (0.03, 0.02, 0))
    world.step(360)
    assert world.supports()["b"] == "a"


@pytest.mark.parametrize("shape", ["cube", "cylinder", "pyramid", "ball", "fruit", "pitcher"])
def test_an_irregular_top_sheds_a_load(world, shape):
    base = make_thing("a", shape, surface="irregular")
    world.reset(towers({(0.3, 0.2): [base, make_thing("b", "cube", size="large")]}))
    world.push("b", (0.03, 0.02, 0))
    world.step(720)
    assert world.supports()["b"] != "a"


def test_what_leaves_the_table_is_on_the_floor(world):
    world.reset(towers({(0.02, 0.2): [make_thing("a", "ball")]}))
    world.push("a", (-0.5, 0, 0))
    world.settle()
    assert world.supports() == {"a": "floor"}


@pytest.mark.parametrize("name", ["cone.obj", "cone.STL", "cone.ply"])
def test_a_users_mesh_is_fitted_to_its_size(world, tmp_path, name):
    trimesh.creation.cone(30, 90).apply_translation((5, 5, 5)).export(tmp_path / name)
    thing = make_thing("a", "mesh", mesh=tmp_path / name)
    world.reset(towers({(0.3, 0.2): [thing]}))
    world.step(120)
    low, high = measured_box(world)
    assert high - low == pytest.approx(thing.extent, abs=0.003)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", b"", "no triangles"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "is flat"),
        ("a.obj", b"v 0 0 0\nf 1 2 9\n", "not a valid OBJ"),
        ("a.ply", b"\x00\xff junk", "not a valid PLY"),
        ("a.txt", b"v 0 0 0", "not a mesh file"),
    ],
)
def test_a_bad_mesh_is_named_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadFile, match=f"{name}: .*{cause}"):
        read_mesh(tmp_path / name)


def test_redrawing_what_moved_gives_the_same_image_as_drawing_it_all(world):
    world.reset(load_scene("clutter"))
    panda, draw = Panda(world), random.Random(0).uniform
    camera = SimCamera(world, (200, 150))
    for name in world.things:
        world.put(name, (draw(0, 0.6), draw(0, 0.4), draw(0, 0.2)), draw(0, math.pi))
        list(panda.move(HandPose(draw(0.1, 0.5), draw(0.1, 0.3), draw(0.25, 0.4))))
        for view in (0, 1):
            patched, whole = camera.capture(view), SimCamera(world, (200, 150)).capture(view)
            assert (np.abs(patched.depth - whole.depth) > 0.001).sum() <= 8


def test_the_parked_arm_hides_no_part_of_the_table(world):
    world.reset(towers({}))
    bare = [SimCamera(world, (160, 120)).capture(view) for view in (0, 1)]
    Panda(world)
    for view, frame in enumerate(bare):
        on_table = np.abs(points_of(frame, np.ones_like(frame.depth, bool))[:, 2]) < 1e-4
        with_arm = SimCamera(world, (160, 120)).capture(view)
        assert on_table.sum() > 3000
        assert np.array_equal(with_arm.depth.ravel()[on_table], frame.depth.ravel()[on_table])


class TestSimCamera(CameraContract):
    @pytest.fixture
    def camera(self, world):
        world.reset(load_scene("blocks"))
        return SimCamera(world, (160, 120))
