"""`whybot --voice`, with a virtual microphone and loudspeaker, and with none."""

import asyncio

from support.pulse import DEVICE, virtual_room
from support.small_table import write_table
from support.speech import spoken
from support.terminal_ui import running_ui


async def test_a_spoken_request_is_shown_obeyed_and_answered_aloud(tmp_path, monkeypatch):
    with virtual_room() as room:
        for name, value in room.environment.items():
            monkeypatch.setenv(name, value)
        devices = {"microphone": DEVICE, "loudspeaker": DEVICE}
        async with running_ui(write_table(tmp_path), voice=True, **devices) as ui:
            await ui.until(lambda: "voice: listening" in ui.lines()[0])
            speaking = asyncio.create_task(ui.until(lambda: "speaking" in ui.lines()[0]))
            await asyncio.to_thread(room.speak, spoken("Pick up the green block."))
            await speaking
            await ui.settle()
            assert ui.supports["green"] == "hand"
            assert "(heard)" in ui.text()


async def test_without_a_sound_card_it_says_so_and_typing_works(tmp_path, monkeypatch):
    (tmp_path / "alsa.conf").write_text("pcm.absent { type hw card 99 }")
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    async with running_ui(write_table(tmp_path), (120, 36), voice=True) as ui:
        await ui.until(lambda: "voice: off" in ui.lines()[0])
        await ui.say("pick up the green block")
        assert "microphone" in ui.text() and ui.supports["green"] == "hand"
