"""Strength, decay and reinforcement of learned axioms (thesis section 4.2.4).

Time is counted in learning cycles that tested the axiom, so an idle robot forgets nothing.
"""

import math
from dataclasses import replace

from ...world.logic import Axiom, Origin

FORGOTTEN_BELOW = 0.1


def reinforced(axiom: Axiom) -> Axiom:
    """Back at full strength, and slower to fade: the decay is divided by the nth root of 2."""
    if axiom.origin is not Origin.LEARNED:
        return axiom
    return replace(axiom, strength=1.0, decay=axiom.decay / 2 ** (1 / (axiom.age + 1)), age=0)


def decayed(axiom: Axiom, refuted: bool = False) -> Axiom:
    """One cycle weaker. A refuted axiom loses the slow decay that it had earned."""
    if axiom.origin is not Origin.LEARNED:
        return axiom
    decay = 1.0 if refuted else axiom.decay
    strength = axiom.strength * math.exp(-decay)
    return replace(axiom, strength=strength, decay=decay, age=axiom.age + 1)


def is_forgotten(axiom: Axiom) -> bool:
    return axiom.origin is Origin.LEARNED and axiom.strength < FORGOTTEN_BELOW
