"""Whole screens as text. Run with WHYBOT_UPDATE_SNAPSHOTS=1 to accept a change.

The dialogue is real, but its sentences and its camera's picture are swapped for fixed ones, so
that only the UI's own work is compared.
"""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support.small_table import write_table
from support.terminal_ui import running_ui
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.events import Planned, Proof, Turn
from whybot.assistant.tui.drawing.cells import GLYPHS
from whybot.world.frame import Picture

REPLY = "A reply that is long enough to wrap in a narrow pane."
PROOF = (Proof("A claim", (Proof("A reason that wraps in a narrow pane", (Proof("A fact"),)),)),)
BOXES = {"red": (200, 240, 250, 290), "blue": (200, 190, 250, 240), "green": (400, 280, 450, 330)}


def fixed_picture(_):
    color = np.full((480, 640, 3), 120, np.uint8)
    for channel, thing in enumerate(("red", "green", "blue")):
        left, top, right, bottom = BOXES[thing]
        color[top:bottom, left:right] = np.eye(3)[channel] * 255
    return Picture(color, BOXES)


@pytest.fixture(autouse=True)
def fixed_dialogue(monkeypatch):
    respond = Dialogue.respond

    def reworded(*arguments):
        for event in respond(*arguments):
            if isinstance(event, Planned):
                event = replace(event, steps=("A step",) * len(event.steps))
            elif isinstance(event, Turn):
                why = event.kind == "why"
                event = replace(event, reply=REPLY, proof=PROOF * why, highlight=("red",) * why)
            yield event

    monkeypatch.setattr(Dialogue, "respond", reworded)
    monkeypatch.setattr(Dialogue, "examples", lambda _: ["An example", "Another"])
    monkeypatch.setattr(Dialogue, "picture", fixed_picture)


def assert_matches(ui, name):
    # Which of two equally good glyphs draws a cell may differ between processors.
    blank, left = str.maketrans(GLYPHS, " " * len(GLYPHS)), ui.app.panes.table.region.x
    lines = (line[:left] + line[left:].translate(blank) for line in ui.lines())
    screen = "".join(f"{line.rstrip()}\n" for line in lines)
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("WHYBOT_UPDATE_SNAPSHOTS"):
        path.write_text(screen, encoding="utf-8")
    assert screen == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (50, 30)], ids=str)
async def test_screens(tmp_path, size):
    async with running_ui(write_table(tmp_path), size) as ui:
        assert_matches(ui, f"start_{size[0]}")
        await ui.say("xyzzy", "/goal on(red,green)", "why did you pick up the blue block?")
        assert_matches(ui, f"why_{size[0]}")
        if size == (80, 24):
            await ui.press("f2", "home", "down", "down")
            assert_matches(ui, "past_step_80")
            await ui.press("f1")
            assert_matches(ui, "help_80")
