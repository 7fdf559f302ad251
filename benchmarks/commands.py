"""What a user waits for, measured from outside the installed command.

python benchmarks/commands.py start     # --help and cold starts, beside bare imports
python benchmarks/commands.py turns     # goals and questions with 7, 70 and 500 objects
python benchmarks/commands.py soak      # latency and memory over 5,000 mixed turns
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

WHYBOT = Path(sys.executable).with_name("whybot")
COLORS = ("red", "green", "blue", "yellow", "orange", "white", "black")
RUNS = 7


class Talk:
    def __init__(self, process):
        self._process = process

    def say(self, line):
        """The turn, and the milliseconds from writing the line to reading the answer."""
        began = time.perf_counter()
        print(line, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        return json.loads(answer), (time.perf_counter() - began) * 1000

    def megabytes(self):
        """Resident, with the child processes."""
        main = psutil.Process(self._process.pid)
        return sum(p.memory_info().rss for p in (main, *main.children(recursive=True))) / 2**20


@contextmanager
def talking(*options):
    """With a memory on disk, as by default."""
    with tempfile.TemporaryDirectory() as memory:
        command = [WHYBOT, "say", "--json", "--memory", memory, *options]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, text=True, **pipes) as process:
            yield Talk(process)


def seconds_to_run(*command):
    began = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def seconds_to_answer(line, *options):
    began = time.perf_counter()
    with talking(*options) as talk:
        assert talk.say(line)[0]["status"] == "ok"
        return time.perf_counter() - began


def start():
    bare = (sys.executable, "-c")
    libraries = "import clingo, numpy, pybullet, pydantic, scipy.ndimage, spacy"
    goal = "put the red block on the orange block"
    jobs = {
        "baseline: import click": lambda: seconds_to_run(*bare, "import click"),
        "--help": lambda: seconds_to_run(WHYBOT, "--help"),
        "rules": lambda: seconds_to_run(WHYBOT, "rules", "--memory", "none"),
        f"baseline: {libraries}": lambda: seconds_to_run(*bare, libraries),
        "first answer, simulator and camera": lambda: seconds_to_answer("where is the mug?"),
        "first goal, --arm none": lambda: seconds_to_answer(goal, "--arm", "none"),
    }
    for name, job in jobs.items():
        print(f"{name}: {statistics.median(job() for _ in range(RUNS)):.2f} s")
    with talking() as talk:
        for line in (goal, "why did you pick up the blue block?", "is that tower stable?"):
            talk.say(line)
        print(f"memory after a goal and two questions, with physics: {talk.megabytes():.0f} MB")


def write_scene(path, count):
    """Cubes named "block 0" and so on, in towers of two."""
    side = 0.6 + 0.07 * count**0.5
    lines = [f"[table]\nsize = [{side}, {side}]"]
    for n in range(count):
        lines += [f'[objects.b{n}]\nshape = "cube"\nname = "block {n}"']
        lines += [f'color = "{COLORS[n % len(COLORS)]}"', f'on = "b{n - 1}"' * (n % 2)]
    path.write_text("\n".join(lines))
    return path


def round_of_turns(talk, chance, count):
    """A random goal and questions about what it did, as (kind, turn, milliseconds)."""
    one, other = (f"block {n}" for n in chance.sample(range(count), 2))
    place = other if chance.random() < 0.5 else "the table"
    turn, ms = talk.say(f"put {one} on {place}")
    yield "goal", turn, ms
    moved = f"block {turn['actions'][0][1][1:]}" if turn["actions"] else one
    for question in (
        f"why did you pick up {moved}?",
        "describe your plan",
        f"why didn't you pick up {other}?",
        f"why do you believe {one} is on {place}?",
        f"what is on {other}?",
        f"where is {one}?",
    ):
        yield "question", *talk.say(question)


def turns(folder):
    for count, rounds in ((7, 60), (70, 20), (500, 8)):
        scene = write_scene(folder / f"{count}.toml", count)
        times = {"goal": [], "question": []}
        began, chance = time.perf_counter(), random.Random(count)
        with talking("--arm", "none", "--scene", scene) as talk:
            talk.say("hello")
            ready = time.perf_counter() - began
            for _ in range(rounds):
                for kind, turn, ms in round_of_turns(talk, chance, count):
                    assert turn["status"] in ("ok", "refused"), turn
                    times[kind].append(ms)
            spans = (
                f"{k} {statistics.median(v):.1f} ms (worst {max(v):.0f})" for k, v in times.items()
            )
            print(f"{count} objects: ready in {ready:.2f} s,", *spans, f"{talk.megabytes():.0f} MB")


def soak(folder, total):
    scene, chance = write_scene(folder / "soak.toml", 8), random.Random(0)
    with talking("--arm", "none", "--scene", scene) as talk:
        for fifth in range(5):
            times = []
            while len(times) < total / 5:
                times += [ms for _, _, ms in round_of_turns(talk, chance, 8)]
                aside = chance.choice(
                    ("undo", "why?", "help", "flibber the jabber", "what do you see")
                )
                times.append(talk.say(aside)[1])
            middle, late = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            print(
                f"fifth {fifth + 1}: median {middle:.1f} ms, 95th percentile {late:.0f} ms,",
                f"{talk.megabytes():.0f} MB",
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("start", "turns", "soak"))
    parser.add_argument("--turns", type=int, default=5000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.part == "start":
            start()
        elif given.part == "turns":
            turns(Path(scratch))
        else:
            soak(Path(scratch), given.turns)
