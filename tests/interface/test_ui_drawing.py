"""Pictures as character cells."""

import unicodedata

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from whybot.assistant.tui.drawing.cells import GLYPHS, to_cells
from whybot.assistant.tui.drawing.labels import place_labels
from whybot.assistant.tui.drawing.painting import bounds, paint
from whybot.assistant.tui.drawing.schematic import draw_scene
from whybot.sim.scene_file import load_scene
from whybot.world.scene import HAND, TABLE, Scene

CORNERS = ("UPPER LEFT", "UPPER RIGHT", "LOWER LEFT", "LOWER RIGHT")


def inked_corners(glyph):
    """From Unicode's own name for the glyph."""
    name = unicodedata.name(glyph)
    if name.endswith("HALF BLOCK"):
        return [name.split()[0] in corner for corner in CORNERS]
    return [corner in name for corner in CORNERS]


def test_any_two_colour_block_is_drawn_exactly():
    colors = {0xC80000: (200, 0, 0), 0x0028F0: (0, 40, 240)}
    for pattern in range(16):
        wanted = [list(colors)[pattern >> pixel & 1] for pixel in range(4)]
        pixels = np.array([colors[color] for color in wanted], "float32").reshape(2, 2, 3)
        glyph, ink, paper = (part.item() for part in to_cells(pixels))
        assert [ink if on else paper for on in inked_corners(GLYPHS[glyph])] == wanted


def test_the_schematic_puts_each_colour_where_the_scene_says():
    scene = load_scene("thesis_real")
    picture = draw_scene(scene.moved("mug", HAND))
    for thing, (left, top, right, bottom) in picture.boxes.items():
        middle = picture.color[(top + bottom) // 2, (left + right) // 2]
        assert tuple(middle) == scene.things[thing].rgb
    tops = [picture.boxes[thing][1] for thing in ("mug", "blue_block", "orange_block", "red_block")]
    assert tops == sorted(tops)
    assert picture.boxes["apple"][2] < picture.boxes["pig"][0]


def test_the_schematic_names_nothing_that_is_hidden():
    scene = load_scene("thesis_real")
    x, y, _ = scene.places["red_block"].position
    boxes = draw_scene(scene.moved("blue_block", TABLE, (x, y + 0.045))).boxes
    assert set(scene.things) - set(boxes) == {"blue_block"}


@settings(max_examples=30)
@given(st.integers(1, 90), st.integers(1, 30), st.booleans())
def test_a_painting_fills_its_space_exactly(columns, rows, empty):
    picture = draw_scene(Scene({}, {}) if empty else load_scene("thesis_real"))
    names = dict.fromkeys(picture.boxes, "積み木")
    lines = paint(picture, bounds(picture.boxes.values()), names, {"pig"}, (columns, rows))
    assert [cell_len(line.text) for line in lines] == [columns] * rows


@given(st.lists(st.tuples(st.integers(0, 37), st.integers(0, 9)), min_size=1, max_size=15))
def test_labels_never_overlap_and_a_lit_object_has_one(corners):
    boxes = {f"thing {n}": (x, y, x + 3, y + 1) for n, (x, y) in enumerate(corners)}
    labels = place_labels(boxes, {}, {"thing 0"}, (40, 10))
    cells = [(each.row, each.column + n) for each in labels for n in range(len(each.text))]
    assert len(cells) == len(set(cells))
    assert [each.text.strip("◂▸▴▾") for each in labels if each.lit] == ["★ thing 0"]
