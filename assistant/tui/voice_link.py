"""Connects the voice's threads to the screen and to the dialogue."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.message import Message

from ..settings import Settings
from .dialogue_thread import DialogueThread
from .messages import Heard, HeardStop, Utterance, VoiceChanged, VoiceFailed

if TYPE_CHECKING:
    from ..speech.live.voice import Voice


def open_voice(
    settings: Settings, dialogue: DialogueThread, post: Callable[[Message], object]
) -> "Voice":
    from ..speech.live.voice import Voice, VoiceEvents

    def tell(message: Message) -> None:
        post(message)

    def stop() -> None:
        dialogue.stop()
        post(HeardStop())

    events = VoiceEvents(
        level=lambda level: tell(VoiceChanged(level=level)),
        state=lambda state: tell(VoiceChanged(state=state)),
        heard=lambda heard: tell(Heard(Utterance(heard.text, True, heard.unsure))),
        stop=stop,
        fault=lambda text: tell(VoiceFailed(text)),
    )
    return Voice(settings, lambda: dialogue.names.values(), events)
