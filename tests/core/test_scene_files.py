import itertools
import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from whybot.sim.scene_file import bundled_scenes, load_scene
from whybot.world.errors import BadFile

CLEAN = """\
[table]
size = [0.6, 0.4]

[objects.red_block]
shape = "cube"
color = "red"
size = "large"
at = [0.30, 0.28]

[objects.pig]
name = "pig"
shape = "animal"
color = "pink"
on = "red_block"
"""


@pytest.fixture
def load(tmp_path):
    def from_text(text, encoding="utf-8"):
        path = tmp_path / "scene.toml"
        path.write_bytes(text.encode(encoding))
        return load_scene(path)

    return from_text


def cubes(**lines):
    return "".join(f'[objects.{key}]\nshape = "cube"\n{more}\n' for key, more in lines.items())


def test_defaults_and_heights(load):
    scene = load(CLEAN)
    block, pig = scene.things["red_block"], scene.things["pig"]
    assert (block.name, block.surface, block.extent) == ("red block", "flat", (0.05, 0.05, 0.05))
    assert (pig.size, pig.surface) == ("medium", "irregular")
    assert scene.supports == {"red_block": "table", "pig": "red_block"}
    assert scene.places["red_block"].position == (0.30, 0.28, 0.025)
    assert scene.places["pig"].position == pytest.approx((0.30, 0.28, 0.05 + pig.extent[2] / 2))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.rstrip(),
        CLEAN.replace("color", "Colour").replace("shape", "SHAPE").replace("objects", "Objects"),
        CLEAN.replace('"cube"', '"Cube"').replace('"red"', '" RED "').replace("large", "Large"),
        CLEAN.replace('on = "red_block"', 'on = "Red_Block"'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_scene(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("", None, "is empty"),
        ("[objects.a\n", None, "line 1"),
        ('[object.a]\nshape = "cube"', "", "did you mean 'objects'"),
        ('[objects.a]\nshap = "cube"', "objects.a", "did you mean 'shape'"),
        ('[objects.a]\nshape = "cubee"', "objects.a.shape", "did you mean 'cube'"),
        ('[objects.a]\ncolor = "red"', "objects.a", "needs a shape"),
        ('[objects.a]\nmesh = "gone.obj"', "objects.a", "'gone.obj' is not a file"),
        (cubes(a='color = "gren"'), "objects.a.color", "did you mean 'green'"),
        (cubes(a="at = [0.1]"), "objects.a.at", "two numbers"),
        (cubes(a="at = [nan, 0.1]"), "objects.a.at.0", "finite"),
        (cubes(a="at = [30, 20]"), "objects.a", "off the table"),
        (cubes(a="at = [0.1, 0.1]", b="at = [0.12, 0.1]"), "objects.b", "overlaps 'a'"),
        (cubes(a='on = "b"', b='on = "a"'), "objects.a", "a on b on a"),
        (cubes(a='on = "a"'), "objects.a", "cycle"),
        (cubes(a='on = "bb"', b=""), "objects.a", "did you mean 'b'"),
        (cubes(a="", b='on = "a"', c='on = "a"'), "objects.c", "both are on 'a'"),
        (cubes(a="held = true", b="held = true"), "objects.b", "one hand"),
        (cubes(a="held = true", b='on = "a"'), "objects.b", "which is held"),
        (cubes(table=""), "objects.table", "reserved"),
        ("[table]\nsize = [0, 1]", "table.size.0", "greater than 0"),
        (cubes(**{f"b{n}": "" for n in range(200)}), "objects.b", "give [table] a larger size"),
        (cubes(**{f"b{n}": "" for n in range(501)}), None, "the limit is 500"),
        ("#" * (2**20 + 1), None, "limit of 1 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_scene_names_the_place_and_the_cause(load, text, place, cause):
    with pytest.raises(BadFile) as caught:
        load(text)
    assert caught.value.path.name == "scene.toml"
    assert (caught.value.place or "").startswith(place or "")
    assert cause in caught.value.cause


def test_another_encoding_is_named(load):
    with pytest.raises(BadFile, match="save it as UTF-8"):
        load(CLEAN, "utf-16")


def test_a_misspelt_bundled_name_gets_the_nearest():
    with pytest.raises(BadFile, match="did you mean 'clutter'"):
        load_scene("cluter")


@pytest.mark.parametrize("name", bundled_scenes())
def test_bundled_scenes_load_in_any_letter_case(name):
    assert len(load_scene(name.upper()).things) >= 3


@pytest.mark.parametrize(("count", "table"), [(20, (0.6, 0.4)), (500, (3.0, 2.0))])
def test_loose_objects_get_spots_with_room_for_the_fingers(load, count, table):
    objects = cubes(**{f"b{n}": 'size = "large"' for n in range(count)})
    scene = load(f"[table]\nsize = {list(table)}\n{objects}")
    spots = [place.position[:2] for place in scene.places.values()]
    assert all(
        0.025 <= at <= side - 0.025 for s in spots for at, side in zip(s, table, strict=True)
    )
    assert min(itertools.starmap(math.dist, itertools.combinations(spots, 2))) > 0.07


VALUES = st.sampled_from(
    ['"cube"', '"a"', '"b"', '"table"', '""', "true", "1", "[0.1, 0.1]", "[1, 2, 3]", "{}", "inf"]
)
KEYS = st.sampled_from(["shape", "on", "held", "at", "size", "name", "color", "mesh", "surface"])
SECTIONS = st.sampled_from(["[objects.a]", "[objects.b]", "[table]", "[objects]", "[[objects]]"])
LINES = st.one_of(SECTIONS, st.just('shape = "cube"'), st.builds("{} = {}".format, KEYS, VALUES))


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(LINES, max_size=7))
def test_any_text_gives_a_sound_scene_or_a_message(load, lines):
    try:
        scene = load("\n".join(['[objects.c]\nshape = "box"', *lines]))
    except BadFile:
        return
    standing = [thing for tower in scene.towers() for thing in tower]
    assert sorted([*standing, *scene.resting_on("hand")]) == sorted(scene.things)
