"""The experiment of thesis Table 5.2: 40 scenes and 200 goals, with and without learned axioms.

The oracle judges each plan by the thesis's laws of stability. A goal that those laws rule out has
only one right answer, a refusal.
"""

import argparse
import random
import statistics
import sys
from collections import Counter
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support import plan_laws
from support.plan_cases import Case, scene_of
from support.plan_oracle import Puzzle, State
from support.plan_saying import Robot, moves_in
from whybot.world.scene import DEFAULT_TABLE, WIDTHS, make_thing

SHAPES = ["cube"] * 5 + ["cylinder", "ball", "mug", "duck"]
SPOTS = [(x, y) for x in (0.08, 0.23, 0.38, 0.53) for y in (0.1, 0.3)]
VERDICTS = ("optimal", "sub-optimal", "incorrect", "rightly refused", "missed")


def scene_and_goals(seed):
    """Five to seven objects, some stacked. Nothing starts on an irregular surface."""
    rng = random.Random(seed)
    things = {
        f"o{n}": make_thing(f"o{n}", rng.choice(SHAPES), size=rng.choice(list(WIDTHS)))
        for n in range(rng.randint(5, 7))
    }
    towers = []
    for thing in things:
        flat = [tower for tower in towers if things[tower[-1]].surface == "flat"]
        if flat and rng.random() < 0.6:
            rng.choice(flat).append(thing)
        else:
            towers.append([thing])
    scene = scene_of(towers, things, table=DEFAULT_TABLE, spots=rng.sample(SPOTS, len(towers)))
    start, laws = (
        State(tuple(scene.supports.items())),
        plan_laws.thesis_laws(things, whole_tower=True),
    )
    pairs = [(a, b) for a in things for b in things if b not in (a, start[a])]
    return [Case(scene, Puzzle(start, {a: b}, laws)) for a, b in rng.sample(pairs, 5)]


def best_cost(case):
    """Searching every state would only confirm that nothing stays on an irregular top."""
    (support,) = case.puzzle.goal.values()
    return case.puzzle.least_cost() if case.scene.things[support].surface == "flat" else None


def verdict(case, best, turn):
    if turn["status"] != "ok":
        return "rightly refused" if best is None and turn["status"] == "refused" else "missed"
    cost = case.puzzle.cost_of(moves_in(turn))
    return "incorrect" if cost is None else "optimal" if cost == best else "sub-optimal"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=40)
    cases = [case for seed in range(parser.parse_args().scenes) for case in scene_and_goals(seed)]
    bests, times = list(map(best_cost, cases)), []
    for title, options in (("with learned axioms", []), ("without", ["--without-learned"])):
        with Robot(*options) as robot:
            turns = [robot.solve(case.scene, case.goal) for case in cases]
        counts = Counter(map(verdict, cases, bests, turns))
        print(f"{title}: {', '.join(f'{counts[each]} {each}' for each in VERDICTS)}")
        times.append([turn["cpu"] for turn in turns])
    ratio = statistics.mean(a / b for a, b in zip(*times, strict=True))
    print(f"CPU time of a turn, with / without, as a mean of paired ratios: {ratio:.2f}")


if __name__ == "__main__":
    main()
