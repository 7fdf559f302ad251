"""The blocks problems of the 2000 International Planning Competition, beside Fast Downward."""

import argparse
import json
import statistics
import sys
from itertools import groupby
from pathlib import Path

import fast_downward

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.plan_cases import blocks_case
from support.plan_saying import Robot, moves_in

COMPARISONS = (
    ("seconds", "seconds", "whole command"),
    ("cpu", "cpu", "whole command, both in CPU time,"),
    ("search", "cpu", "search program alone, both in CPU time,"),
)


def read_problems(folder):
    rows = map(json.loads, (folder / "ipc_blocks.jsonl").read_text().splitlines())
    found = [(row["name"], blocks_case(row["towers"], row["goal"]), row["steps"]) for row in rows]
    return sorted(found, key=size_of)


def size_of(problem):
    return len(problem[1].scene.things)


def run_whybot(problems):
    turns, optimal = {}, 0
    with Robot("--without-learned") as robot:
        for name, case, steps in problems:
            turn = turns[name] = robot.solve(case.scene, case.goal)
            optimal += case.puzzle.cost_of(moves_in(turn)) == (0, steps)
    seconds = [turn["seconds"] for turn in turns.values()]
    print(
        f"whybot: {optimal} of {len(problems)} valid and optimal; a turn takes "
        f"{statistics.median(seconds) * 1000:.0f} ms median, {max(seconds) * 1000:.0f} ms at worst "
        f"({max(turn['cpu'] for turn in turns.values()) * 1000:.0f} ms of CPU)"
    )
    return turns


def run_peer(problems, options):
    """Each time-out costs the whole limit, so it stops once whole sizes are out of its reach."""
    solved, in_a_row, tried = {}, 0, 0
    for _, alike in groupby(problems, size_of):
        in_a_row += 1
        for name, case, steps in alike:
            run = fast_downward.solve(
                options.peer, case.scene.supports, case.puzzle.goal, options.peer_seconds
            )
            print(
                f"  {name}: {run.steps or 'out of time'}, {run.cpu:.2f} s of CPU", file=sys.stderr
            )
            if run.steps not in (None, steps):
                raise SystemExit(f"{name}: the peer took {run.steps} steps, the data says {steps}")
            if run.steps:
                solved[name], in_a_row = run, 0
            tried += 1
        if in_a_row == options.give_up_after:
            break
    print(
        f"LM-cut: {len(solved)} solved with {options.peer_seconds} s of CPU each, of the {tried} "
        f"smallest; {len(problems) - tried} not tried, after {in_a_row} sizes with none solved"
    )
    return solved


def compare(turns, runs):
    for theirs, ours, label in COMPARISONS:
        ratios = [getattr(run, theirs) / turns[name][ours] for name, run in runs.items()]
        print(
            f"LM-cut's {label} / whybot's turn: geometric mean "
            f"{statistics.geometric_mean(ratios):.1f}, least {min(ratios):.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds ipc_blocks.jsonl")
    parser.add_argument("--peer", type=Path, help="a venv with up-fast-downward")
    parser.add_argument("--peer-seconds", type=int, default=20)
    parser.add_argument("--give-up-after", type=int, default=3, help="sizes in a row; 0: never")
    options = parser.parse_args()
    options.give_up_after = options.give_up_after or None
    problems = read_problems(options.folder)
    turns = run_whybot(problems)
    if options.peer:
        compare(turns, run_peer(problems, options))


if __name__ == "__main__":
    main()
