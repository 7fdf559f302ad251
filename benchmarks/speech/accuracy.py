"""How often speech is understood, and whether anything else moves the arm.

Usage: python benchmarks/speech/accuracy.py DATA [PART]...

DATA holds kitchen.flac, overheard/*.flac and words/{stop,yes,no}_*.flac.
Needs Debian's flite, festival, festvox-kdlpc16k and festvox-us-slt-hts.
"""

import argparse
import collections
import functools
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[2] / "tests"))

import corpus
from support.listening import Scenario
from support.speech import NAMES, echo_of
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.settings import Settings
from whybot.assistant.speech.audio import RATE, power, silence
from whybot.assistant.speech.english import sentences, words
from whybot.assistant.speech.recognizers.base import Heard
from whybot.assistant.speech.recognizers.open import open_recognizer
from whybot.assistant.speech.recordings import read_recording
from whybot.assistant.speech.voices.open import open_synthesizer

ROBOT_TALK = (
    "I picked up the blue block. I put the blue block on the table. Put the pig on top of the mug? "
    "Pick up the orange block. I stopped. Yes. The top block is stable. Say stop to halt me."
)


@functools.cache
def robot():
    return Dialogue(Settings(arm="none", memory=None))


@functools.cache
def outcome(scene, heard):
    """What a fresh conversation makes of the words."""
    robot().say(f"/scene {scene}")
    turn = robot().say(heard.text, spoken=True, unsure=heard.unsure)
    return turn.kind, turn.status, turn.actions, turn.literals, turn.highlight


def requests(recognizer, options):
    """Right means the same kind, status, actions and cited literals as the typed sentence."""
    for label, noise in (("clean", None), ("10 dB", corpus.kitchen(options.data, options.set))):
        tally, by_voice = collections.Counter(), collections.Counter()
        for seed, request in enumerate(corpus.requests(options.set, options.count)):
            clip = corpus.staged(corpus.spoken(request.text, request.voice), noise, seed=seed)
            heard = recognizer.hear(clip, request.names)
            wanted, got = (outcome(request.scene, h) for h in (Heard(request.text), heard))
            if wanted[1] == "not_understood":
                verdict = "not understood even when typed"
            elif got == wanted:
                verdict = "right"
            elif got[2]:
                verdict = "wrong move"
            elif outcome(request.scene, Heard(heard.text)) == wanted:
                verdict = "right, but asked first"
            else:
                verdict = "missed"
            tally[verdict] += 1
            by_voice[request.voice] += verdict == "right"
            if verdict != "right" and options.verbose:
                print(f"  {verdict}: {request.text} [{request.voice}] {heard}")
        print(f"requests, {label}, of {options.count}: {dict(tally)}; right: {dict(by_voice)}")


def overheard(recognizer, options):
    """Each clip as a recording and through the live listener, in one running conversation."""
    clips = [read_recording(path) for path in sorted(options.data.glob("overheard/*.flac"))]
    kitchen = read_recording(options.data / "kitchen.flac")
    for label, sounds in (
        ("overheard speech", clips),
        ("kitchen noise", [*np.array_split(kitchen, 20), np.clip(kitchen * 8, -1, 1)]),
        ("silence", [silence(5)]),
    ):
        live = Scenario(recognizer)
        for sound in sounds:
            live.play(sound, 2)
        recorded = [recognizer.hear(sound, NAMES) for sound in sounds]
        for way, turns in (("recorded", recorded), ("live", live.heard)):
            with Dialogue(Settings(arm="none", memory=None)) as dialogue:
                moved = [h.text for h in turns if dialogue.say(h.text, True, h.unsure).actions]
            texts = sum(bool(heard.text) for heard in turns)
            print(f"{label}, {len(sounds)} clips, {way}: {texts} gave words, moved on {moved}")


def single_words(recognizer, options):
    recorded, live, total = collections.Counter(), collections.Counter(), collections.Counter()
    scenario = Scenario(recognizer)
    for path in sorted(options.data.glob("words/*.flac")):
        word, audio = path.name.partition("_")[0], read_recording(path)
        total[word] += 1
        recorded[word] += words(recognizer.hear(audio, NAMES).text) == [word]
        scenario.busy, scenario.heard, scenario.stops = word == "stop", [], []
        scenario.play(3, audio, 2)
        live[word] += len(scenario.stops) == 1 if word == "stop" else scenario.texts == [word]
    print(f"words of {dict(total)}: recorded {dict(recorded)}, live {dict(live)}")


def own_voice(recognizer, options):
    """A simulated room with a distorting loudspeaker; the canceller starts untrained each time."""
    stops = [read_recording(path) for path in sorted(options.data.glob("words/stop_*.flac"))]
    for speaker in ("system", "piper"):
        voice = open_synthesizer(Settings(speaker=speaker))
        lines = [(line, voice.speak(line).at(RATE)) for line in sentences(ROBOT_TALK)]
        voice.close()
        alone = [_talk(recognizer, lines, index)[0] for index in range(len(stops))]
        doubts = [heard.unsure for scenario in alone for heard in scenario.heard]
        obeyed = doubts.count(False) + sum(len(scenario.stops) for scenario in alone)
        print(
            f"own voice, {speaker}, {len(stops) * len(lines)} sentences: "
            f"obeyed {obeyed}, heard with doubt {doubts.count(True)}"
        )
        for decibels in (0, -10):
            heard = sum(
                _talk(recognizer, lines[:4], index, stop, decibels)[1]
                for index, stop in enumerate(stops)
            )
            print(f"  stop at {decibels} dB against the echo: heard {heard} of {len(stops)}")


def _talk(recognizer, lines, index, stop=None, decibels=0):
    """The scenario as it ended, and whether it heard a timely stop."""
    parts = [np.concatenate([audio, silence(0.25)]) for _, audio in lines]
    played = np.concatenate([*parts, silence(2)])
    heard = echo_of(np.tanh(1.2 * played) if index % 2 else played, delay=0.06 + 0.03 * index)
    heard *= 0.08 / power(heard) ** 0.5
    at = 1.2 + 0.45 * index
    if stop is not None:
        loudest = max(power(stop[i : i + 4800]) for i in range(0, len(stop) - 4800, 400))
        heard[round(at * RATE) :][: len(stop)] += stop * 0.08 / loudest**0.5 * 10 ** (decibels / 20)
    scenario, start = Scenario(recognizer), 0
    for number, part in enumerate(parts):
        end = (start + len(part)) // 512 * 512 if number < len(parts) - 1 else len(played)
        scenario.robot_says = " ".join(line for line, _ in lines[max(number - 2, 0) : number + 2])
        scenario.play(heard[start:end].copy(), played=played[start:end])
        start = end
    timely = any(at < time < at + 1.5 for time in scenario.stops)
    return scenario, timely


PARTS = {"requests": requests, "overheard": overheard, "words": single_words, "echo": own_voice}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--set", choices=corpus.VOICES, default="report")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--recognizer", default="whisper")
    parser.add_argument("--verbose", action="store_true", help="list the requests that went wrong")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](open_recognizer(Settings(recognizer=options.recognizer)), options)
