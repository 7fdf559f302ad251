"""A program in a real pseudo-terminal."""

import fcntl
import os
import select
import struct
import subprocess
import termios
import time


class Terminal:
    def __init__(self, *command, size=(80, 24), **environment):
        self._ours, self.theirs = os.openpty()
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self.modes_before = termios.tcgetattr(self.theirs)
        self.output = b""
        self.process = subprocess.Popen(
            command,
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=subprocess.PIPE,
            env=os.environ | {"TERM": "xterm-256color"} | environment,
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()
        os.close(self._ours)
        os.close(self.theirs)

    def type(self, text):
        os.write(self._ours, text.encode())

    def wait_for(self, text):
        """Read until the text is drawn anew."""
        start = len(self.output)
        self._read_until(lambda: text.encode() in self.output[start:])

    def watch(self, seconds):
        end = time.monotonic() + seconds
        self._read_until(lambda: time.monotonic() > end)

    def finish(self):
        """The exit status and standard error."""
        self._read_until(lambda: self.process.poll() is not None and not self._readable(0))
        return self.process.returncode, self.process.stderr.read().decode()

    def _readable(self, seconds):
        return select.select([self._ours], [], [], seconds)[0]

    def _read_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline, self.output[-2000:]
            if self._readable(0.02):
                self.output += os.read(self._ours, 1 << 16)
