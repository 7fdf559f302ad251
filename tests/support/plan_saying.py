"""Planning problems put to the installed `whybot say --arm none`."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from whybot.world.goals import Rests

WHYBOT = Path(sys.executable).with_name("whybot")


def scene_text(scene):
    lines = ["[table]", f"size = {list(scene.table)}"]
    for id, thing in scene.things.items():
        place = scene.places[id]
        lines += [f"[objects.{id}]", f'shape = "{thing.shape}"', f'size = "{thing.size}"']
        lines += [f'color = "{thing.color}"'] * bool(thing.color)
        where = {"hand": "held = true", "table": f"at = {list(place.position[:2])}"}
        lines.append(where.get(place.support, f'on = "{place.support}"'))
    return "\n".join(lines)


def goal_line(goal):
    def written(condition):
        if not isinstance(condition, Rests):
            return f"{condition.state}({condition.thing})"
        if condition.support == "hand":
            return f"in_hand({condition.thing})"
        return f"on({condition.thing},{condition.support})"

    parts = [*map(written, goal.conditions), *(f"untouched({t})" for t in sorted(goal.untouched))]
    return f"/goal {','.join(parts)}"


def moves_in(turn):
    return [(thing, to[0] if to else "hand") for _, thing, *to in turn["actions"]]


class Robot:
    """One running `whybot say`, for a `with` block."""

    def __init__(self, *options, rules=""):
        self._folder = tempfile.TemporaryDirectory()
        command = [WHYBOT, "say", "--json", "--arm", "none", "--memory", "none", *options]
        if rules:
            command += ["--rules", self._written("added.lp", rules)]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, bufsize=1)
        self.say("/goal in_hand(mug)")  # wait until it has started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        self._folder.cleanup()

    def say(self, line):
        """The turn, with the "seconds" from sending the line to reading the answer, and "cpu"."""
        before, began = self._cpu_seconds(), time.perf_counter()
        print(line, file=self._process.stdin)
        answer = self._process.stdout.readline()
        seconds = time.perf_counter() - began
        cpu = sum(used - before.get(pid, 0) for pid, used in self._cpu_seconds().items())
        return json.loads(answer) | {"seconds": seconds, "cpu": cpu}

    def set_up(self, scene):
        turn = self.say(f"/scene {self._written('scene.toml', scene_text(scene))}")
        if turn["status"] != "ok":
            raise ValueError(turn["reply"])

    def solve(self, scene, goal):
        self.set_up(scene)
        return self.say(goal_line(goal))

    def megabytes(self):
        """The resident memory of the conversation and of its planner."""
        return [each.memory_info().rss / 2**20 for each in self._processes()]

    def _processes(self):
        main = psutil.Process(self._process.pid)
        return [main, *main.children()]

    def _cpu_seconds(self):
        """By Linux's clock for each process, since psutil's figures come in steps of 10 ms."""
        return {each.pid: time.clock_gettime(~each.pid << 3 | 2) for each in self._processes()}

    def _written(self, name, text):
        path = Path(self._folder.name, name)
        path.write_text(text)
        return path
