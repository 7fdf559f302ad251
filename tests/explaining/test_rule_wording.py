"""English for rules that no template mentions."""

import pytest
from whybot.asp.program import parse_rules
from whybot.templates.logic import describe_axiom
from whybot.world.logic import Origin

# Each rule is followed by its wording.
LINES = """
PUT has_color(A,red), has_size(B,small)
Never put anything red on something small
PUT has_color(A,C), has_color(B,C)
Never put an object A on an object B if the colour of A is the same as the colour of B
PUT weight(A,W), weight(B,V), W > V+1
Never put an object A on an object B if the weight of A is more than the weight of B plus one
PUT object(A), object(B), not can_support(B,A)
Never put an object A on an object B if B cannot support A
PUT bigger(A,B), not compatible(A,B)
Never put an object A on an object B if A is bigger than B and A is not compatible with B
PUT object(A), object(B), N = #count { C : holds(relation(below,C,B),I) }, N >= 2
Never put anything on an object B if the number of things that are below B is at least two
LIFT temperature(A,T), limit(L), T > L
Never pick up anything if its temperature is more than the limit
LIFT contains_water(A), material(A,glass)
Never pick up anything that contains water and has glass as its material
LIFT do_not_touch(A)
Never pick up anything that is marked "do not touch"
LIFT occurs(pickup(robot,A),J), J < I
Never pick up anything if I picked it up at an earlier step
LIFT holds(occluded(A),I), not occurs(pickup(robot,A),I)
Usually do not pick up anything that is partly hidden
:- object(B), step(I), #sum { W,A : holds(relation(above,A,B),I), weight(A,W) } > 6
It must never be that the total weight of the things that are above something is more than six
holds(wet(A),I+1) :- occurs(putdown(robot,A,mug),I)
After I put something on the mug, it is wet
""".strip().splitlines()


@pytest.mark.parametrize(("rule", "english"), list(zip(LINES[::2], LINES[1::2], strict=True)))
def test_a_rule_reads_as_a_sentence(rule, english):
    rule = rule.replace("PUT", "-occurs(putdown(robot,A,B),I) :- step(I),")
    rule = rule.replace("LIFT", "-occurs(pickup(robot,A),I) :- step(I),")
    (axiom,) = parse_rules(f"{rule}.", "lab.lp", Origin.FILE)
    assert describe_axiom(axiom, "the {}".format) == english
