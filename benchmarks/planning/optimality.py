"""Small seeded problems with random added rules and defaults, against breadth-first search."""

import argparse
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.plan_cases import random_case
from whybot.asp.planning.planner import Planner
from whybot.world.limits import PLANNING_SECONDS

VERDICTS = ("optimal", "refused", "out of time", "wrong", "longer", "missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=10_000)
    parser.add_argument("--objects", type=int, nargs=2, default=(3, 5), metavar=("LEAST", "MOST"))
    parser.add_argument("--seconds", type=float, default=PLANNING_SECONDS)
    options = parser.parse_args()
    counts, unproven = Counter(), 0
    with closing(Planner()) as planner:
        for seed in range(options.first_seed, options.first_seed + options.problems):
            case = random_case(seed, options.objects)
            result = planner.plan(case.scene, case.goal, case.axioms, options.seconds)
            counts[verdict := case.verdict(result)] += 1
            unproven += not getattr(result, "proven", True)
            if verdict not in VERDICTS[:2]:
                print(f"  seed {seed}: {verdict}", flush=True)
    print(", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS))
    print(f"{unproven} plans were given without a proof that they are best")


if __name__ == "__main__":
    main()
