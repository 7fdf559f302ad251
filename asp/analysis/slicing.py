"""The part of the program that one question depends on.

The question's constants are pushed down through the rules, so that asking about one object grounds
nothing for the pairs of all the others.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ...world.logic import (
    ANY,
    STEPPED,
    Argument,
    Axiom,
    Comparison,
    Operation,
    Origin,
    Step,
    Term,
    Variable,
    parts,
    relation,
    step_variables,
)
from ..state import closed_world
from .patterns import Binding, bind, covers, is_ground, pattern_of
from .recording import SORTS, Rule, fluent_name

Signature = tuple[str, int]

# These are observed at every step, so no rule needs to predict them.
PLACES = (
    Term("holds", (relation("on", ANY, ANY), ANY)),
    Term("holds", (Term("in_hand", (ANY, ANY)), ANY)),
)


@dataclass(frozen=True)
class Slice:
    uses: tuple[tuple[Rule, Binding], ...]
    patterns: tuple[Term, ...]  # all that the question reads; some of it is given as facts

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(dict.fromkeys(rule for rule, _ in self.uses))

    @cached_property
    def deriving(self) -> str:
        alike: dict[tuple[Rule, frozenset[Variable]], list[Binding]] = defaultdict(list)
        for rule, binding in self.uses:
            alike[rule, frozenset(binding)].append(binding)
        return "\n".join(rule.deriving(bindings) for (rule, _), bindings in alike.items())

    @cached_property
    def recording(self) -> str:
        """Follows `_wanted` down from the question, recording the instances on the way."""
        lines = [rule.recording for rule in self.rules]
        lines.append("_needs(L) :- _fired(_,_,L,_,_). _needs(L) :- _counted(_,_,_,L,_).")
        for width in sorted({width for rule in self.rules for width in rule.widths} - {0}):
            names = [f"L{index}" for index in range(width)]
            lines.append(f"_wanted({';'.join(names)}) :- _needs(({','.join(names)},)).")
        return "\n".join([*lines, "#show _fired/5. #show _counted/5."])

    @cached_property
    def reads_history(self) -> bool:
        return any(map(_crosses_steps, (rule.axiom for rule in self.rules)))

    def is_bounded(self, objects: int) -> bool:
        """Whether grounding surely ends soon. A rule from a file may do anything."""
        return all(
            rule.axiom.origin is Origin.BUILT_IN
            or (
                rule.axiom.origin is not Origin.FILE
                and objects ** (len(rule.variables) - len(binding) - 1) <= 10**6
            )
            for rule, binding in self.uses
        )


class Rulebook:
    def __init__(self, axioms: Sequence[Axiom]) -> None:
        kept = [axiom for axiom in (*axioms, *_closure(axioms)) if not _predicts_places(axiom)]
        self.rules = [Rule(number, axiom) for number, axiom in enumerate(kept)]
        self._concluding: dict[Signature, list[Rule]] = defaultdict(list)
        self._step_places: dict[Signature, int] = {(name, n): n - 1 for name, n in STEPPED}
        for rule in self.rules:
            for signature in {(each.name, len(each.args)) for each in rule.conclusions}:
                self._concluding[signature].append(rule)
            if rule.axiom.body and rule.axiom.origin is not Origin.BUILT_IN:
                self._note_steps(rule)
        self.slice = lru_cache(256)(self._slice)
        self.matching = lru_cache(1024)(self._matching)

    def step_of(self, literal: Term) -> Argument | None:
        place = self._step_places.get((literal.name, len(literal.args)))
        return None if place is None else literal.args[place]

    def at_step(self, literal: Term, step: int | Variable) -> Term:
        """The same literal at another step. A static stays as it is."""
        place = self._step_places.get((literal.name, len(literal.args)))
        if place is None:
            return literal
        value = Step(step) if isinstance(step, int) else step
        arguments = (*literal.args[:place], value, *literal.args[place + 1 :])
        return Term(literal.name, arguments, literal.negated)

    def marked(self, literal: Term) -> Term:
        """The same literal, with its step told apart from other numbers."""
        step = self.step_of(literal)
        return self.at_step(literal, step) if isinstance(step, int) else literal

    def unfolded(self, absent: Term) -> Term:
        """What an absent literal comes down to, where one rule with one premise could give it."""
        found = self.matching(absent)
        if len(found) != 1 or not isinstance(found[0][0].head, Term):
            return absent
        rule, _, reads = found[0]
        telling = [each for each in reads if (each.name, len(each.args)) not in SORTS]
        is_plain = all(isinstance(premise, Term) for premise in rule.axiom.body)
        loose = [part for part in parts(telling[0]) if part == ANY] if telling else []
        return telling[0] if is_plain and len(telling) == 1 and len(loose) < 2 else absent

    def _note_steps(self, rule: Rule) -> None:
        steps = step_variables(rule.axiom)
        for literal in (*rule.conclusions, *rule.reads):
            for place, argument in enumerate(literal.args):
                if not isinstance(argument, Term) and steps.intersection(parts(argument)):
                    self._step_places.setdefault((literal.name, len(literal.args)), place)

    def _matching(self, pattern: Term) -> list[tuple[Rule, Binding, list[Term]]]:
        """The rules that may conclude it, each with its variables' values and what it reads."""
        found = []
        for rule in self._concluding.get((pattern.name, len(pattern.args)), ()):
            binding: Binding = {}
            if any(bind(conclusion, pattern, binding := {}) for conclusion in rule.conclusions):
                binding = binding if isinstance(rule.head, Term) else {}
                reads = [pattern_of(literal, binding) for literal in rule.reads]
                found.append((rule, {v: a for v, a in binding.items() if is_ground(a)}, reads))
        return found

    def _required(self, rule: Rule) -> set[str]:
        needed = {(p.name, len(p.args)) for p in rule.axiom.body if isinstance(p, Term)}
        return {name for name, arity in needed - STEPPED if (name, arity) not in self._concluding}

    def _slice(self, questions: tuple[Term, ...], statics: frozenset[str] | None = None) -> Slice:
        """A rule is left out if it needs a predicate that no rule and none of `statics` gives."""
        patterns: dict[tuple[str, str | None], list[Term]] = defaultdict(list)
        bindings: dict[Rule, list[Binding]] = defaultdict(list)
        waiting = list(questions)
        while waiting:
            pattern = waiting.pop()
            alike = patterns[pattern.name, fluent_name(pattern)]
            if any(covers(other, pattern) for other in alike):
                continue
            alike[:] = [*(other for other in alike if not covers(pattern, other)), pattern]
            for rule, binding, reads in self.matching(pattern):
                if statics is not None and not self._required(rule) <= statics:
                    continue
                waiting += reads
                known = bindings[rule]
                if not any(other.items() <= binding.items() for other in known):
                    known[:] = [*(b for b in known if not binding.items() <= b.items()), binding]
        uses = tuple((rule, binding) for rule, known in bindings.items() for binding in known)
        return Slice(uses, tuple(pattern for alike in patterns.values() for pattern in alike))


