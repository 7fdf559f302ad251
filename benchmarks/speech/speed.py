"""How long the robot takes to hear, answer and halt, beside the stock ways. About two minutes.

Usage: python benchmarks/speech/speed.py DATA [PART]...

DATA holds kitchen.flac and words/stop_*.flac. Needs PulseAudio, aplay (alsa-utils), soundfile
and the voices that accuracy.py names.
"""

import argparse
import contextlib
import os
import queue
import statistics
import sys
import threading
import time
from pathlib import Path

import jiwer
import numpy as np
import psutil
import pyttsx3
import speech_recognition

sys.path.append(str(Path(__file__).parents[2] / "tests"))

import corpus
from support.pulse import DEVICE, virtual_room, wait_until
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.events import Acting, Said
from whybot.assistant.settings import Settings
from whybot.assistant.speech.audio import RATE
from whybot.assistant.speech.english import words
from whybot.assistant.speech.live.voice import State, Voice, VoiceEvents
from whybot.assistant.speech.recognizers.open import open_recognizer
from whybot.assistant.speech.recognizers.whisper_model import fetch_whisper
from whybot.assistant.speech.recordings import read_recording

SETTINGS = Settings(memory=None, microphone=DEVICE, loudspeaker=DEVICE, watchable=True)
QUESTIONS = ("Where is the pig?", "What is under the blue block?", "Is the apple stable?")


def summary(seconds):
    return f"median {statistics.median(seconds):.3f} s, worst {max(seconds):.3f} s"


def recognition(options):
    whisper, noise = open_recognizer(SETTINGS), corpus.kitchen(options.data, "report")
    ways = {
        "whybot": lambda clip, names: whisper.hear(clip, names).text,
        "stock": lambda clip, _: " ".join(s.text for s in whisper.model.transcribe(clip)[0]),
    }
    truths, texts, seconds = [], {way: [] for way in ways}, dict.fromkeys(ways, 0.0)
    for seed, request in enumerate(corpus.requests("report", options.count)):
        speech = corpus.spoken(request.text, request.voice)
        clip = corpus.staged(speech, noise if seed % 2 else None, seed=seed)
        truths.append(" ".join(words(request.text)))
        for way, transcribe in ways.items():
            began = time.perf_counter()
            texts[way].append(" ".join(words(transcribe(clip, request.names))))
            seconds[way] += time.perf_counter() - began
    for way in ways:
        errors = jiwer.wer(truths, texts[way])
        print(f"recognition, {way}: {seconds[way] / len(truths):.3f} s, {errors:.1%} word errors")
    print(f"  {seconds['stock'] / seconds['whybot']:.1f}x")


@contextlib.contextmanager
def room_with_taps():
    """The room, and for its two sinks the times at which each carried sound."""

    def watch(pipe, times):
        with contextlib.suppress(ValueError):
            while block := pipe.read(320):
                if np.abs(np.frombuffer(block, np.int16)).max() > 300:
                    times.append(time.perf_counter())

    with virtual_room() as room, room.tap("air") as air, room.tap("loudspeaker") as loudspeaker:
        os.environ.update(room.environment)
        person, robot = [], []
        for pipe, times in ((air, person), (loudspeaker, robot)):
            threading.Thread(target=watch, args=(pipe, times), daemon=True).start()
        yield room, person, robot


@contextlib.contextmanager
def voice_for(dialogue, stop=lambda: None):
    heard, states = queue.SimpleQueue(), []
    events = VoiceEvents(heard=heard.put, state=states.append, stop=stop, fault=print)
    with contextlib.closing(Voice(SETTINGS, lambda: dialogue.names().values(), events)) as voice:
        wait_until(lambda: State.LISTENING in states)
        yield voice, heard


