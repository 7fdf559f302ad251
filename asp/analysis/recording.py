"""One axiom, rewritten so that clingo reports the instances of it that fire.

Classical negation becomes a predicate of its own and a constraint becomes a rule for `violated`.
Rules that contradict each other then still have an answer set, in which the clash can be seen.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count

from ...world.logic import (
    ANY,
    Aggregate,
    Argument,
    Axiom,
    ForAll,
    Not,
    NotNot,
    Operation,
    Premise,
    Term,
    Variable,
    Verbatim,
    argument_text,
    conclusions_of,
    literals_of,
    parts,
    step_variables,
)

VIOLATED = "_violated"
WILDCARD = "_any"
SORTS = (("object", 1), ("step", 1))
# Where opposite defaults both apply, these conclusions win.
_CAUTIOUS = (("stable", True), ("occluded", False))


def atom_text(literal: Term) -> str:
    return f"_not_{literal.complement()}" if literal.negated else str(literal)


def tuple_text(items: Iterable[Argument]) -> str:
    return f"({''.join(f'{argument_text(item)},' for item in items)})"


def fluent_name(literal: Term) -> str | None:
    fluent = literal.args[0] if literal.name == "holds" and literal.args else None
    return fluent.name if isinstance(fluent, Term) else None


def named(literal: Term, fresh: Iterator[int], ranges: list[str] | None = None) -> Term:
    """Give anonymous variables names, and intervals too, so that their values can be recorded."""

    def rename(argument: Argument) -> Argument:
        if isinstance(argument, Term):
            return named(argument, fresh, ranges)
        is_range = isinstance(argument, Operation) and ".." in argument.text
        if argument != ANY and not is_range:
            return argument
        variable = Variable(f"_V{next(fresh)}")
        if is_range and ranges is not None:
            ranges.append(f"{variable} = {argument}")
        return variable

    return Term(literal.name, tuple(map(rename, literal.args)), literal.negated)


class Rule:
    def __init__(self, number: int, axiom: Axiom) -> None:
        self.number, self.axiom = number, axiom
        self.head = Term(VIOLATED, (number,)) if axiom.head is None else axiom.head
        self.conclusions = conclusions_of(self.head)
        self._marker = Not(self.conclusions[0].complement()) if axiom.is_default else None
        self.widths: set[int] = set()  # how many literals its records hold, once they are written

    @cached_property
    def reads(self) -> tuple[Term, ...]:
        """The literals on which its conclusions depend."""
        read = [literal for premise in self.axiom.body for literal in literals_of(premise)]
        if not isinstance(self.head, Term):
            read += [*literals_of(self.head), *self.conclusions]
        return tuple(read)

    @cached_property
    def next_step(self) -> tuple[Term, ...]:
        """`step(I+1)` for a conclusion about I+1, without which inertia would ground for ever."""
        steps = step_variables(self.axiom)
        arguments = (argument for each in self.conclusions for argument in each.args)
        shifted = (a for a in arguments if isinstance(a, Operation) and steps & set(a.operands))
        return tuple(Term("step", (each,)) for each in shifted)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Those that are not local to an aggregate or a conditional literal."""
        outside: list[Argument | Premise] = []
        for item in (self.head, *self.axiom.body):
            if isinstance(item, Aggregate):
                outside += [bound for _, bound in item.guards]
            elif not isinstance(item, ForAll):
                outside.append(item)
        found = (part for item in outside for part in parts(item) if isinstance(part, Variable))
        return tuple(variable for variable in dict.fromkeys(found) if variable != ANY)

    def deriving(self, bindings: Sequence[Mapping[Variable, Argument]]) -> str:
        """The rule itself, for these values only. The bindings all bind the same variables."""
        variables, lines = tuple(bindings[0]), []
        if len(bindings) == 1:
            guards = [f"{name} = {argument_text(value)}" for name, value in bindings[0].items()]
        else:  # clingo takes in a fact much faster than a copy of the rule
            name = f"_for{self.number}{''.join(map(str, variables))}"
            guards = [str(Term(name, variables))]
            lines = [f"{Term(name, tuple(each[v] for v in variables))}." for each in bindings]
        body = "; ".join([*guards, *self._body]) or "#true"
        lines.append(f"{_premise_text(self.head)} :- {body}.")
        if self._beats_cautious_defaults:
            lines.append(f"_firm({self.head}) :- {body}.")
        return " ".join(lines)

    def applying(self) -> str:
        """Derives `_applies(number, head)`, even where an exception overrides a default."""
        body = [_premise_text(premise) for premise in self.axiom.body if premise != self._marker]
        return f"_applies({self.number},{self.head}) :- {'; '.join(body) or '#true'}."

    @cached_property
    def recording(self) -> str:
        """Derives `_fired(number, head, present, absent, values)` for each wanted head.

        What an aggregate counted is in `_counted(number, head, values, literals, rank)`.
        """
        if isinstance(self.head, Term):
            return self._recording(self.head, ())
        assert isinstance(self.head, Aggregate)
        return "\n".join(
            self._recording(chosen, (*element.conditions, NotNot(f"not not {chosen}", chosen)))
            for element in self.head.elements
            for chosen in element.terms
            if isinstance(chosen, Term)
        )

    def _recording(self, conclusion: Term, conditions: tuple[Premise, ...]) -> str:
        fresh, body = count(), list[str]()
        head = named(conclusion, fresh, body)
        premises = [*self.axiom.body, *conditions]
        present = self._name_literals(premises, fresh, body)
        absent = [
            _anonymous_masked(premise.literal)
            for premise in premises
            if isinstance(premise, Not) and premise != self._marker
        ]
        groups = [group for premise in premises for group in _counted_groups(premise)]
        values = tuple_text(self.variables if groups else ())
        fired = f"_fired({self.number},{head},{tuple_text(present)},{tuple_text(absent)},{values})"
        rules = [f"{fired} :- {'; '.join([f'_wanted({head})', *body])}."]
        for group, rank in groups:
            body = [f"_fired({self.number},_H,_,_,{values})"]
            counted = tuple_text(self._name_literals(group, fresh, body, keep_sorts=True))
            rules.append(
                f"_counted({self.number},_H,{values},{counted},{rank}) :- {'; '.join(body)}."
            )
        return "\n".join(rules)

    def _name_literals(
        self,
        premises: Iterable[Premise],
        fresh: Iterator[int],
        body: list[str],
        keep_sorts: bool = False,
    ) -> list[Term]:
        """Add the premises to `body`, and give the positive literals among them."""
        literals = []
        for premise in premises:
            if isinstance(premise, Term):
                literals.append(premise := named(premise, fresh, body))
            elif isinstance(premise, NotNot) and not {ANY} & set(parts(premise)):
                literals += [premise.literal] * (premise.literal not in self.conclusions)
            body.append(self._text(premise))
        telling = [each for each in literals if (each.name, len(each.args)) not in SORTS]
        recorded = telling or literals[: int(keep_sorts)]
        self.widths.add(len(recorded))
        return recorded

    @cached_property
    def _body(self) -> list[str]:
        return [self._text(premise) for premise in (*self.axiom.body, *self.next_step)]

    def _text(self, premise: Premise) -> str:
        if premise == self._marker and _is_cautious(self.conclusions[0]):
            return f"not _firm({self.conclusions[0].complement()})"
        return _premise_text(premise)

    @cached_property
    def _beats_cautious_defaults(self) -> bool:
        head = self.head
        return isinstance(head, Term) and not self._marker and _is_cautious(head.complement())


