"""`whybot see`: its output, the files that it reads and its errors."""

import json
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from support.arm_rigs import towers
from support.captures import cloud_of, overlap, save_capture, save_pcd, save_ply, shoot, viewpoint
from support.command_line import installed_whybot, whybot
from whybot.assistant.body import sight
from whybot.models.perception.points import coarser

SUPPORTS = {"red_block": "table", "blue_block": "red_block", "green_cylinder": "table"}


def see(*arguments):
    return whybot("see", "--memory", "none", *arguments)


def supports(path):
    result = see("--json", path)
    assert (result.status, result.err) == (0, "")
    return {found["id"]: found["on"] for found in result.turns[0]["objects"]}


def error_of(path):
    result = see(path)
    assert (result.status, result.out) == (2, "")
    assert path.name in result.err
    return result.err


def test_words(capture):
    heading, *lines = see(capture).out.splitlines()
    assert heading == f"{capture}: There are three objects."
    assert (
        "  The blue block is on the red block. It is medium (4 x 4 x 4 cm) and has a flat top."
        in lines
    )


def test_json_labels_and_picture(capture, shot, tmp_path):
    folders = "--labels", tmp_path / "labels", "--picture", tmp_path / "pictures"
    (record,) = installed_whybot("see", "--json", capture, *folders).turns
    assert record["frame"] == str(capture)
    assert record["ms"].keys() == {"segmentation", "total"}
    relations = {" ".join(relation) for relation in record["relations"]}
    assert {"under red_block blue_block", "left red_block green_cylinder"} <= relations
    assert "right red_block green_cylinder" not in relations
    labels = np.asarray(Image.open(tmp_path / "labels" / "desk.png"))
    picture = np.asarray(Image.open(tmp_path / "pictures" / "desk.png"))
    assert len(record["objects"]) == labels.max() == 3
    for found in record["objects"]:
        mask = shot.masks[found["color"]]
        assert overlap(labels == found["label"], mask) > 0.8
        assert (picture[mask] != shot.frame.color[mask]).any(1).mean() > 0.9


def test_a_bare_table_is_not_an_error(tmp_path):
    assert supports(save_capture(shoot(towers({})).frame, tmp_path / "bare")) == {}


def test_a_bad_capture_does_not_stop_the_others(capture, tmp_path):
    result = see("--json", tmp_path / "missing", capture)
    assert (result.status, len(result.turns)) == (2, 1)
    assert "missing: does not exist" in result.err


def test_outputs_never_overwrite_each_other(capture, tmp_path):
    namesake, out = shutil.copytree(capture, tmp_path / "other" / "desk"), tmp_path / "out"
    assert "both be written" in see(capture, namesake, "--labels", out).err
    assert "different folders" in see(capture, "--labels", out, "--picture", out).err
    assert not out.exists()


def test_a_capture_as_other_programs_save_it(shot, tmp_path):
    folder = save_capture(shot.frame, tmp_path / "tum", scale=5000)
    camera = json.loads((folder / "camera.json").read_text())
    loose = {key.upper(): str(value) for key, value in camera.items()} | {"model": "pinhole"}
    (folder / "camera.json").write_text(json.dumps(loose, indent=1), "utf-8-sig", newline="\r\n")
    Image.open(folder / "color.png").save(folder / "Color.JPG", quality=95)
    (folder / "color.png").unlink()
    assert supports(folder) == SUPPORTS


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"depth_scale": 1}, "depth_scale: 1 puts the scene"),
        ({"depth_scale": 100_000}, "implausible"),
        ({"depth_scale": 0}, "greater than 0"),
        ({"fx": None}, "fx: must be a number"),
        ({"fx": "wide"}, "fx: must be a number"),
        ({"cy": float("nan")}, "cy: must be a number"),
        ({"fy": 3.6}, "in pixels"),
        ({"width": 320}, "is 640 x 480 pixels"),
        ({"width": 4097}, "limit of 4096"),
    ],
)
def test_a_bad_camera_value_is_named(capture, change, cause):
    file = capture / "camera.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    assert cause in error_of(capture)


