"""What a question costs late in a long history, beside xclingo on the same history.

python benchmarks/explaining/long_history.py [--peer VENV]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle, pairwise
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.plan_cases import scene_of
from support.plan_saying import Robot
from whybot.asp.program import built_in
from whybot.asp.state import support_facts
from whybot.world.scene import make_thing

COLORS = ("red", "green", "blue", "yellow", "white", "purple", "orange", "pink")
SCENE = scene_of([[c] for c in COLORS], {c: make_thing(c, "cube", c) for c in COLORS})
BURIED = "why didn't you pick up the red block at step 0?"
QUESTIONS = {
    "why did you pick up the blue block?": "red block was below the blue",
    BURIED: "red block was below",
    "why did you believe that the red block was below the blue block?": "I observed",
    "describe your plan": "I picked up the blue",
}
REPEATS = 25
PEER_STEPS = 100
# The clock starts once xclingo is imported, as whybot's does once it is running.
TIMED_PEER = """
import sys, time
from xclingo.__main__ import main
began = time.process_time()
main()
print(time.process_time() - began)
"""


def ten_steps(robot, base):
    """Bury the red block and dig it out again, so that every round ends with the same plan."""
    goals = ("on(green,red),on(blue,green)", f"on(red,{base})")
    return [action for goal in goals for action in robot.say(f"/goal {goal}")["actions"]]


def asked(robot, question, expected):
    """The median CPU time of the whole turn, in milliseconds."""
    turns = [robot.say(question) for _ in range(REPEATS)]
    if any(expected not in turn["reply"] for turn in turns):
        raise SystemExit(f"a wrong answer: {turns[-1]}")
    return 1000 * statistics.median(turn["cpu"] for turn in turns)


def many_goals(peer):
    history, bases = [], cycle(("yellow", "white"))
    with Robot() as robot:
        robot.set_up(SCENE)
        for steps in (10, PEER_STEPS, 1000, 3000):
            while len(history) < steps:
                history += ten_steps(robot, next(bases))
            costs = {question: asked(robot, question, says) for question, says in QUESTIONS.items()}
            each = ", ".join(f"{cost:.1f}" for cost in costs.values())
            size = sum(robot.megabytes())
            print(
                f"after {len(history)} steps: why, why not, belief, plan {each} ms; {size:.0f} MB"
            )
            if peer and steps == PEER_STEPS:
                theirs = xclingo_milliseconds(peer, history)
                print(f"  xclingo's why not: {theirs:.0f} ms, {theirs / costs[BURIED]:.0f}x ours")


def one_goal():
    """A tower of 251 blocks goes onto another base, which takes 1,002 steps."""
    ids = [f"b{number}" for number in range(251)]
    with Robot("--without-learned", "--planning-seconds", "100") as robot:
        robot.set_up(scene_of([ids, ["base"]]))
        goal = ",".join(f"on({upper},{lower})" for lower, upper in pairwise(["base", *ids]))
        steps = len(robot.say(f"/goal {goal}")["actions"])
        for step in (10, 11, 1000, 1001):
            cost = asked(robot, f"why did you do step {step}?", "Because")
            print(f"why, at step {step} of one plan of {steps} steps: {cost:.1f} ms")


def xclingo_milliseconds(venv, history):
    """It gets only the built-in rules that the answer needs."""
    needed = ("holds(relation(above", "holds(relation(below", "-occurs(pickup")
    rules = [a for a in built_in() if "effects" in a.source or str(a).startswith(needed)]
    lines = [*map(str, rules), *(f"{fact}." for fact in support_facts(SCENE))]
    lines += [f"step(0..{len(history)}).", f"object({';'.join(COLORS)})."]
    for step, (verb, *things) in enumerate(history):
        lines.append(f"occurs({verb}(robot,{','.join(things)}),{step}).")
    buried = f"-occurs(pickup(robot,red),{len(history) - 6})"
    lines += [f"buried :- {buried}.", "%!show_trace {buried}."]
    with tempfile.NamedTemporaryFile("w", suffix=".lp") as program:
        print(*lines, sep="\n", file=program, flush=True)
        command = [venv / "bin" / "python", "-c", TIMED_PEER, "--auto-tracing=all", program.name]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "relation(below,red," not in output:
        raise SystemExit(f"xclingo gave no explanation:\n{output[-2000:]}")
    return 1000 * float(output.split()[-1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a venv with xclingo")
    many_goals(parser.parse_args().peer)
    one_goal()
