"""Memory and the cost of a turn over thousands of goals in one conversation."""

import argparse
import random
import statistics
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.plan_cases import random_towers, scene_of
from support.plan_saying import Robot

QUARTERS = 4


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=3000)
    share = parser.parse_args().goals // QUARTERS
    rng, ids = random.Random(0), [f"b{number}" for number in range(8)]
    with Robot() as robot:
        robot.set_up(scene_of(random_towers(rng, ids)))
        for quarter in range(1, QUARTERS + 1):
            turns = [robot.say("/goal on({},{})".format(*rng.sample(ids, 2))) for _ in range(share)]
            done = sum(turn["status"] == "ok" for turn in turns)
            conversation, *children = robot.megabytes()
            print(
                f"after {quarter * share} goals: planner {sum(children):.0f} MB, conversation "
                f"{conversation:.0f} MB; {done} of the last {share} done, in a median "
                f"{statistics.median(turn['cpu'] for turn in turns) * 1000:.1f} ms of CPU"
            )


if __name__ == "__main__":
    main()