def _image(shape, kind):
    return lambda path: Image.fromarray(np.zeros(shape, kind)).save(path)


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("camera.json", lambda path: path.write_text('{\n"fx": }'), "line 2: is not valid JSON"),
        ("camera.json", lambda path: path.write_text("{}"), "fx: is missing"),
        ("depth.png", lambda path: path.unlink(), "has no depth.png"),
        ("depth.png", lambda path: path.write_bytes(b""), "depth.png: is empty"),
        ("depth.png", _image((480, 640), np.uint16), "no depth measurements"),
        ("depth.png", _image((480, 640), np.uint8), "16-bit"),
        ("depth.png", lambda path: path.write_bytes(path.read_bytes()[:900]), "cannot be read"),
        ("color.png", lambda path: path.write_text("hello"), "not a PNG or JPEG"),
        ("color.png", _image((8, 4097), np.uint8), "limit of 4096"),
    ],
)
def test_a_bad_file_is_named(capture, name, damage, cause):
    damage(capture / name)
    assert cause in error_of(capture)


def test_a_frame_with_no_table_is_an_error(shot, tmp_path):
    static = np.random.default_rng(0).uniform(0.5, 3, (480, 640))
    assert "no table" in error_of(save_capture(replace(shot.frame, depth=static), tmp_path / "fog"))


def test_too_many_objects_are_refused(capture, monkeypatch):
    monkeypatch.setattr(sight, "MAX_OBJECTS", 2)
    assert "shows 3 objects; the limit is 2" in error_of(capture)


def test_an_organised_cloud_keeps_its_pixels(shot, tmp_path):
    path = save_pcd(tmp_path / "desk.PCD", *cloud_of(shot.frame), height=480)
    assert supports(path) == SUPPORTS
    see(path, "--labels", tmp_path)
    labels = np.asarray(Image.open(tmp_path / "desk.png"))
    assert overlap(labels > 0, sum(shot.masks.values()) > 0) > 0.85


@pytest.mark.parametrize("save", [save_pcd, save_ply])
@pytest.mark.parametrize("axes", ["camera", "opengl", "table", "table alone"])
def test_an_unorganised_cloud_in_any_frame_of_reference(shot, tmp_path, save, axes):
    points, colors = cloud_of(shot.frame)
    pose = viewpoint().pose
    moved = {"camera": points, "opengl": points * (1, -1, -1)}
    points = moved.get(axes, points @ pose[:3, :3].T + pose[:3, 3])
    order = np.random.default_rng(0).permutation(len(points))
    if axes == "table alone":
        order = order[points[order, 2] > -0.1]
    path = tmp_path / f"desk.{save.__name__[-3:]}"
    assert supports(save(path, points[order], colors[order])) == SUPPORTS


def test_a_cloud_without_colours_is_given_none(text_cloud):
    text_cloud.write_text(
        re.sub(r"property uchar \w+\n|( \d+){3}(?=\n)", "", text_cloud.read_text())
    )
    objects = see("--json", text_cloud).turns[0]["objects"]
    assert {found["color"] for found in objects} == {None}
    assert objects[-1]["id"] == "cylinder"


@pytest.fixture
def text_cloud(shot, tmp_path):
    points, colors = cloud_of(coarser(shot.frame, 2))
    near = points[:, 2] < 1
    return save_ply(tmp_path / "desk.ply", points[near], colors[near], text=True)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"\n" + text + b"\n\n",
        lambda text: text.rstrip(),
    ],
)
def test_a_text_cloud_as_editors_save_it(text_cloud, resave):
    text_cloud.write_bytes(resave(text_cloud.read_bytes()))
    assert supports(text_cloud) == SUPPORTS


@pytest.mark.parametrize("save", [save_pcd, save_ply])
def test_a_bad_cloud_is_named(shot, tmp_path, save):
    points, colors = cloud_of(coarser(shot.frame, 4))
    path = tmp_path / f"bad.{save.__name__[-3:]}"
    assert "must be metres" in error_of(save(path, points * 1000, colors))
    assert "no measured points" in error_of(save(path, points * np.nan, colors))
    assert "no points" in error_of(save(path, points[:0], colors[:0]))
    whole = save(path, points, colors).read_bytes()
    for content, cause in (
        (whole[: len(whole) // 2], "cut short"),
        (whole.replace(b" 19200\n", b" 99999999\n"), "limit"),
        (b"", "is empty"),
        (b"hello", "is not a P"),
    ):
        path.write_bytes(content)
        assert cause in error_of(path)


def test_no_arm_can_touch_a_capture(capture):
    result = whybot("say", "--scene", capture, "what do you see")
    assert result.status == 2
    assert "--arm none" in result.err
