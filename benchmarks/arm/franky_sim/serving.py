"""Starts franky-sim on loopback, for the trials and the tests beside this file."""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

ARM = "franka:127.0.0.1"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("franky-sim did not get there in time")
        time.sleep(0.01)


@contextlib.contextmanager
def franky_sim(seed):
    """The server's process, and the file that holds its state."""
    if [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]:
        raise SystemExit("franky-sim listens on every interface: start this through run.sh")
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder, "state.json")
        script = Path(__file__).with_name("server.py")
        command = [os.environ["FRANKY_SIM_PYTHON"], script, state, str(seed)]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                wait_for(lambda: state.exists() or server.poll() is not None)
                if server.poll() is not None:
                    raise SystemExit("franky-sim did not start")
                yield server, state
            finally:
                server.kill()


def register_mirror(folder):
    """Makes `--camera mirror:FILE` known as an installed package would, once on sys.path."""
    info = Path(folder, "mirror-0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: mirror\nVersion: 0\n")
    (info / "entry_points.txt").write_text("[whybot.cameras]\nmirror = mirror:MirrorCamera\n")
