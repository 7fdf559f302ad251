"""The experiment of thesis Table 5.4: 40 scenes, 200 goals and 800 questions, twice.

python benchmarks/explaining/simulated.py [--scenes N] [--seed N] [--arm sim] [--misses]
"""

import argparse
import random
import tempfile
from itertools import permutations
from pathlib import Path

from oracle import World
from trial import Score, Trial, goals_for
from whybot.assistant.api import conversation

GOALS = 5
COLORS = ["red", "green", "blue", "yellow", "orange", "purple", "white", "pink", "cyan"]
FLAT = ["cube", "cube", "cylinder", "box"]
IRREGULAR = ["ball", "duck", "fruit", "pitcher", "mug"]
SETTINGS = {
    "With learned axioms": (False, True),
    "Without, against an oracle that lacks them too": (True, False),
    "Without, against an oracle that has them, as in the thesis": (True, True),
}


def random_scene(rng):
    """Seven to nine objects, three to five of them in one tower. Gives a scene file's text too."""
    count, stacked = rng.randint(7, 9), rng.randint(3, 5)
    on, small, irregular, lines, below = {}, set(), set(), [], "table"
    for index, color in enumerate(rng.sample(COLORS, count)):
        shape = rng.choice(FLAT if index < stacked - 1 else FLAT + IRREGULAR)
        size = rng.choice(["small", "medium", "medium", "large"])
        thing = f"{color}_{shape}"
        on[thing], below = below if index < stacked else "table", thing
        small |= {thing} if size == "small" else set()
        irregular |= {thing} if shape in IRREGULAR else set()
        lines += [
            f"[objects.{thing}]",
            f'shape = "{shape}"',
            f'color = "{color}"',
            f'size = "{size}"',
        ]
        lines += [f'on = "{on[thing]}"'] * (on[thing] != "table")
    return World(on, frozenset(small), frozenset(irregular)), "\n".join(lines)


def experiment(seeds, without_learned, knows, arm="none"):
    score = Score()
    with (
        tempfile.TemporaryDirectory() as folder,
        conversation(arm=arm, without_learned=without_learned) as dialogue,
    ):
        path = Path(folder, "scene.toml")
        for seed in seeds:
            rng = random.Random(seed)
            world, text = random_scene(rng)
            path.write_text(text)
            pairs = list(permutations(world.on, 2))
            for goal in goals_for(world, rng.sample(pairs, len(pairs)), GOALS):
                dialogue.say(f"/scene {path}")
                Trial(dialogue, world, knows, random.Random(f"{seed} {goal}"), score).run(goal)
    return score


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", type=int, default=40)
    parser.add_argument(
        "--seed", type=int, default=2000, help="lower ones were used in development"
    )
    parser.add_argument("--arm", choices=["none", "sim"], default="none")
    parser.add_argument("--only-learned", action="store_true", help="the first setting alone")
    parser.add_argument("--misses", action="store_true", help="print each imperfect answer")
    options = parser.parse_args()
    for title, setting in list(SETTINGS.items())[: 1 if options.only_learned else None]:
        result = experiment(
            range(options.seed, options.seed + options.scenes), *setting, options.arm
        )
        print(title, result.table(), *result.misses * options.misses, "", sep="\n", flush=True)
