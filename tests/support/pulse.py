"""A private PulseAudio server with a virtual microphone and loudspeaker."""

import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path
from unittest import mock

from whybot.assistant.speech.audio import RATE, to_pcm

DEVICE = "pulse"
RAW = ["--raw", f"--rate={RATE}", "--channels=1", "--format=s16le"]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return result


class Room:
    """What plays into the sink `air` reaches the microphone. The robot plays into `loudspeaker`."""

    def __init__(self, folder):
        self._folder = Path(folder)
        self._socket = self._folder / "socket"
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
            "PULSE_COOKIE": str(self._folder / "cookie"),
            "PULSE_SOURCE": "air.monitor",
            "PULSE_SINK": "loudspeaker",
        }
        self._private = os.environ | self.environment
        self._private |= dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), folder)

    def start(self):
        self._socket.unlink(missing_ok=True)
        modules = [
            "module-null-sink sink_name=air rate=48000 norewinds=1",
            "module-null-sink sink_name=loudspeaker rate=48000 norewinds=1",
            f"module-native-protocol-unix socket={self._socket} auth-anonymous=1",
        ]
        self._server = subprocess.Popen(
            ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]
            + [f"--load={module}" for module in modules],
            env=self._private,
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._socket.exists)
        self._run("pactl", "info")

    def unplug(self):
        self._server.kill()
        self._server.wait()

    def feed_back(self):
        """From now on the robot hears itself, as loud as it hears a person."""
        route = ["source=loudspeaker.monitor", "sink=air", "latency_msec=100", "adjust_time=0"]
        self._run("pactl", "load-module", "module-loopback", *route)

    def speak(self, audio):
        """Returns when it has all been said."""
        with tempfile.NamedTemporaryFile(dir=self._folder) as clip:
            Path(clip.name).write_bytes(to_pcm(audio))
            self._run("pacat", "--device=air", "--latency-msec=100", *RAW, clip.name)

    @contextlib.contextmanager
    def tap(self, sink):
        """A pipe of what plays into a sink."""
        command = ["parec", f"--device={sink}.monitor", "--latency-msec=10", *RAW]
        with subprocess.Popen(command, env=self._private, stdout=subprocess.PIPE) as process:
            try:
                yield process.stdout
            finally:
                process.kill()

    def _run(self, *command):
        subprocess.run(command, env=self._private, check=True, capture_output=True)


@contextlib.contextmanager
def virtual_room():
    """Processes started within it use its microphone and loudspeaker."""
    # Not under pytest's folder, whose paths can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="pulse-") as folder:
        room = Room(folder)
        room.start()
        try:
            with mock.patch.dict(os.environ, room.environment):
                yield room
        finally:
            room.unplug()
