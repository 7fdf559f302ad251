"""Seeded planning problems, each stated both for the planner and for the oracle."""

import math
import random
from dataclasses import dataclass, replace

from whybot.asp.planning.worker import plan
from whybot.asp.program import built_in, parse_rules
from whybot.world.goals import Goal, Impossible, Is, Plan, Rests
from whybot.world.logic import Origin
from whybot.world.scene import Placement, Scene, make_thing

from support import plan_laws
from support.plan_oracle import Law, Puzzle, State


def plain_rules(text=""):
    """The domain with no word on stability, and then `text`."""
    domain = tuple(axiom for axiom in built_in() if not axiom.source.startswith("defaults.lp"))
    return domain + parse_rules(text, "added.lp", Origin.FILE)


def scene_of(towers, things=None, held=None, table=None, spots=None):
    """Towers run from bottom to top. By default they are of cubes, on a roomy grid."""
    ids = [thing for tower in towers for thing in tower] + [held] * bool(held)
    things = {thing: (things or {}).get(thing) or make_thing(thing, "cube") for thing in ids}
    columns = math.ceil(math.sqrt(len(ids))) + 1
    table = table or (0.15 * columns, 0.15 * columns)
    spots = spots or [
        (0.075 + 0.15 * (index % columns), 0.075 + 0.15 * (index // columns))
        for index in range(len(towers))
    ]
    scene = Scene(things, dict.fromkeys(ids, Placement("hand", (0.1, 0.1, 0.3))), table)
    for tower, spot in zip(towers, spots, strict=True):
        for thing, support in zip(tower, ["table", *tower], strict=False):
            scene = scene.moved(thing, support, spot)
    return scene


def random_towers(rng, ids, stacking=0.6):
    towers = []
    for thing in rng.sample(ids, len(ids)):
        if towers and rng.random() < stacking:
            rng.choice(towers).append(thing)
        else:
            towers.append([thing])
    return towers


def supports_in(towers):
    return {a: b for tower in towers for a, b in zip(tower, ["table", *tower], strict=False)}


def random_things(rng, count):
    shapes, colours = ["cube"] * 6 + ["cylinder", "ball"], ["red", "green", "blue"]
    sizes = ["small", "medium", "medium", "large"]
    return {
        f"o{n}": make_thing(f"o{n}", rng.choice(shapes), rng.choice(colours), rng.choice(sizes))
        for n in range(count)
    }


def random_goal(rng, things, sizes):
    wanted = supports_in(random_towers(rng, list(things), 0.7))
    return dict(rng.sample(list(wanted.items()), min(rng.randint(*sizes), len(wanted))))


def moves_of(result):
    return [(action.thing, action.support or "hand") for action in result.actions]


@dataclass
class Case:
    scene: Scene
    puzzle: Puzzle

    @property
    def goal(self):
        placed = (Rests(thing, support) for thing, support in self.puzzle.goal.items())
        cleared = (Is(thing, "clear") for thing in sorted(self.puzzle.clear))
        return Goal((*placed, *cleared), self.puzzle.untouched)

    @property
    def rules_text(self):
        return "\n".join(law.text for law in self.puzzle.laws)

    @property
    def axioms(self):
        return plain_rules(self.rules_text)

    def demanding(self, move, first):
        """The same case for the oracle, where a plan has to include this move, or begin with it."""
        mark = ("demanded",)
        law = Law(
            "",
            forbids=lambda state, *action: first and mark not in state.marks and action != move,
            effect=lambda _, thing, to, after: after.marked(mark) if (thing, to) == move else after,
        )
        return replace(self.puzzle, laws=[*self.puzzle.laws, law], marks=frozenset({mark}))

    def verdict(self, result):
        """How the planner's result compares with the oracle's."""
        least = self.puzzle.least_cost()
        if isinstance(result, Plan):
            cost = self.puzzle.cost_of(moves_of(result))
            return "wrong" if cost is None else "optimal" if cost == least else "longer"
        if least is not None:
            return "missed"
        return "refused" if isinstance(result, Impossible) else "out of time"


def random_case(seed, objects=(3, 5), goals=(1, 3), laws=(1, 3), kinds=plan_laws.KINDS):
    rng = random.Random(seed)
    things = random_things(rng, rng.randint(*objects))
    ids = list(things)
    held = ids.pop() if rng.random() < 0.15 else None
    scene = scene_of(random_towers(rng, ids), things, held)
    start = State(tuple(scene.supports.items()))

    goal = random_goal(rng, things, goals)
    if rng.random() < 0.15:
        goal[rng.choice(list(things))] = "hand"
    clear, untouched = (frozenset(rng.sample(ids, rng.random() < 0.1)) for _ in range(2))

    chosen = rng.sample(kinds, rng.randint(*laws))
    rules = [kind(rng, things, start) for kind in chosen]
    rules += plan_laws.thesis_laws(things) if rng.random() < 0.5 else []
    may_end_holding = plan_laws.knocked_down in chosen and not clear
    return Case(scene, Puzzle(start, goal, rules, untouched, clear, may_end_holding))


def blocks_case(towers, goal):
    """A problem of the plain blocks world. The goal is (object, support) pairs."""
    scene = scene_of(towers)
    return Case(scene, Puzzle(State(tuple(scene.supports.items())), dict(goal)))


def planned(scene, *conditions, rules="", untouched=(), demands=()):
    """The planner's result in this process, with time enough for any load."""
    goal = Goal(conditions, frozenset(untouched))
    return plan(scene, goal, plain_rules(rules), 60, demands)


def end_of(scene, result):
    for action in result.actions:
        scene = scene.after(action)
    return scene
