"""Speech through the installed command."""

import json

from support.pulse import DEVICE
from support.speech import NAMES, noise, recording, whybot, write_wav
from whybot.assistant.speech.english import words
from whybot.assistant.speech.recordings import read_recording


def test_the_thesis_example_from_recordings_to_a_spoken_reply(tmp_path, whisper):
    """Execution Example 1 on the simulated arm, after a turn of noise."""
    lines = ["Put the red block on the orange block.", "Why did you pick up the blue block?"]
    turns = [write_wav(tmp_path / "noise.wav", noise(2)), *(recording(tmp_path, x) for x in lines)]
    audio = [part for path in turns for part in ("--audio", path)]
    reply = tmp_path / "reply.wav"
    done = whybot("say", "--scene", "thesis_real", "--json", "--speak-to", reply, *audio)
    assert done.returncode == 0, done.stderr
    hiss, goal, why = map(json.loads, done.stdout.splitlines())
    assert (hiss["status"], hiss["actions"]) == ("not_understood", [])
    assert goal["world"]["red_block"] == "orange_block"
    assert why["kind"] == "why" and "below the blue block" in why["reply"]
    heard = " ".join(words(whisper.hear(read_recording(reply), NAMES).text))
    assert "because i had to" in heard and "below the blue" in heard


def test_a_bad_recording_is_exit_status_2(tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    done = whybot("say", "--arm", "none", "--audio", tmp_path / "notes.wav")
    assert (done.returncode, done.stdout) == (2, "")
    assert "notes.wav: header: is not a WAV" in done.stderr


def findings(done):
    return {line.split()[1]: line for line in done.stdout.splitlines() if line[0] != " "}


def test_doctor_passes_a_working_machine(room, whisper):
    done = whybot("doctor", "--arm", "none", "--microphone", DEVICE, "--loudspeaker", DEVICE)
    assert done.returncode == 0, done.stdout + done.stderr
    assert " ".join(findings(done)) == "microphone loudspeaker recognizer voice camera arm"
    assert "muted" in findings(done)["microphone"]


def test_doctor_names_each_fault_and_its_remedy(no_sound_card, tmp_path):
    done = whybot("doctor", "--arm", "none", WHYBOT_CACHE=str(tmp_path), HF_HUB_OFFLINE="1")
    failed = [name for name, line in findings(done).items() if line.startswith("FAILED")]
    assert (done.returncode, failed) == (1, ["microphone", "loudspeaker", "recognizer"])
    assert "Plug in a microphone" in done.stdout and "--recognizer sphinx" in done.stdout
