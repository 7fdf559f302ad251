"""Precision and recall of learned axioms, as in the thesis's Table 4.1, and forgetting."""

from collections import Counter
from dataclasses import replace

import data
import numpy as np
from targets import DEFAULTS, NORMAL, matches, rules
from whybot.asp.program import built_in
from whybot.assistant.learning.reasoning import Consistency, sure_cases
from whybot.models.learning.cycle import Learner, learn_cycle
from whybot.models.learning.examples import TASKS, Cases, conclusion, conditions
from whybot.models.learning.induction import Thresholds

SET_SIZES = {50: 10, 100: 5, 300: 3, 1000: 1}  # scenes in a set, and sets from each seed
DEFAULT_TRUTH, BACKGROUND = 0.85, 0.1
CONSISTENT = Consistency(built_in())

# After Tables 4.2 and 4.3, with two plain falsehoods.
WRONG = rules("""
-holds(stable(A),I) :- holds(relation(above,A,B),I), holds(tower_height(A,N),I), N > 3.
-holds(stable(A),I) :- holds(small_base(A),I).
holds(occluded(A),I) :- holds(relation(behind,A,B),I).
holds(stable(A),I) :- holds(relation(behind,A,B),I), has_size(A,large),
    holds(relation(above,A,C),I).
-holds(stable(A),I) :- has_size(A,small), holds(relation(on,A,table),I).
-holds(occluded(A),I) :- has_size(A,small), step(I).
-holds(stable(A),I) :- holds(relation(above,A,B),I), not holds(stable(A),I).
holds(stable(A),I) :- holds(small_base(A),I), not -holds(stable(A),I).
holds(occluded(A),I) :- holds(relation(front,A,B),I), not -holds(occluded(A),I).
""")


def purity(axiom, cases, among=None):
    found = cases[conclusion(axiom)[0]].evidence(axiom, among)
    return found.agreeing / max(found.cases, 1)


def is_sound(axiom, cases):
    return purity(axiom, cases) >= Thresholds().purity(axiom.is_default)


def learned_sets(size, relabel=lambda seen, random: seen):
    """What one cycle learns from each of several sets of scenes, no two of which overlap."""
    for seed in data.SEEDS:
        random = np.random.default_rng(seed)
        learner = Learner(CONSISTENT, sure_cases(), random)
        for start in range(0, size * SET_SIZES[size], size):
            seen = [
                relabel(photo.seen, random) for photo in data.photos(seed)[start : start + size]
            ]
            yield learn_cycle((), [each.example for each in seen], learner).axioms


def tally(title, runs, targets, cases):
    learned = [a for run in runs for a in run if a.is_default == targets[0].is_default]
    right = sum(any(matches(axiom, target, cases) for target in targets) for axiom in learned)
    found = sum(any(matches(a, target, cases) for a in run) for run in runs for target in targets)
    sound = sum(is_sound(axiom, cases) for axiom in learned)
    print(
        f"{title}: precision {right}/{len(learned)}, recall {found}/{len(runs) * len(targets)}, "
        f"sound {sound}/{len(learned)}"
    )
    examples = {str(axiom): axiom for axiom in learned}
    for text, count in Counter(map(str, learned)).most_common():
        print(f"  in {count} of {len(runs)} runs, {purity(examples[text], cases):.1%} true: {text}")


def by_the_thesis(seen, random):
    """Labels from a made-up world in which the thesis's six axioms are true."""
    labels = {}
    for task, hazard in (("stable", False), ("occluded", True)):
        chances = dict.fromkeys(seen.example.labels[task], BACKGROUND)
        for axiom in (*DEFAULTS, *NORMAL):
            if conclusion(axiom)[0] == task:
                chance = DEFAULT_TRUTH if axiom.is_default else conclusion(axiom)[1] == hazard
                chances |= dict.fromkeys(seen.example.facts.subjects(conditions(axiom)), chance)
        labels[task] = {t: (random.random() < p) == hazard for t, p in sorted(chances.items())}
    return replace(seen, example=replace(seen.example, labels=labels))


def forgetting(cases):
    """Ten cycles of 60 fresh scenes, starting from the wrong axioms and the three targets."""
    for axiom in (*NORMAL, *WRONG):
        print(f"  planted, {purity(axiom, cases):.1%} true: {axiom}")
    for seed in data.SEEDS:
        known, last_seen = (*NORMAL, *WRONG), {}
        learner = Learner(CONSISTENT, sure_cases(), np.random.default_rng(seed))
        for cycle in range(10):
            examples = [photo.seen.example for photo in data.photos(seed)[60 * cycle :][:60]]
            known = learn_cycle(known, examples, learner).axioms
            for axiom in known:
                last_seen.setdefault(str(axiom), []).append(cycle + 1)
        lives = [max(last_seen.get(str(axiom), [0])) for axiom in WRONG]
        print(
            f"Seed {seed}: {sum(life < 10 for life in lives)} of {len(WRONG)} wrong axioms gone "
            f"(last held in cycles {lives}); right ones held for "
            f"{[len(last_seen.get(str(axiom), [])) for axiom in NORMAL]} of 10 cycles"
        )


def print_truth():
    """How often each target and each built-in default holds, in all the scenes."""
    photos = [*data.held_out(), *(photo for seed in data.SEEDS for photo in data.photos(seed))]
    cases = {task: Cases([photo.seen.example for photo in photos], task) for task in TASKS}
    flat_below = ~cases["stable"].covered_by(NORMAL[2:])
    built_in_defaults = (a for a in built_in() if a.is_default and conclusion(a))
    for axiom in {str(a): a for a in (*NORMAL, *DEFAULTS, *built_in_defaults)}.values():
        table = cases[conclusion(axiom)[0]]
        print(f"{axiom}\n  in all: {table.evidence(axiom)}")
        if axiom.is_default and table.task == "stable":
            print(f"  with no irregular top below: {table.evidence(axiom, flat_below)}")


def main():
    cases = data.held_out_cases()
    print_truth()
    random = np.random.default_rng(0)
    made_up = [by_the_thesis(photo.seen, random).example for photo in data.held_out()]
    made_up_cases = {task: Cases(made_up, task) for task in TASKS}
    for size in SET_SIZES:
        runs = list(learned_sets(size))
        tally(f"Normal axioms, {size} scenes", runs, NORMAL, cases)
        tally(f"Defaults, {size} scenes", runs, DEFAULTS, cases)
        runs = list(learned_sets(size, by_the_thesis))
        tally(f"Normal axioms, {size} scenes with made-up labels", runs, NORMAL, made_up_cases)
        tally(f"Defaults, {size} scenes with made-up labels", runs, DEFAULTS, made_up_cases)
    forgetting(cases)


if __name__ == "__main__":
    main()
