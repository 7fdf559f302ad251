"""Five action axioms are removed, and recovered by trying actions with the simulated arm.

An axiom counts as recovered if the repaired program and the original allow the same actions, with
the same effects, in every state of three blocks. Plain clingo is the judge.
"""

import argparse
import itertools

import clingo
import numpy as np
from data import SEEDS
from whybot.asp.program import built_in
from whybot.assistant.learning.trials import try_actions
from whybot.models.learning.action_laws import action_laws, is_known

TRIALS = 200
REMOVED = (
    "holds(in_hand(robot,A),(I+1)) :- occurs(pickup(robot,A),I).",
    "holds(relation(on,A,B),(I+1)) :- occurs(putdown(robot,A,B),I).",
    "-occurs(pickup(robot,A),I) :- holds(relation(below,A,B),I).",
    "-occurs(pickup(robot,A),I) :- holds(in_hand(robot,B),I), object(A).",
    "-occurs(putdown(robot,A,B),I) :- holds(relation(below,B,C),I), object(A).",
)
ONE_STEP = """
object(a;b;c). step(0..1).
1 { occurs(pickup(robot,A),0) : object(A); occurs(putdown(robot,A,B),0) : object(A), object(B);
    occurs(putdown(robot,A,table),0) : object(A) } 1.
#show. #show A : occurs(A,0). #show on(A,B) : holds(relation(on,A,B),1).
#show held(A) : holds(in_hand(robot,A),1).
"""


def states():
    for order in itertools.permutations("abc"):
        for held, *stacked in itertools.product((False, True), repeat=3):
            first, second, third = order
            supports = {first: "table", second: first if stacked[0] else "table"}
            if not held:
                supports[third] = second if stacked[1] else "table"
            facts = [f"holds(relation(on,{a},{b}),0)." for a, b in supports.items()]
            yield " ".join(facts + [f"holds(in_hand(robot,{third}),0)."] * held)


def transitions(axioms):
    # Heights bear on no action, and with every move open their grounding would never end.
    rules = [str(axiom) for axiom in axioms if "tower_height" not in str(axiom)]
    found = set()
    for state in set(states()):
        control = clingo.Control(["0", "--warn=none"])
        control.add("\n".join([*rules, ONE_STEP, state]))
        control.ground()
        with control.solve(yield_=True) as models:
            found |= {(state, frozenset(map(str, m.symbols(shown=True)))) for m in models}
    return found


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    removed = [axiom for axiom in built_in() if str(axiom) in REMOVED]
    assert len(removed) == len(REMOVED), "the built-in rules have changed: update REMOVED"
    rest = [axiom for axiom in built_in() if axiom not in removed]
    original = transitions(built_in())
    for axiom in removed:
        assert transitions([a for a in built_in() if a != axiom]) != original, f"idle: {axiom}"
    for seed in SEEDS:
        trials = list(try_actions(TRIALS, seed))
        laws = action_laws(trials, np.random.default_rng(seed))
        new = [law for law in laws if not is_known(law, rest, trials)]
        each = sum(
            transitions([*(a for a in built_in() if a != axiom), *new]) == original
            for axiom in removed
        )
        together = transitions([*rest, *new]) == original
        print(f"Seed {seed}: {len(new)} new laws; {each} of 5 recovered; all at once: {together}")


if __name__ == "__main__":
    main()
