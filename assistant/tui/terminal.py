"""Textual's terminal driver, changed so that Esc stops the arm at once."""

import codecs
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from textual import constants, events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver

_IDLE_SECONDS = 0.1


class PromptEscapeDriver(LinuxDriver):
    """The stock driver notices a lone Esc after 0.1 s, and then queues it behind any drawing."""

    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._file = sys.__stdout__  # standard error stays free for messages
        self._stop = app.stop_robot

    def run_input_thread(self) -> None:
        parser = XTermParser()
        decode = codecs.getincrementaldecoder("utf-8")(errors="replace").decode
        wait = _IDLE_SECONDS
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], wait)[0]:
                if not (data := os.read(self.fileno, 4096)):
                    self.process_message(events.Key("ctrl+c", None))  # the terminal has gone
                    return
                messages = parser.feed(text) if (text := decode(data)) else ()
                wait = constants.ESCAPE_DELAY
            else:
                messages, wait = parser.tick(), _IDLE_SECONDS
            for message in messages:
                if isinstance(message, events.Key) and message.key in ("escape", "ctrl+c"):
                    self._stop()
                self.process_message(message)


@contextmanager
def quiet_standard_error() -> Iterator[None]:
    """Audio and graphics libraries print warnings from C, which would tear the screen."""
    saved = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(saved, 2)
        os.close(saved)
