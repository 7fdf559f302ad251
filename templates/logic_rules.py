"""One rule as a sentence: its conclusion, then the conditions that no noun phrase took in."""

from collections.abc import Iterable

from ..world.logic import (
    Aggregate,
    Argument,
    Axiom,
    Comparison,
    Element,
    ForAll,
    Not,
    NotNot,
    Operation,
    Origin,
    Premise,
    Term,
    Variable,
)
from .catalog import fill, join, number_word
from .logic_literals import (
    Say,
    Statement,
    action_words,
    clause,
    measure_words,
    predicate,
    statement_of,
)
from .logic_measures import variables_in
from .logic_nouns import Nouns, is_attribute

_FAR = 10**9  # steps, for "some time before or after"
_SHIFTS = {1: "later", -1: "before", _FAR: "later_on", -_FAR: "earlier"}


class RuleSentence:
    def __init__(self, axiom: Axiom, nouns: Nouns) -> None:
        self._axiom, self._nouns = axiom, nouns
        self._has_conditions = bool(nouns.left) or axiom.origin is not Origin.BUILT_IN
        plain = (premise for premise in axiom.body if not isinstance(premise, Aggregate | ForAll))
        self._outer = variables_in(axiom.head, *plain)
        # `J < I` between steps is said as "at an earlier step".
        self._before: set[tuple[Argument, Argument]] = set()
        for test in list(nouns.left):
            if isinstance(test, Comparison) and test.operator in ("<", ">"):
                sides = (test.left, test.right)
                if nouns.steps.issuperset(sides):
                    self._before.add(sides if test.operator == "<" else (test.right, test.left))
                    nouns.left.remove(test)

    def text(self) -> str:
        head = self._axiom.head
        event = next((p for p in self._nouns.left if isinstance(p, Term) and _is_event(p)), None)
        if head is None and event is not None:
            self._nouns.left.remove(event)
            head = event.complement()
        if head is None:
            conditions = self._conditions()
            kind = "constraint" if conditions else "contradiction"
            return fill(f"logic.rule.{kind}", conditions=conditions)
        opening = self._conclusion(head, event) if isinstance(head, Term) else self._premise(head)
        conditions = self._conditions()
        return fill("logic.rule.if", head=opening, conditions=conditions) if conditions else opening

    def _conclusion(self, head: Term, event: Term | None) -> str:
        said = statement_of(head, self._nouns.steps)
        self._nouns.now, self._nouns.pending = said.step, variables_in(head)
        usually = self._axiom.is_default
        if said.is_action:
            kind = "always" if not said.denied else "seldom" if usually else "never"
            self._nouns.only_subject &= len(variables_in(said.core)) == 1
            action, _ = action_words(said, self._opening_with("any"))
            return fill(f"logic.rule.{kind}", action=action)
        earlier = [
            p for p in self._nouns.left if isinstance(p, Term) and p.args[:1] == head.args[:1]
        ]
        if usually and earlier and isinstance(said.step, Operation):
            self._nouns.left.remove(earlier[0])
            self._nouns.now = earlier[0].args[-1]
            return fill("logic.rule.stays", fact=clause(said, self._nouns.say, "present"))
        form = "usually" if usually else "present"
        if event is None or not isinstance(said.step, Operation):
            self._nouns.only_subject &= len(variables_in(said.core)) == 1
            form = form if self._has_conditions else "present"
            text = clause(said, self._opening_with("subject"), form)
            return (
                text
                if self._has_conditions or not usually
                else fill("logic.rule.unless", head=text)
            )
        self._nouns.left.remove(event)
        self._nouns.only_subject &= len(variables_in(event.args[0])) == 1
        self._nouns.now = event.args[1]
        cause = self._premise(event)
        self._nouns.now = said.step
        return fill("logic.rule.after", event=cause, head=clause(said, self._nouns.say, form))

    def _opening_with(self, pronoun: str) -> Say:
        pronouns = iter([pronoun])
        return lambda value: self._nouns.say(value, next(pronouns, "some"))

    def _conditions(self, premises: Iterable[Premise] | None = None) -> str:
        """Word what is left of the body, or the conditions local to an aggregate."""
        outer = self._nouns.left
        if premises is not None:
            self._nouns.left = [premise for premise in premises if not self._nouns.is_idle(premise)]
        clauses = []
        while self._nouns.left:
            # Literals come first: they introduce what comparisons and attributes speak of.
            premise = min(
                self._nouns.left, key=lambda p: (not isinstance(p, Term), is_attribute(p))
            )
            self._nouns.left.remove(premise)
            clauses.append(self._premise(premise))
        self._nouns.left = outer
        return join(clauses)

    def _premise(self, premise: Premise) -> str:
        match premise:
            case Term() | Not():
                self._nouns.pending |= variables_in(premise)
                said = statement_of(premise, self._nouns.steps)
                said, bounded = self._nouns.with_bounds(said)
                form = "past" if self._shift(said.step) < 0 else "present"
                return self._timed(said, clause(said, self._nouns.say, form, bounded))
            case NotNot(literal=literal):
                return self._premise(literal)
            case Comparison(left, "!=", right):
                return fill(
                    "logic.comparison.differs",
                    left=self._nouns.say(left),
                    right=self._nouns.say(right),
                )
            case Comparison(left, operator, right):
                subject, bound = self._nouns.say(left), self._nouns.bound(operator, right)
                return fill("logic.comparison.clause", left=subject, bound=bound)
            case ForAll(claim=claim, conditions=conditions):
                given = self._conditions(conditions)
                return fill("logic.aggregate.for_all", claim=self._premise(claim), conditions=given)
            case Aggregate():
                return self._aggregate(premise)
        return str(premise)

    def _timed(self, said: Statement, text: str) -> str:
        step = said.step
        self._nouns.now = (
            step if self._nouns.now is None and not isinstance(step, int) else self._nouns.now
        )
        if step is None or step == self._nouns.now:
            return text
        if isinstance(step, int):
            return fill("logic.rule.at_step", clause=text, step=number_word(step))
        key = _SHIFTS.get(self._shift(step), "other_step")
        return fill(f"logic.rule.{key}", clause=text)

    def _shift(self, step: Argument | None) -> int:
        """How many steps after the one that the sentence is about; 0 if that cannot be told."""
        now = self._nouns.now
        if (step, now) in self._before or (now, step) in self._before:
            return -_FAR if (step, now) in self._before else _FAR
        return _offset(step) - _offset(now) if variables_in(step) == variables_in(now) else 0

    def _aggregate(self, aggregate: Aggregate) -> str:
        function = aggregate.function.rstrip("+")
        if function in ("choice", "either"):
            options = [
                self._conditions([*(t for t in e.terms if isinstance(t, Term)), *e.conditions])
                for e in aggregate.elements
            ]
            return fill(f"logic.aggregate.{function}", options=join(options, "or"))
        bounds = join([self._nouns.bound(*guard) for guard in aggregate.guards])
        if (
            function == "sum"
            and bounds
            and not aggregate.denied
            and (total := self._total(aggregate))
        ):
            return fill("logic.comparison.clause", left=total, bound=bounds)
        things, terms, conditions = [], [], []
        for element in aggregate.elements:
            if function == "count" and (
                counted := self._counted(element.terms, element.conditions)
            ):
                things.append(counted)
                continue
            self._nouns.numbers |= variables_in(*element.terms[: function != "count"])
            conditions.append(self._conditions(element.conditions))
            terms += [self._nouns.say(term) for term in element.terms[: function != "count"]]
            things.append(fill("logic.aggregate.cases", conditions=conditions[-1]))
        text = fill(
            f"logic.aggregate.{function}",
            things=join(things),
            term=join(terms),
            conditions=join(conditions, "or"),
            bounds=bounds or fill("logic.aggregate.anything"),
        )
        return fill("logic.aggregate.denied", clause=text) if aggregate.denied else text

    def _total(self, aggregate: Aggregate) -> str:
        """ "The total weight of the things that are above it", for a sum of that shape."""
        match aggregate.elements:
            case (Element((amount, thing), conditions),):
                uses = [each for each in conditions if amount in variables_in(each)]
                rest = tuple(each for each in conditions if each not in uses)
                match uses:
                    case [Term(name, arguments, False)] if arguments == (thing, amount):
                        if things := self._counted((thing,), rest):
                            words = measure_words(name)
                            return fill("logic.aggregate.total", measure=words, things=things)
        return ""

    def _counted(self, terms: tuple[Argument, ...], conditions: tuple[Premise, ...]) -> str:
        """ "Things that are on it", where every condition has the counted variable as subject."""
        literals = [each for each in conditions if not self._nouns.is_idle(each)]
        said = [statement_of(e, self._nouns.steps) for e in literals if isinstance(e, Term | Not)]
        terms = terms or tuple(variables_in(*(a for s in said for a in s.arguments)) - self._outer)
        if len(said) < len(literals) or any(s.is_action or s.arguments[:1] != terms for s in said):
            return ""
        clauses = [
            self._timed(each, predicate(each, self._nouns.say, "plural_present")) for each in said
        ]
        noun = fill("logic.thing.plural")
        return fill("logic.thing.that", noun=noun, clauses=join(clauses)) if clauses else noun


def _is_event(literal: Term) -> bool:
    return literal.name == "occurs" and len(literal.args) == 2 and not literal.negated


def _offset(step: Argument | None) -> int:
    match step:
        case Operation(operator="+" | "-" as sign, operands=(Variable(), int(amount))):
            return amount if sign == "+" else -amount
    return 0
