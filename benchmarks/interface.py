"""The terminal UI's speed, and its memory over a long session.

python benchmarks/interface.py timing
python benchmarks/interface.py soak [--turns 5000]
"""

import argparse
import asyncio
import gc
import itertools
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.command_line import INSTALLED
from support.pseudo_terminal import Terminal
from support.terminal_ui import running_ui
from whybot.assistant.tui.messages import Utterance

RUNS = 5
# The baseline: a Textual app with one label, which notes when Esc reaches it.
BARE_APP = """
import os, time
from textual.app import App
from textual.widgets import Label
class Bare(App):
    def compose(self): yield Label("whybot ready")
    def key_escape(self): open(os.environ["STAMP"], "w").write(str(time.monotonic()))
Bare().run()
"""
# whybot itself, noting when the halt has been sent to the arm's process.
NOTING_WHYBOT = """
import os, time
from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.cli import main
stop = Dialogue.stop
def noting(self):
    stop(self)
    if not os.path.exists(os.environ["STAMP"]):
        open(os.environ["STAMP"], "w").write(str(time.monotonic()))
Dialogue.stop = noting
main()
"""
BARE_COMMAND = ("sh", "-c", 'exec "$0" -c "$1" 2>&1', sys.executable, BARE_APP)
TURNS = (
    "put the red block on the orange block",
    "why did you pick up the red block?",
    "describe your plan",
    "what can you see?",
    "put the pig on the tennis ball",
    "why not?",
    "put the red block on the table",
    "where is the mug?",
    "xyzzy the frob",
    "why do you believe the red block is on the table?",
)


def start_up(*command):
    began = time.monotonic()
    with Terminal(*command) as terminal:
        terminal.wait_for("whybot")
        painted = time.monotonic() - began
        if b"ready" not in terminal.output:
            terminal.wait_for("ready")
        return painted, time.monotonic() - began


def escape_delays(command, goals):
    with tempfile.TemporaryDirectory() as folder:
        stamp = Path(folder) / "stamp"
        with Terminal(*command, STAMP=str(stamp)) as terminal:
            terminal.wait_for("ready")
            for goal in goals:
                if goal:
                    terminal.type(f"{goal}\r")
                    terminal.wait_for("moving")
                terminal.watch(0.7)
                stamp.unlink(missing_ok=True)
                pressed = time.monotonic()
                terminal.type("\x1b")
                terminal.watch(1.5)
                yield float(stamp.read_text()) - pressed


def echo_delays():
    """How long typed characters take to appear, while it loads and while the arm moves."""
    with Terminal(INSTALLED, "--memory", "none") as terminal:
        terminal.wait_for("whybot")
        for ending in ("ready", " 2/6"):
            start, delays = len(terminal.output), []
            while ending.encode() not in terminal.output[start:]:
                pressed = time.monotonic()
                terminal.type("§")
                terminal.wait_for("§")
                delays.append(time.monotonic() - pressed)
                terminal.type("\x7f")
                terminal.watch(0.1)
            yield delays
            terminal.type("/goal on(red_block,orange_block)\r")


def timing():
    ours = [start_up(INSTALLED, "--memory", "none") for _ in range(RUNS)]
    bare = statistics.median(start_up(*BARE_COMMAND)[0] for _ in range(RUNS))
    painted, ready = map(statistics.median, zip(*ours, strict=True))
    print(f"first paint {painted:.2f} s; bare Textual {bare:.2f} s; ratio {painted / bare:.2f}")
    print(f"ready, with the simulated arm and its camera: {ready:.2f} s")
    command = (sys.executable, "-c", NOTING_WHYBOT, "--memory", "none")
    halts = list(escape_delays(command, ["/goal on(red_block,orange_block)"] * RUNS))
    halt, stock = map(statistics.median, (halts, escape_delays(BARE_COMMAND, [""] * RUNS)))
    print(f"Esc to halt {halt * 1000:.0f} ms (worst {max(halts) * 1000:.0f})", end="; ")
    print(f"Esc to a bare Textual app {stock * 1000:.0f} ms; ratio {halt / stock:.2f}")
    for when, delays in zip(("loading", "moving"), echo_delays(), strict=True):
        middle, worst = statistics.median(delays) * 1000, max(delays) * 1000
        print(f"key to screen while {when}: {middle:.0f} ms (worst {worst:.0f})")


async def soak(turns):
    print("turns  resident MB  CPU ms a turn")
    async with running_ui("thesis_real") as ui:
        lines, batch = itertools.cycle(TURNS), turns // 5
        for done in range(batch, turns + 1, batch):
            began = time.process_time()
            for line in itertools.islice(lines, batch):
                ui.app.send(Utterance(line))
                await ui.until(lambda: ui.app.idle)
            each = (time.process_time() - began) / batch * 1000
            gc.collect()
            megabytes = psutil.Process().memory_info().rss / 2**20
            print(f"{done:5}  {megabytes:11.0f}  {each:13.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["timing", "soak"])
    parser.add_argument("--turns", type=int, default=5000)
    arguments = parser.parse_args()
    timing() if arguments.what == "timing" else asyncio.run(soak(arguments.turns))