def time_answers(room, person, robot, take_turn):
    waits = []
    for question in ("Where is the mug?", *QUESTIONS * 2):
        robot.clear()
        clip = corpus.spoken(question, "flite:slt")
        threading.Timer(0.3, room.speak, [clip]).start()
        take_turn()
        wait_until(lambda: robot)
        waits.append(robot[0] - person[-1])
        wait_until(lambda: time.perf_counter() - robot[-1] > 0.8)
    return waits[1:]  # the first turn loads the parser


class StockMicrophone(speech_recognition.AudioSource):
    """SpeechRecognition's `Microphone` needs PyAudio; this gives it the same sound."""

    SAMPLE_RATE, SAMPLE_WIDTH, CHUNK = RATE, 2, 1024

    def __init__(self, pipe):
        self.stream, self._pipe = self, pipe

    def read(self, frames):
        return self._pipe.read(frames * self.SAMPLE_WIDTH)


def answer(options):
    with room_with_taps() as (room, person, robot), Dialogue(SETTINGS) as dialogue:
        with voice_for(dialogue) as (voice, heard):

            def our_turn():
                for event in dialogue.respond(heard.get(timeout=60).text, spoken=True):
                    if isinstance(event, Said):
                        voice.say(event.text)

            ours = time_answers(room, person, robot, our_turn)
        recognizer, engine = speech_recognition.Recognizer(), pyttsx3.init()
        recognizer.dynamic_energy_threshold = False  # it would sink to zero in digital silence

        def stock_turn():
            with room.tap("air") as pipe:
                audio = recognizer.listen(StockMicrophone(pipe), timeout=60)
            text = recognizer.recognize_faster_whisper(
                audio, model=str(fetch_whisper()), init_options={"compute_type": "int8"}
            )
            engine.say(dialogue.say(text, spoken=True).reply)
            engine.runAndWait()

        stock = time_answers(room, person, robot, stock_turn)
    print(f"end of speech to first sound: whybot {summary(ours)}; stock {summary(stock)}")
    print(f"  {statistics.median(stock) / statistics.median(ours):.1f}x")


def stop(options):
    """People's recorded stops, while the simulated arm is moving."""
    waits, halted = [], []

    def halt():
        dialogue.stop()
        halted.append(time.perf_counter())

    paths = sorted(options.data.glob("words/stop_*.flac"))
    with (
        room_with_taps() as (room, person, _),
        Dialogue(SETTINGS) as dialogue,
        voice_for(dialogue, halt) as (voice, _),
    ):
        voice.set_busy(True)
        for path in paths:
            clip = read_recording(path)
            # The tap finds the word's end by its level, so the recording's own hiss must be lower.
            speaker = threading.Timer(0.2, room.speak, [clip * (0.15 / np.abs(clip).max())])
            halted.clear()
            for event in dialogue.respond("put the red block on the orange block"):
                if isinstance(event, Acting) and speaker.ident is None:
                    speaker.start()
            speaker.join()
            time.sleep(0.5)
            waits += [halted[0] - person[-1]] if halted else []
            dialogue.say("/scene thesis_real")
    print(f"end of stop to halt, {len(waits)} of {len(paths)} heard: {summary(waits)}")


def idle(options):
    """Every process of the voice, listening to kitchen noise."""
    with virtual_room() as room:
        os.environ.update(room.environment)
        me = psutil.Process()
        others, states = set(me.children()), []
        with contextlib.closing(Voice(SETTINGS, tuple, VoiceEvents(state=states.append))):
            wait_until(lambda: State.LISTENING in states)
            time.sleep(3)
            ours = [me, *set(me.children()) - others]
            began, before = time.perf_counter(), sum(sum(p.cpu_times()[:2]) for p in ours)
            room.speak(corpus.kitchen(options.data, "report")[: 20 * RATE])
            used = sum(sum(p.cpu_times()[:2]) for p in ours) - before
            print(f"idle listening: {used / (time.perf_counter() - began):.1%} of a core")


PARTS = {"recognition": recognition, "answer": answer, "stop": stop, "idle": idle}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--count", type=int, default=30, help="clips for recognition")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options)
