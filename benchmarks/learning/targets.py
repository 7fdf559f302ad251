"""The axioms that should be learned, and how a match is judged. Fixed before any measurement.

A learned axiom matches a target when it has the same head, is of the same kind (normal or
default), and picks out the same objects in the held-out scenes: the two sets overlap by at least
95% (intersection over union). Precision is the share of learned axioms that match a target, and
recall the share of targets that are matched. A learned axiom is also called *sound* if it reaches
its kind's purity (95% or 70%) on the held-out scenes, whether or not it is a target.
"""

from whybot.asp.program import parse_rules
from whybot.models.learning.examples import conclusion, conditions
from whybot.world.logic import Origin

SAME_OBJECTS = 0.95


def rules(text):
    return parse_rules(text, "targets", Origin.LEARNED)


# The thesis's statements 4.5a, 4.5b and 4.6. Stable here means "does not fall", which a ball on
# the table does not, so 4.5a needs no word on the object's own surface.
NORMAL = rules("""
holds(stable(A),I) :- holds(relation(on,A,table),I).
-holds(occluded(A),I) :- object(A), step(I), not holds(relation(behind,A,_),I).
-holds(stable(A),I) :- holds(relation(above,A,B),I), has_surface(B,irregular).
""")

# The three that Table 4.3 keeps: small base, tall tower, and behind.
DEFAULTS = rules("""
-holds(stable(A),I) :- holds(small_base(A),I), not holds(stable(A),I).
-holds(stable(A),I) :- holds(tower_height(A,N),I), N > 4, not holds(stable(A),I).
holds(occluded(A),I) :- holds(relation(behind,A,B),I), not -holds(occluded(A),I).
""")


def matches(axiom, target, held_out):
    """`held_out` maps each task to its Cases."""
    if conclusion(axiom) != conclusion(target) or axiom.is_default != target.is_default:
        return False
    cases = held_out[conclusion(target)[0]]
    ours, theirs = cases.cover(conditions(axiom)), cases.cover(conditions(target))
    return (ours & theirs).sum() >= SAME_OBJECTS * (ours | theirs).sum()
