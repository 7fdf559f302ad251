"""The literals that an ideal answer rests on, after thesis section 5.2.2, in plain Python.

It shares no code with whybot. An action is (object, support), with "hand" for a pickup. What an
answer should cite is a list of reasons; a reason is a list of equally good sets of literals.
"""

import math
import re
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class World:
    on: dict  # each object's support: an object, "table" or "hand"
    small: frozenset
    irregular: frozenset
    tallest_stable: float = 4

    def unlearned(self):
        """As it is to a robot that knows nothing about stability."""
        return World(self.on, frozenset(), frozenset(), math.inf)

    def beneath(self, thing):
        """Nearest first."""
        support = self.on.get(thing)
        return [support, *self.beneath(support)] if support in self.on else []

    def above(self, thing):
        """Highest first."""
        found = [other for other in self.on if thing in self.beneath(other)]
        return sorted(found, key=lambda other: -len(self.beneath(other)))

    def after(self, *actions):
        return replace(self, on=self.on | dict(actions))

    def allows(self, action):
        thing, support = action
        if support == "hand":
            return "hand" not in self.on.values() and thing in self.on and not self.above(thing)
        is_firm = self.irregular.isdisjoint([support, *self.beneath(support)])
        return self.on.get(thing) == "hand" and not self.above(support) and is_firm


def shortest_plan(world, goal):
    """Park what is in the way, then make the one move. None if that move is not allowed."""
    thing, support = goal
    in_the_way = dict.fromkeys(world.above(support) + world.above(thing))
    order = sorted(in_the_way, key=lambda each: -len(world.beneath(each)))
    plan = [action for each in order for action in ((each, "hand"), (each, "table"))]
    plan += [(thing, "hand"), goal] if support != "hand" else [goal]
    return plan if reaches(world, plan, goal) else None


def reaches(world, plan, goal):
    for action in plan:
        if not world.allows(action):
            return False
        world = world.after(action)
    return world.on[goal[0]] == goal[1]


def occurs(action, step):
    thing, support = action
    done = f"pickup(robot,{thing})" if support == "hand" else f"putdown(robot,{thing},{support})"
    return f"occurs({done},{step})"


def related(relation, thing, reference, step):
    return f"holds(relation({relation},{thing},{reference}),{step})"


def held(thing, step):
    return f"holds(in_hand(robot,{thing}),{step})"


def canonical(literal):
    """A is above B says the same as B is below A."""
    return re.sub(r"above,([^,]+),([^)]+)", r"below,\2,\1", literal)


def description(plan):
    return [[{occurs(action, step) for step, action in enumerate(plan)}]]


def why(world, plan, goal, step):
    """The condition that the action removed; for the last move, the action that was asked for."""
    thing, support = plan[step]
    if step >= len(plan) - (1 if goal[1] == "hand" else 2):
        return [[{occurs(plan[-1], len(plan) - 1)}]]
    if support != "hand":
        return [[{held(thing, step)}]]
    freed = set(world.after(*plan[:step]).beneath(thing))
    # An object that the goal names is the telling one, unless this move only parks the goal's own.
    freed &= {each for action in plan[step:] for each in action} if thing == goal[0] else set(goal)
    return [[{related("below", each, thing, step)} for each in freed]]


def why_not(world, action, goal, step):
    """Everything that stands against an action in this state."""
    thing, support = action
    covered = thing if support == "hand" else support
    reasons = [[{related("below", covered, load, step)}] for load in world.above(covered)]
    if support == "hand":
        return reasons + [[{held(each, step)}] for each, at in world.on.items() if at == "hand"]
    if support == "table":
        return []
    tower = [each for each in (support, *world.beneath(support)) if each != thing]

    def base(fact, each):
        return {fact} | ({related("below", each, support, step)} if each != support else set())

    reasons += [[base(f"has_surface({b},irregular)", b)] for b in tower if b in world.irregular]
    if action == goal:  # a default does not count against what was asked for
        return reasons
    if thing not in world.small and (small := [b for b in tower if b in world.small]):
        reasons.append([base(f"has_size({b},small)", b) for b in small])
    if len(tower) >= world.tallest_stable and thing not in world.beneath(support):
        reasons.append([{f"holds(tower_height({support},{len(tower)}),{step})"}])
    return reasons


def resting_chain(world, upper, lower, step):
    """What was observed, from which it follows that one object is above another."""
    tower = [upper, *world.beneath(upper)]
    return {related("on", each, world.on[each], step) for each in tower[: tower.index(lower)]}


def instability(world, thing, step):
    """Why an object on a small base is thought unstable: for that, or for its height."""
    tower = [thing, *world.beneath(thing)]
    bases = [each for each in tower[1:] if each in world.small]
    options = [resting_chain(world, thing, b, step) | {f"has_size({b},small)"} for b in bases]
    if len(tower) > world.tallest_stable:
        options.append({related("on", each, world.on[each], step) for each in tower})
    return [options]


def closest(reasons, cited):
    """The expected literals, taking of equally good ones those nearest to the answer."""
    chosen = (min(options, key=lambda each: len(each - cited)) for options in reasons if options)
    return set().union(*chosen)
