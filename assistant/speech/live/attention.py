"""Whether speech is meant for the robot: hands-free, after a wake word, or after the talk key."""

from ..english import after_wake_word, words

_AWAKE_SECONDS = 8.0


class Attention:
    """Time passes only through `wait`, so a long answer or utterance does not use it up."""

    def __init__(self, wake_word: str | None, push_to_talk: bool) -> None:
        self.wake_word = wake_word if wake_word and words(wake_word) else None
        self._push_to_talk = push_to_talk
        self._awake_for = 0.0
        self._by_key = False

    @property
    def awake(self) -> bool:
        return self._awake_for > 0

    @property
    def listening(self) -> bool:
        return self.awake or not self._push_to_talk

    @property
    def keyed(self) -> bool:
        return self.awake and self._by_key

    def wake(self, by_key: bool = False) -> None:
        self._awake_for, self._by_key = _AWAKE_SECONDS, by_key or self.keyed

    def sleep(self) -> None:
        self._awake_for = 0.0

    def wait(self, seconds: float) -> None:
        self._awake_for -= seconds

    def expect_answer(self) -> None:
        """The answer to the robot's own question needs no wake word."""
        if not self._push_to_talk:
            self.wake()

    def request_in(self, text: str) -> str:
        """The part of the text that is meant for the robot, which may be nothing."""
        if not text or not self.listening:
            return ""
        request = after_wake_word(text, self.wake_word) if self.wake_word else text
        if request is None:
            request = text if self.awake else ""
        elif not request:
            self.wake()
            return ""
        self.sleep()
        return request
