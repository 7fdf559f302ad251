"""Whole screens as text. Run with WHYBOT_UPDATE_SNAPSHOTS=1 to accept a change.

The dialogue is real, but its sentences are swapped for fixed ones and the picture's pixels are
blanked, so that only layout, labels and marks are compared.
"""

import os
from dataclasses import replace
from pathlib import Path

import pytest
from support.small_table import write_table
from support.terminal_ui import running_ui
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.events import Planned, Proof, Turn
from whybot.assistant.tui.drawing.cells import GLYPHS

REPLY = "A reply that is long enough to wrap in a narrow pane."
PROOF = (Proof("A claim", (Proof("A reason that wraps in a narrow pane", (Proof("A fact"),)),)),)


@pytest.fixture(autouse=True)
def fixed_wording(monkeypatch):
    respond = Dialogue.respond

    def reworded(*arguments):
        for event in respond(*arguments):
            if isinstance(event, Planned):
                event = replace(event, steps=("a step",) * len(event.steps))
            elif isinstance(event, Turn):
                why = event.kind == "why"
                event = replace(event, reply=REPLY, proof=PROOF * why, highlight=("red",) * why)
            yield event

    monkeypatch.setattr(Dialogue, "respond", reworded)
    monkeypatch.setattr(Dialogue, "examples", lambda _: ["An example", "Another"])


def assert_matches(ui, name):
    blank = str.maketrans(GLYPHS, " " * len(GLYPHS))
    screen = "".join(f"{line.translate(blank).rstrip()}\n" for line in ui.lines())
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
