"""Feeds the live listener scripted sound, faster than real time."""

import numpy as np
from whybot.assistant.speech.activity import FRAME
from whybot.assistant.speech.audio import RATE, silence
from whybot.assistant.speech.english import words
from whybot.assistant.speech.live.attention import Attention
from whybot.assistant.speech.live.listener import Listener, Surroundings

from support.speech import NAMES, echo_of, noise, spoken


class Scenario:
    def __init__(self, recognizer, wake_word=None, push_to_talk=False):
        self.busy, self.robot_says, self.now = False, "", 0.0
        self.heard, self.heard_at, self.stops, self.refusals = [], [], [], []
        self.attention = Attention(wake_word, push_to_talk)
        around = Surroundings(
            names=lambda: NAMES,
            robot_active=lambda: self.busy or bool(self.robot_says),
            robot_words=lambda: self.robot_says,
            heard=lambda heard: (self.heard.append(heard), self.heard_at.append(self.now)),
            stop=lambda: self.stops.append(self.now),
            refuse=self.refusals.append,
        )
        self.listener = Listener(recognizer, self.attention, around)

    @property
    def texts(self):
        return [" ".join(words(heard.text)) for heard in self.heard]

    def play(self, *parts, played=None, late=False):
        """Parts are sentences, seconds of quiet, or audio. Returns the time at their end."""
        sounds = {str: said, int: silence, float: silence, np.ndarray: lambda audio: audio}
        audio = np.concatenate([sounds[type(part)](part) for part in parts])
        audio = np.pad(audio, (0, -len(audio) % FRAME))
        audio += noise(len(audio) / RATE, 0.001)
        played = np.pad(silence(0) if played is None else played, (0, len(audio)))
        for start in range(0, len(audio), FRAME):
            self.now += FRAME / RATE
            self.listener.feed(audio[start : start + FRAME], played[start : start + FRAME], late)
        return self.now

    def talk_over(self, robot_says, person="", at=0.0):
        self.robot_says = robot_says
        played = np.concatenate([said(robot_says), silence(3)])
        heard = echo_of(played)
        if person:
            heard[round(at * RATE) :][: len(said(person))] += said(person)
        self.play(heard, played=played)


def said(text):
    audio = spoken(text)
    return audio[: np.flatnonzero(np.abs(audio) > 0.01)[-1]]
