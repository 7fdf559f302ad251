"""A typed goal, a stop in mid-motion and a why-question, through libfranka against franky-sim."""

import argparse
import math
import sys
import tempfile
import threading

from mirror import SCENE, cube_poses, read_state
from serving import ARM, franky_sim, register_mirror, wait_for
from whybot.assistant.api import conversation

LIFTED = 0.08


def trial(seed):
    """What went wrong, and the simulated seconds from the stop to standing still."""
    with (
        franky_sim(seed) as (_, state),
        conversation(SCENE, arm=ARM, camera=f"mirror:{state}") as robot,
    ):
        stops = []

        def say(text):
            turn = robot.say(text)
            print(f"  you: {text}\n  robot: {turn.reply}", flush=True)
            return turn

        def stop_while_carrying():
            wait_for(lambda: cube_poses(state)["blue_block"].z > LIFTED, 600)
            wait_for(lambda: read_state(state)["speed"] > 0.1)
            asked = read_state(state)["time"]
            robot.stop()
            wait_for(lambda: read_state(state)["speed"] < 0.005)
            stops.append(read_state(state)["time"] - asked)

        asking = say("put the blue block on the red block")
        stopper = threading.Thread(target=stop_while_carrying, daemon=True)
        stopper.start()
        stopped = say("yes")
        stopper.join(10)
        carried = cube_poses(state)["blue_block"].z
        done = say("carry on")
        if done.status == "clarify":
            done = say("yes")
        why = say("why did you pick up the blue block?")
        blue, red = (cube_poses(state)[name] for name in ("blue_block", "red_block"))
    checks = {
        "asked first": asking.status == "clarify" and not asking.actions,
        "stopped in mid-motion": bool(stops) and stopped.status == "failed",
        "kept hold": stopped.believed["blue_block"] == "hand" and carried > LIFTED,
        "said done": done.status == "ok",
        "explained": (why.kind, why.status) == ("why", "ok") and "red block" in why.reply,
        "stacked": math.dist(blue.point, (red.x, red.y, red.z + 0.045)) < 0.01,
    }
    return [name for name, passed in checks.items() if not passed], max(stops, default=math.nan)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    results = []
    with tempfile.TemporaryDirectory() as plugins:
        register_mirror(plugins)
        sys.path.append(plugins)
        for seed in range(options.seed, options.seed + options.trials):
            results.append(trial(seed))
            print(f"trial {seed}: failed checks: {', '.join(results[-1][0]) or 'none'}", flush=True)
    passed = sum(not failures for failures, _ in results)
    slowest = max(seconds for _, seconds in results)
    print(f"{passed} of {len(results)} passed; the slowest stop took {slowest:.2f} simulated s")
    return passed != len(results)


if __name__ == "__main__":
    sys.exit(main())
