"""Whole turns of `whybot say --arm none`, from 7 objects to 500. The oracle checks every plan."""

import argparse
import random
import statistics
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support import plan_laws
from support.plan_cases import (
    Case,
    blocks_case,
    random_case,
    random_goal,
    random_towers,
    supports_in,
)
from support.plan_saying import Robot, moves_in

GOALS_A_RULE_FILE = 5
TARGET_SECONDS = {"small": 0.2, "small-added": 0.2, "50": 2, "200": 5, "500": 10}


def with_bundled_rules(count):
    """The oracle knows only the blocks world here, so it does not judge stability."""
    with Robot() as robot:
        for seed in range(count):
            case = random_case(seed, objects=(7, 9), laws=(0, 0))
            yield solved(robot, Case(case.scene, replace(case.puzzle, laws=[])))


def with_added_rules(files, objects, goals):
    """Each kind of rule in turn, half of the time with the thesis's rules of stability too."""
    for seed in range(files):
        kind = plan_laws.KINDS[seed % len(plan_laws.KINDS)]
        case, rng = random_case(seed, objects, laws=(1, 1), kinds=[kind]), random.Random(seed)
        with Robot("--without-learned", rules=case.rules_text) as robot:
            for _ in range(GOALS_A_RULE_FILE):
                goal = random_goal(rng, case.scene.things, goals)
                puzzle = replace(case.puzzle, goal=goal)
                yield solved(robot, Case(case.scene, puzzle)) | {"rule": kind.__name__}


def rearrangements(blocks, stackings):
    """Every block has a place in the goal. The more stacking, the fewer and taller the towers."""
    ids = [f"b{number}" for number in range(blocks)]
    with Robot("--without-learned") as robot:
        for stacking in stackings:
            rng = random.Random(stacking)
            start, end = (random_towers(rng, ids, stacking) for _ in range(2))
            yield solved(robot, blocks_case(start, supports_in(end)))


def solved(robot, case):
    turn = robot.solve(case.scene, case.goal)
    if turn["status"] == "ok" and case.puzzle.cost_of(moves_in(turn)) is None:
        raise SystemExit(f"a wrong plan: {turn}")
    return turn


def report(title, turns, target):
    turns = list(turns)
    late = [turn for turn in turns if turn["seconds"] > target or turn["status"] == "failed"]
    kinds = dict(Counter(turn.get("rule", "no added rule") for turn in late))
    median = statistics.median(turn["seconds"] for turn in turns) * 1000
    print(
        f"{title}: {len(turns)} goals, median {median:.0f} ms, {len(late)} over {target} s {kinds}"
    )
    for status, label in (("ok", "planned"), ("refused", "refused"), ("failed", "out of time")):
        if some := [turn for turn in turns if turn["status"] == status]:
            worst = max(some, key=lambda turn: turn["cpu"])
            times = ", ".join(
                f"{clock} {statistics.median(t[key] for t in some) * 1000:.0f} ms median and "
                f"{max(t[key] for t in some) * 1000:.0f} at worst"
                for clock, key in (("wall", "seconds"), ("CPU", "cpu"))
            )
            print(f"  {len(some)} {label}: {times} {worst.get('rule', '')}", flush=True)
    if unproven := sum("shortest" in turn["reply"] for turn in turns):
        print(f"  {unproven} of the plans were not proved best")


def main():
    kinds, stackings = len(plan_laws.KINDS), (0.6, 0.75, 0.85, 0.93, 0.97)
    parts = {
        "small": ("7-9 objects, bundled rules", lambda: with_bundled_rules(100)),
        "small-added": (
            "7-9 objects, added rules",
            lambda: with_added_rules(kinds, (7, 9), (1, 3)),
        ),
        "50": ("50 objects, added rules", lambda: with_added_rules(kinds, (50, 50), (3, 3))),
        "200": ("200 blocks rearranged", lambda: rearrangements(200, stackings)),
        "500": ("500 blocks rearranged", lambda: rearrangements(500, (0.6, 0.95))),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    for part in parser.parse_args().only:
        title, turns = parts[part]
        report(title, turns(), TARGET_SECONDS[part])


if __name__ == "__main__":
    main()
