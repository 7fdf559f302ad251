"""Speech through the installed command."""

import jiwer
import pytest
from support.command_line import NO_PHYSICS, installed_whybot, whybot
from support.pulse import DEVICE
from support.speech import NAMES, noise, recording, write_wav
from whybot.assistant.speech.english import words
from whybot.assistant.speech.recordings import read_recording


def test_the_thesis_example_from_recordings_to_a_spoken_reply(tmp_path, whisper):
    """Execution Example 1 on the simulated arm, after a turn of noise."""
    lines = ["Put the red block on the orange block.", "Why did you pick up the blue block?"]
    turns = [write_wav(tmp_path / "noise.wav", noise(2)), *(recording(tmp_path, x) for x in lines)]
    audio = [part for path in turns for part in ("--audio", path)]
    reply = tmp_path / "reply.wav"
    done = installed_whybot("say", "--scene", "thesis_real", "--json", "--speak-to", reply, *audio)
    assert done.status == 0, done.err
    hiss, goal, why = done.turns
    assert (hiss["status"], hiss["actions"]) == ("not_understood", [])
    assert goal["world"]["red_block"] == "orange_block"
    assert why["kind"] == "why" and "below the blue block" in why["reply"]
    heard = " ".join(words(whisper.hear(read_recording(reply), NAMES).text))
    said = " ".join(words(" ".join(turn["reply"] for turn in done.turns)))
    assert jiwer.wer(said, heard) < 0.25, heard


@pytest.mark.parametrize(
    ("seconds", "cause"),
    [(None, "header: is not a WAV"), (61, "is longer than the limit of 60 s")],
)
def test_a_bad_recording_is_exit_status_2_before_any_turn(tmp_path, seconds, cause):
    path = tmp_path / "notes.wav"
    write_wav(path, noise(seconds)) if seconds else path.write_text("not sound")
    done = whybot("say", *NO_PHYSICS, "pick up the apple", "--audio", path)
    assert (done.status, done.out) == (2, "")
    assert f"notes.wav: {cause}" in done.err


def test_texts_and_recordings_keep_their_order(tmp_path):
    first, third = (recording(tmp_path, text) for text in ("Pick up the apple.", "Why?"))
    done = whybot("say", *NO_PHYSICS, f"--audio={first}", "--json", "undo", "--audio", third)
    assert [words(turn["heard"])[0] for turn in done.turns] == ["pick", "undo", "why"]


def test_a_doubtful_order_waits_for_a_yes(tmp_path):
    """Sphinx is sure of little."""
    order = recording(tmp_path, "Put the red block on the orange block.", "en")
    done = whybot("say", *NO_PHYSICS, "--json", "--recognizer", "sphinx", "--audio", order, "yes")
    asked, agreed = done.turns
    assert (asked["status"], asked["actions"]) == ("clarify", [])
    assert agreed["world"]["red_block"] == "orange_block"


def findings(done):
    return {line.split()[1]: line for line in done.out.splitlines() if line[0] != " "}


def test_doctor_passes_a_working_machine(room, whisper):
    done = whybot("doctor", "--arm", "none", "--microphone", DEVICE, "--loudspeaker", DEVICE)
    assert done.status == 0, done.out + done.err
    assert " ".join(findings(done)) == "microphone loudspeaker recognizer voice camera arm"
    assert "muted" in findings(done)["microphone"]


def test_doctor_names_each_fault_and_its_remedy(no_sound_card, tmp_path, monkeypatch):
    monkeypatch.setenv("WHYBOT_CACHE", str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = installed_whybot("doctor", *NO_PHYSICS)
    failed = [name for name, line in findings(done).items() if line.startswith("FAILED")]
    assert (done.status, failed) == (1, ["microphone", "loudspeaker", "recognizer"])
    assert "Plug in a microphone" in done.out and "--recognizer sphinx" in done.out