def _closure(axioms: Sequence[Axiom]) -> tuple[Axiom, ...]:
    """The rules for what is false: those that the axioms read, and those a question may ask for."""
    heads = [axiom.head for axiom in axioms if isinstance(axiom.head, Term) and axiom.body]
    fluents = {head.args[0] for head in heads if fluent_name(head)}
    asked = [Term("holds", (fluent, ANY), negated=True) for fluent in fluents]
    asked += [Term("holds", (Term("relation", (ANY,) * 3), ANY), sign) for sign in (True, False)]
    return closed_world([*axioms, Axiom(None, tuple(asked), Origin.LEARNED)])


def _predicts_places(axiom: Axiom) -> bool:
    head = axiom.head
    if not isinstance(head, Term) or not fluent_name(head):
        return False
    affirmed = head.complement() if head.negated else head
    return isinstance(head.args[-1], Operation) and any(covers(p, affirmed) for p in PLACES)


@lru_cache(1024)
def _crosses_steps(axiom: Axiom) -> bool:
    """Whether a rule can tell one step from another, or reads what was done."""
    steps = step_variables(axiom)
    inside = [part for item in (axiom.head, *axiom.body) for part in parts(item)]
    stepped = [p for p in inside if isinstance(p, Term) and (p.name, len(p.args)) in STEPPED]
    return (
        len(steps) > 1
        or any(not isinstance(p.args[-1], Variable) or p.args[-1] == ANY for p in stepped)
        or any(isinstance(p, Operation | Comparison) and steps & set(parts(p)) for p in inside)
        or (bool(steps) and isinstance(axiom.head, Term) and not steps & set(parts(axiom.head)))
    )