def _is_cautious(literal: Term) -> bool:
    return (fluent_name(literal), literal.negated) in _CAUTIOUS


def _premise_text(premise: Premise) -> str:
    if isinstance(premise, Term):
        return atom_text(premise)
    if isinstance(premise, Not):
        return f"not {atom_text(premise.literal)}"
    text = str(premise)
    if isinstance(premise, Verbatim):
        literals = (*literals_of(premise), *conclusions_of(premise))
        for name in {literal.name for literal in literals if literal.negated}:
            text = re.sub(rf'(?<![\w)"])-{name}\b', f"_not_{name}", text)
    return text


def _anonymous_masked(literal: Term) -> Term:
    def mask(argument: Argument) -> Argument:
        if isinstance(argument, Term):
            return _anonymous_masked(argument)
        return Verbatim(WILDCARD) if ANY in parts(argument) else argument

    return Term(literal.name, tuple(map(mask, literal.args)), literal.negated)


def _counted_groups(premise: Premise) -> list[tuple[tuple[Premise, ...], Argument]]:
    """Conditions, each with a rank such as `max(N)` if only the extreme instances are telling."""
    if isinstance(premise, Aggregate):
        is_ranked = premise.function in ("min", "max")
        return [
            (each.conditions, Term(premise.function, each.terms[:1]) if is_ranked else 0)
            for each in premise.elements
        ]
    return [((*premise.conditions, premise.claim), 0)] if isinstance(premise, ForAll) else []
