import contextlib
import wave

import pytest
from whybot.assistant.settings import Settings
from whybot.assistant.speech.english import words
from whybot.assistant.speech.recordings import read_recording
from whybot.assistant.speech.voices.open import open_synthesizer
from whybot.assistant.speech.voices.reply_file import ReplyFile
from whybot.world.errors import BadInput


@pytest.mark.parametrize("speaker", ["system", "piper"])
def test_every_reply_is_in_the_file_in_order(tmp_path, whisper, speaker):
    path = tmp_path / "replies.wav"
    with ReplyFile(path, Settings(speaker=speaker)) as replies:
        replies.add("It is on the table. I observed it.")
        with wave.open(str(path)) as so_far:
            assert so_far.getnframes() > so_far.getframerate()
        replies.add("")
        replies.add("Which one do you mean?")
    heard = words(whisper.hear(read_recording(path)).text)
    assert heard.index("table") < heard.index("observed") < heard.index("which")


def test_the_system_voice_outlives_its_process_and_reads_brackets_as_text():
    with contextlib.closing(open_synthesizer(Settings())) as voice:
        plain = voice.speak("((ww ww))").seconds
        voice._child.kill()
        assert voice.speak("[[ww ww]]").seconds == pytest.approx(plain, abs=0.1)


@pytest.mark.parametrize(
    ("name", "choices", "cause"),
    [
        ("missing/a.wav", {}, "cannot be written"),
        ("a.mp3", {}, "must end in .wav"),
        ("a.wav", {"speaker": "none"}, "needs --speaker system or piper"),
        ("a.wav", {"speaker": "piper", "piper_voice": "john"}, "a name like en_US-john-medium"),
        ("a.wav", {"speaker": "piper", "piper_voice": "no.onnx"}, "no.onnx: is not a Piper voice"),
    ],
)
def test_a_reply_file_that_cannot_be_made_fails_at_once(tmp_path, name, choices, cause):
    with pytest.raises(BadInput, match=cause), ReplyFile(tmp_path / name, Settings(**choices)):
        pass
    assert list(tmp_path.iterdir()) == []
