"""The terminal UI, by its keys, on the real dialogue."""

import re

import pytest
from support.small_table import SCENE, write_table
from support.terminal_ui import running_ui
from textual import events
from whybot.assistant.tui.messages import Utterance
from whybot.assistant.tui.widgets import conversation, plans

GOAL = "put the red block on the green block"
WHY = "why did you pick up the blue block?"


@pytest.fixture
def table(tmp_path):
    return write_table(tmp_path)


async def test_a_goal_shows_its_plan_and_a_why_lights_its_objects(table):
    async with running_ui(table) as ui:
        await ui.say(GOAL)
        assert ui.supports["red"] == "green"
        assert ui.text(ui.app.panes.plans).count("✓") == 4
        await ui.say(WHY)
        picture = "\n".join(ui.lines(ui.app.panes.table)[1:-1])
        assert "★ red block" in picture and "★ blue block" in picture


async def test_choosing_a_step_shows_the_table_then(table):
    async with running_ui(table) as ui:
        await ui.say(GOAL)
        view = ui.app.panes.table
        now = ui.text(view)
        await ui.press("f2", "home", "down", "down")
        assert "at step 1" in ui.text(view)
        assert view.earlier[1].scene.held == "blue"
        await ui.press("escape")
        assert ui.text(view) == now
        assert ui.app.prompt.has_focus


async def test_the_proof_folds_and_unfolds(table):
    async with running_ui(table) as ui:
        await ui.say(GOAL, WHY)
        await ui.press("f3", "f6", "home")
        marks = re.findall("[•▼▶]", ui.text(ui.app.focused))
        await ui.press(*["down"] * marks.index("▼"))
        unfolded = ui.app.focused.option_count
        await ui.press("enter")
        assert ui.app.focused.option_count < unfolded
        await ui.press("right")
        assert ui.app.focused.option_count == unfolded


async def test_beliefs_and_rules_follow_the_conversation(table):
    async with running_ui(table, rules=(table.with_name("rule.lp"),)) as ui:
        await ui.press("f4")
        beliefs = ui.app.focused
        before = ui.text(beliefs)
        assert beliefs.option_count == 3
        await ui.press("escape")
        await ui.say("pick up the blue block")
        await ui.press("f4")
        assert ui.text(beliefs) != before
        await ui.press("f5", "f6")
        assert "file, strength 1.00" in ui.text() and "has_color(A,red)" in ui.text()
        await ui.press("h", "i")
        assert ui.app.prompt.value == "hi"


async def test_history_completion_and_the_example(table):
    async with running_ui(table) as ui:
        prompt = ui.app.prompt
        await ui.press("tab", "enter")
        await ui.settle()
        assert "✓" in ui.text(ui.app.panes.plans)
        assert "Press Tab for: Why" in ui.text(prompt)
        for typed, completed in [
            ("put the Red b", "put the Red block"),
            ("/mo", "/move"),
            ("/goal on(red,gr", "/goal on(red,green"),
            ("/scene thesis_s", "/scene thesis_simulated"),
        ]:
            prompt.fill(typed)
            await ui.press("tab")
            assert prompt.value == completed
        await ui.say("hello", "thanks")
        await ui.press("x", "up", "up")
        assert prompt.value == "hello"
        await ui.press("down", "down")
        assert prompt.value == "x"


async def test_a_pasted_sentence_is_never_cut_at_a_line_break(table):
    async with running_ui(table) as ui:
        ui.app.post_message(events.Paste("pick up the red block\r\ntomorrow"))
        await ui.until(lambda: ui.app.prompt.value)
        assert ui.app.prompt.value == "pick up the red block tomorrow"


async def test_keys_typed_ahead_do_not_join_the_line_before(table):
    async with running_ui(table) as ui:
        for key in (*"help", "enter", *"xyz"):
            ui.app.post_message(events.Key(key, "\r" if key == "enter" else key))
        await ui.until(lambda: ui.app.prompt.value == "xyz")
        await ui.settle()
        assert "helpx" not in ui.text() and "xyz" not in ui.text(ui.app.panes.conversation)


async def test_help_palette_and_scene_picker(table):
    async with running_ui(table) as ui:
        await ui.say(GOAL)
        await ui.press("f1")
        assert "/move ID SUPPORT" in ui.text()
        await ui.press("escape", "ctrl+p", *"dark")
        await ui.until(lambda: "Light or dark" in ui.text() and "Save" not in ui.text())
        await ui.press("enter")
        await ui.until(lambda: not ui.app.current_theme.dark)
        await ui.press("ctrl+o", "enter")
        await ui.settle()
        assert "red" not in ui.supports
        assert "blocks" in ui.lines()[0] and "✓" not in ui.text(ui.app.panes.plans)


async def test_names_and_sentences_are_never_markup(tmp_path):
    name = "[b]x[/] [@click=a]"
    table = write_table(tmp_path, SCENE.replace('color = "green"', f'name = "{name}"'))
    async with running_ui(table, size=(130, 40)) as ui:
        await ui.say("[/bold] \x1b]0;title\x07 [red]", "/goal in_hand(green)")
        panes = ui.app.panes
        assert "> [/bold]" in ui.text() and "\x1b" not in ui.text()
        assert all(name in ui.text(pane) for pane in (panes.table, panes.plans))
        await ui.press("f4")
        assert name in ui.text(ui.app.focused)


@pytest.mark.parametrize("how", ["escape", "typed"])
async def test_stop_halts_the_arm_and_drops_what_waits(table, how):
    async with running_ui(table, arm="sim", perception="truth", watchable=True) as ui:
        await ui.enter(GOAL)
        await ui.enter("pick up the green block")
        await ui.until(lambda: "moving" in ui.lines()[0])
        await (ui.press("escape") if how == "escape" else ui.enter("Stop!"))
        await ui.settle()
        assert (ui.supports["red"], ui.supports["green"]) == ("table", "table")
        assert all(word in ui.text() for word in ("(stopped)", "Dropped", "Camera"))


async def test_every_size_can_be_drawn(table):
    async with running_ui(table) as ui:
        await ui.say(GOAL, WHY)
        for size in [(3, 3), (200, 60), (50, 30)]:
            await ui.pilot.resize_terminal(*size)
            await ui.press("f6", "f2", "escape")
            assert size[0] < 50 or "★ red block" in ui.text()


async def test_old_turns_leave_the_screen(table, monkeypatch):
    monkeypatch.setattr(conversation, "MOST_LINES", 10)
    async with running_ui(table) as ui:
        for support in ["green", "red"] * 8:
            ui.app.send(Utterance(f"/goal on(blue,{support})"))
        await ui.settle()
        await ui.say("/goal in_hand(blue)")
        assert len(ui.app.panes.conversation.children) <= 12
        assert ui.app.panes.plans.option_count <= 3 * plans.MOST_PLANS
        assert "in_hand(blue)" in ui.text(ui.app.panes.conversation)
