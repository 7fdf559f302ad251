"""Random goals in random scenes, through the camera, judged by the simulator's true state.

With --faults, 15% of grasps are made to fail, and a person moves something during every goal.
"""

import argparse
import json
import math
import random
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

from whybot.assistant.api import conversation
from whybot.world.errors import BadInput
from whybot.world.scene import FLOOR, TABLE, Scene

sys.path.append(str(Path(__file__).parents[2] / "tests"))
from support.random_tables import random_table

FAILING_GRASPS = 0.15
DISTURBED = 0.005  # metres


def random_goal(chance, scene: Scene):
    """One to three things, each on the table or on a flat top of its own, with no cycle."""
    present = [name for name, support in scene.supports.items() if support != FLOOR]
    flat = [name for name in present if scene.things[name].surface == "flat"]
    while True:
        order, goal = chance.sample(present, len(present)), {}
        for thing in chance.sample(present, chance.randint(1, 3)):
            lower = order[: order.index(thing)]
            goal[thing] = chance.choice(
                [TABLE, *(name for name in lower if name in flat and name not in goal.values())]
            )
        if any(scene.supports[thing] != support for thing, support in goal.items()):
            return goal


class Mischief:
    """Stands between the robot and the simulator. The robot is told nothing."""

    def __init__(self, body, chance):
        self._body, self._arm, self._chance = body, body.simulator, chance
        self._act, self._grip = body.act, self._arm.grip
        body.act, self._arm.grip = self.act, self.grip
        # Before or after one of the first two actions, which every plan here has. Before an
        # action is after the robot's look, so the arm sets off on a stale belief.
        self._moments_left = chance.randrange(4)
        self.log = []

    def act(self, action, scene):
        self._moment()
        done = self._act(action, scene)
        self._moment()
        return done

    def grip(self):
        arm = self._arm
        if self._chance.random() >= FAILING_GRASPS:
            return self._grip()
        gap, pose, slips = arm.gap(), arm.pose(), self._chance.random() < 0.5
        self.log.append("slip" if slips else "miss")
        if slips:  # it lifts the object by a centimetre, and loses it
            self._grip()
            arm.move(replace(pose, z=pose.z + 0.01))
            arm.open(gap)
        arm.move(replace(pose, z=pose.z + 0.08))
        self._grip()

    def _moment(self):
        self._moments_left -= 1
        if self._moments_left != -1:
            return
        scene = self._arm.true_scene()
        clear = [n for n in scene.things if scene.is_clear(n) and scene.supports[n] != FLOOR]
        clear = [name for name in clear if name != scene.held]
        while True:
            thing = self._chance.choice(clear)
            flat = [n for n in clear if n != thing and scene.things[n].surface == "flat"]
            support = self._chance.choice([TABLE, *flat])
            try:
                self._body.move_by_hand(thing, support)
            except BadInput:
                continue
            return self.log.append(f"person: {thing} to {support}")


def trial(robot, seed, faults, objects):
    chance = random.Random(f"goal {seed}")
    scene = random_table(seed, chance.randint(*objects), flush=0.15)
    with mock.patch("whybot.assistant.body.open.load_scene", return_value=scene):
        robot.say("/scene blocks")
    body = robot.session.body
    before = body.simulator.true_scene()
    goal = random_goal(chance, before)
    mischief = Mischief(body, chance) if faults else None
    line = "/goal " + ", ".join(f"on({thing},{support})" for thing, support in goal.items())
    turn = robot.say(line)
    after = body.simulator.true_scene()
    reached = all(after.supports[thing] == support for thing, support in goal.items())
    handled = {action[1] for action in turn.actions}
    disturbed = [
        name
        for name in scene.things.keys() - handled
        if math.dist(before.places[name].position, after.places[name].position) > DISTURBED
    ]
    return {
        "seed": seed,
        "reached": reached and turn.status == "ok",
        "false_done": turn.status == "ok" and not reached,
        "disturbed": [] if faults else disturbed,
        "mischief": mischief.log if mischief else [],
        "goal": line,
        "status": turn.status,
        "reply": turn.reply,
        "actions": [" ".join(action) for action in turn.actions],
        "wrong_beliefs": {n: s for n, s in after.supports.items() if turn.believed[n] != s},
        "things": {n: f"{t.size} {t.color} {t.shape}" for n, t in scene.things.items()},
        "towers": before.towers(),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--goals", type=int, default=200)
    parser.add_argument("--seed", type=int, default=20_000)
    parser.add_argument("--objects", type=int, nargs=2, default=(7, 9), metavar=("LEAST", "MOST"))
    parser.add_argument("--faults", action="store_true")
    parser.add_argument("--perception", default="camera")
    options = parser.parse_args()
    counts = Counter()
    with conversation("blocks", perception=options.perception) as robot:
        for seed in range(options.seed, options.seed + options.goals):
            result = trial(robot, seed, options.faults, options.objects)
            counts.update(key for key in ("reached", "false_done", "disturbed") if result[key])
            counts.update(each.partition(":")[0] for each in result["mischief"])
            counts["actions"] += len(result["actions"])
            if not result["reached"] or result["disturbed"] or result["wrong_beliefs"]:
                print(json.dumps(result), flush=True)
    print(
        f"{counts['reached']} of {options.goals} goals reached in {counts['actions']} actions; "
        f"{counts['false_done']} falsely said to be done"
    )
    if options.faults:
        print(f"{counts['miss']} misses, {counts['slip']} slips, {counts['person']} moves by hand")
    else:
        print(f"{counts['disturbed']} goals moved another object by over {DISTURBED * 1000:g} mm")


if __name__ == "__main__":
    main()
