"""One trial of thesis section 5.3.3: a goal, then the four questions about it, in English."""

import re
from collections import Counter, defaultdict

import oracle

KINDS = ("Plan description", "Why X?", "Why not X?", "Belief", "Why can't you?")


class Score:
    def __init__(self):
        self.literals = defaultdict(Counter)
        self.plans = Counter()
        self.misses = []

    def add(self, kind, turn, reasons, question=None):
        """`question` is the belief asked about, which is no evidence for itself."""
        cited = {oracle.canonical(each) for each in (turn.literals if turn else ())} - {question}
        expected = oracle.closest(reasons, cited)
        self.literals[kind].update(
            questions=1,
            exact=cited == expected and turn is not None and turn.status == "ok",
            right=len(cited & expected),
            cited=len(cited),
            expected=len(expected),
        )
        if turn and (cited != expected or turn.status != "ok"):
            extra, missing = sorted(cited - expected), sorted(expected - cited)
            self.misses.append(f"{turn.heard}\n  {turn.reply}\n  extra {extra}, missing {missing}")

    def table(self):
        lines = ["| Question | Asked | Precision | Recall | Exactly right |", "|---" * 5 + "|"]
        for kind in filter(self.literals.__contains__, KINDS):
            n = self.literals[kind]
            precision, recall = (n["right"] / max(n[of], 1) for of in ("cited", "expected"))
            lines.append(
                f"| {kind} | {n['questions']} | {precision:.1%} | {recall:.1%} | {n['exact']} |"
            )
        plans = ", ".join(f"{count} {verdict}" for verdict, count in self.plans.most_common())
        return "\n".join([*lines, f"Plans: {plans}"])


class Trial:
    """`world` is the truth, and `knows` whether the oracle has the laws of stability.

    An object that the robot has not seen cannot be asked about: such a question scores nothing.
    """

    def __init__(self, dialogue, world, knows, rng, score):
        self.dialogue, self.truth, self.rng, self.score = dialogue, world, rng, score
        self.world = world if knows else world.unlearned()

    def run(self, goal):
        thing, support = goal
        wanted = f"in_hand({thing})" if support == "hand" else f"on({thing},{support})"
        turn = self.dialogue.say(f"/goal {wanted}")
        taken = [(action[1], (*action, "hand")[2]) for action in turn.actions]
        self.score.plans[verdict(self.truth, goal, taken, turn.status)] += 1
        plan = oracle.shortest_plan(self.world, goal)
        if plan is None:
            reason = [
                [{f"has_surface({each},irregular)"} for each in self.truth.irregular & {support}]
            ]
            self.ask("Why can't you?", "Why can't you put {} on {}?", goal, reason)
        elif oracle.shortest_plan(self.truth, goal):
            is_as_good = len(taken) == len(plan) and oracle.reaches(self.world, taken, goal)
            self.question(taken if is_as_good else plan, goal)

    def question(self, plan, goal):
        self.ask("Plan description", "Please describe your plan.", (), oracle.description(plan))
        step = self.rng.randrange(len(plan))
        now, action = self.world.after(*plan[:step]), plan[step]
        because = oracle.why(self.world, plan, goal, step)
        self.ask("Why X?", f"Why did you {_doing(action)} at step {step}?", action, because)
        other = self.changed(action)
        against = oracle.why_not(now, other, goal, step)
        self.ask("Why not X?", f"Why did you not {_doing(other)} at step {step}?", other, against)
        cited = {each for options in because + against for group in options for each in group}
        self.ask("Belief", *self.rng.choice(self.beliefs(sorted(cited), plan, goal, step)))

    def changed(self, action):
        """The action with one parameter changed at random."""
        thing, support = action
        others = [each for each in self.world.on if each not in action]
        choices = [(each, support) for each in others]
        if support != "hand":
            choices += [(thing, each) for each in (*others, "table") if each != support]
        return self.rng.choice(choices)

    def beliefs(self, cited, plan, goal, step):
        """Questions about what the last two answers should have cited, or about the goal."""
        now, end, found = self.world.after(*plan[:step]), self.world.after(*plan), []
        for literal in cited:
            match re.findall(r"\w+", literal):
                case ["holds", "relation", "below", lower, upper, _]:
                    chain = oracle.resting_chain(now, upper, lower, step)
                    claim = f"{{}} was below {{}} at step {step}"
                    found.append((claim, (lower, upper), [[chain]], literal))
                case ["holds", "in_hand", _, thing, _]:
                    found.append((f"{{}} was in your hand at step {step}", (thing,), [[{literal}]]))
                case ["has_size", thing, _]:
                    found.append(("{} is small", (thing,), [[{literal}]]))
                case ["has_surface", thing, _]:
                    found.append(("{} has an irregular surface", (thing,), [[{literal}]]))
        (thing, support), last = goal, len(plan)
        if thing not in end.small and end.small & set(end.beneath(thing)):
            unstable = f"-holds(stable({thing}),{last})"
            found.append(
                ("{} is unstable", (thing,), oracle.instability(end, thing, last), unstable)
            )
        if not found and support == "hand":
            found.append(("{} is in your hand", (thing,), [[{oracle.held(thing, last)}]]))
        elif not found:
            found.append(("{} is on {}", goal, [[{oracle.related("on", *goal, last)}]]))
        return [(f"Why do you believe that {claim}?", *rest) for claim, *rest in found]

    def ask(self, kind, sentence, things, reasons, question=None):
        session = self.dialogue.session
        is_seen = set(things) <= {*session.scene.things, "table", "hand"}
        turn = (
            self.dialogue.say(sentence.format(*map(session.wording.name, things)))
            if is_seen
            else None
        )
        self.score.add(kind, turn, reasons, question)


def verdict(world, goal, taken, status):
    best = oracle.shortest_plan(world, goal)
    if status != "ok":
        return "rightly refused" if best is None and status == "refused" else "missed"
    if not oracle.reaches(world, taken, goal):
        return "incorrect"
    return "optimal" if len(taken) == len(best) else "longer"


def goals_for(world, candidates, count):
    """Goals up to the `count`th that can be reached; those among them that cannot stay in."""
    for goal in candidates:
        if count and world.on[goal[0]] != goal[1]:
            count -= oracle.shortest_plan(world, goal) is not None
            yield goal


def _doing(action):
    return "pick up {}" if action[1] == "hand" else "put {} on {}"
