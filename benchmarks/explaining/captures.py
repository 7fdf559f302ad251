"""The experiment of thesis Table 5.3, on each real frame in which something is stacked.

python benchmarks/explaining/captures.py DATA/rgbd [--misses]

What rests on what comes from the model-labelled supports. Sizes and surfaces have no labels, so the
oracle takes those from the robot's own perception.
"""

import argparse
import random
import sys
from itertools import product
from pathlib import Path

from oracle import World
from trial import Score, Trial, goals_for
from whybot.assistant.api import conversation
from whybot.assistant.body.sight import survey_capture
from whybot.assistant.memory import Memory

sys.path.append(str(Path(__file__).parents[1] / "perception"))
from frames import frames_in, ids_by_true_label, labelled_supports

GOALS = 5


def labelled_world(frame):
    """The labelled scene under the robot's ids, and whether the robot sees it as it is."""
    with Memory(None) as memory:
        survey = survey_capture(frame, memory)
    labels, seen = labelled_supports(frame), survey.scene
    ids = {label: f"unseen_{label}" for label in labels} | ids_by_true_label(survey, frame)
    on = {}
    for label, acceptable in labels.items():
        supports = [ids[each] for each in acceptable]
        believed = seen.supports.get(ids[label])
        on[ids[label]] = believed if believed in supports else supports[-1]
    small = frozenset(id for id, thing in seen.things.items() if thing.size == "small")
    irregular = frozenset(id for id, thing in seen.things.items() if thing.surface != "flat")
    return World(on, small, irregular), on == seen.supports


def goals_in(world, rng):
    """Each names an object of a stack."""
    stacked = {thing for thing in world.on if world.beneath(thing) or world.above(thing)}
    pairs = product(world.on, [*world.on, "hand"])
    candidates = [(a, b) for a, b in pairs if a != b and stacked & {a, b}]
    return list(goals_for(world, rng.sample(candidates, len(candidates)), GOALS))


def experiment(worlds, without_learned):
    score = Score()
    with conversation(arm="none", without_learned=without_learned) as dialogue:
        for frame, world in worlds.items():
            for goal in goals_in(world, random.Random(frame.name)):
                dialogue.say(f"/scene {frame}")
                rng = random.Random(f"{frame.name} {goal}")
                Trial(dialogue, world, not without_learned, rng, score).run(goal)
    return score


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each imperfect answer")
    options = parser.parse_args()
    frames = [
        frame
        for frame in frames_in(options.data)
        if any(supports != [1] for supports in labelled_supports(frame).values())
    ]
    surveyed = {frame: labelled_world(frame) for frame in frames}
    every = {frame: world for frame, (world, _) in surveyed.items()}
    well_seen = {frame: world for frame, (world, is_right) in surveyed.items() if is_right}
    for title, worlds, without_learned in (
        ("With learned axioms", every, False),
        ("Without, against an oracle that lacks them too", every, True),
        ("With learned axioms, where every object and support is seen rightly", well_seen, False),
    ):
        result = experiment(worlds, without_learned)
        heading = f"{title}: {len(worlds)} frames"
        print(heading, result.table(), *result.misses * options.misses, "", sep="\n", flush=True)
