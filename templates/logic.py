"""English for any literal and any rule, including predicates that no template mentions."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache

from ..world.logic import (
    Aggregate,
    Argument,
    Axiom,
    Comparison,
    ForAll,
    Not,
    NotNot,
    Operation,
    Origin,
    Premise,
    Term,
    Variable,
    Verbatim,
    parts,
    step_variables,
)
from .catalog import fill, join, number_word, templates, with_article
from .logic_literals import Statement, action_words, clause, predicate, statement_of

Namer = Callable[[str], str]

_ADJECTIVES = ("has_size", "has_property", "has_color")
_OPERATIONS = {("..", 2): "range", ("|", 1): "size"}


def describe_literal(literal: Term | Not, name: Namer, form: str = "") -> str:
    """A literal, fluent or static as a clause.

    The forms are those of `[logic.be]`, and "predicate" or "predicates", which omit the subject.
    """
    if form in ("predicate", "predicates"):
        number = "present" if form == "predicate" else "plural"
        return predicate(statement_of(literal), lambda value: _value(value, name), number)
    return clause(statement_of(literal), lambda value: _value(value, name), form or "present")


def describe_axiom(axiom: Axiom, name: Namer, form: str = "") -> str:
    """A rule as one sentence, without its full stop. The form "reported" can follow "I know"."""
    names = tuple((constant, name(constant)) for constant in _constants(axiom))
    return _describe_axiom(axiom, names, form)


@lru_cache(1024)
def _constants(axiom: Axiom) -> tuple[str, ...]:
    inside = (part for item in (axiom.head, *axiom.body) for part in parts(item))
    return tuple({part for part in inside if isinstance(part, str)})


@lru_cache(1024)
def _describe_axiom(axiom: Axiom, names: tuple[tuple[str, str], ...], form: str) -> str:
    name = dict(names).__getitem__
    # The first pass finds which variables come up twice and so need a pronoun or a label.
    draft = _Sentence(axiom, name)
    draft.text()
    text = _Sentence(axiom, name, draft.mentions).text()
    if form != "reported":
        return text[:1].upper() + text[1:]
    for opening, reported in templates()["logic.rule.reported"]:
        if text.startswith(opening):
            return f"{reported}{text.removeprefix(opening)}"
    return fill("logic.rule.that", rule=text)


def _value(value: Argument, name: Namer) -> str:
    match value:
        case str():
            named = name(value)
            return named.replace("_", " ") if named == value else named
        case int():
            return number_word(value)
        case Variable("_"):
            return fill("logic.thing.any")
        case Term("", arguments):
            return join([_value(each, name) for each in arguments])
        case Term(args=arguments) if arguments:
            return f"{value.name}({', '.join(_value(each, name) for each in arguments)})"
    return str(value)


def _variables(*items: Argument | Premise | None) -> set[Variable]:
    return {part for item in items for part in parts(item) if isinstance(part, Variable)}


class _Sentence:
    """Words one rule. A condition on a variable folds into its noun phrase where it can."""

    def __init__(self, axiom: Axiom, name: Namer, draft: Counter[Variable] | None = None) -> None:
        self._axiom, self._name = axiom, name
        self._steps: frozenset[Argument] = frozenset(step_variables(axiom))
        self._repeated = [variable for variable, count in (draft or {}).items() if count > 1]
        self._only_subject = list(draft or ())[:1] == self._repeated
        self._left = [premise for premise in axiom.body if not self._is_idle(premise)]
        self._has_conditions = bool(self._left) or axiom.origin is not Origin.BUILT_IN
        self._now: Argument | None = None
        self._pending: set[Variable] = set()
        self._numbers = {
            variable
            for premise in axiom.body
            for part in parts(premise)
            if isinstance(part, Operation) or (isinstance(part, Comparison) and _is_numeric(part))
            for variable in _variables(part)
        }
        self.mentions: Counter[Variable] = Counter()

    def text(self) -> str:
        head = self._axiom.head
        event = next((p for p in self._left if isinstance(p, Term) and _is_event(p)), None)
        if head is None and event is not None:
            self._left.remove(event)
            head = event.complement()
        if head is None:
            conditions = self._conditions()
            kind = "constraint" if conditions else "contradiction"
            return fill(f"logic.rule.{kind}", conditions=conditions)
        opening = self._conclusion(head, event) if isinstance(head, Term) else self._premise(head)
        conditions = self._conditions()
        return fill("logic.rule.if", head=opening, conditions=conditions) if conditions else opening

    def _conclusion(self, head: Term, event: Term | None) -> str:
        said = statement_of(head, self._steps)
        self._now, self._pending = said.step, _variables(head)
        usually = self._axiom.is_default
        if said.is_action:
            kind = "always" if not said.denied else "seldom" if usually else "never"
            self._only_subject &= len(_variables(said.core)) == 1
            pronouns = iter(["any"])
            action, _ = action_words(said, lambda each: self._say(each, next(pronouns, "some")))
            return fill(f"logic.rule.{kind}", action=action)
        earlier = [p for p in self._left if isinstance(p, Term) and p.args[:1] == head.args[:1]]
        if usually and earlier and isinstance(said.step, Operation):
            self._left.remove(earlier[0])
            self._now = earlier[0].args[-1]
            return fill("logic.rule.stays", fact=clause(said, self._say, "present"))
        form = "usually" if usually else "present"
        if event is None or not isinstance(said.step, Operation):
            self._only_subject &= len(_variables(said.core)) == 1
            text = clause(said, self._say, form if self._has_conditions else "present")
            return (
                text
                if self._has_conditions or not usually
                else fill("logic.rule.unless", head=text)
            )
        self._left.remove(event)
        self._only_subject &= len(_variables(event.args[0])) == 1
        self._now = event.args[1]
        cause = self._premise(event)
        return fill("logic.rule.after", event=cause, head=clause(said, self._say, form))

    def _is_idle(self, premise: Premise) -> bool:
        """Sorts, and the clause that marks a default, add nothing in English."""
        if isinstance(premise, Term) and premise.name in ("step", "object", "support", "action"):
            return all(isinstance(argument, Variable | Operation) for argument in premise.args)
        head = self._axiom.head
        return isinstance(head, Term) and premise == Not(head.complement())

    def _conditions(self, premises: Iterable[Premise] | None = None) -> str:
        """Word what is left of the body, or the conditions local to an aggregate."""
        outer = self._left
        if premises is not None:
            self._left = [premise for premise in premises if not self._is_idle(premise)]
        clauses = []
        while self._left:
            # Literals come first: they introduce what comparisons and attributes speak of.
            premise = min(self._left, key=lambda p: (not isinstance(p, Term), _is_attribute(p)))
            self._left.remove(premise)
            clauses.append(self._premise(premise))
        self._left = outer
        return join(clauses)

    def _premise(self, premise: Premise) -> str:
        match premise:
            case Term() | Not():
                self._pending |= _variables(premise)
                said = statement_of(premise, self._steps)
                said, bounded = self._with_bounds(said)
                return self._timed(said, clause(said, self._say, "present", bounded))
            case NotNot(literal=literal):
                return self._premise(literal)
            case Comparison(left, "!=", right):
                return fill(
                    "logic.comparison.differs", left=self._say(left), right=self._say(right)
                )
            case Comparison(left, operator, right):
                subject, bound = self._say(left), self._bound(operator, right)
                return fill("logic.comparison.clause", left=subject, bound=bound)
            case ForAll(claim=claim, conditions=conditions):
                given = self._conditions(conditions)
                return fill("logic.aggregate.for_all", claim=self._premise(claim), conditions=given)
            case Aggregate():
                return self._aggregate(premise)
        return str(premise)

    def _timed(self, said: Statement, text: str) -> str:
        step = said.step
        self._now = step if self._now is None and not isinstance(step, int) else self._now
        if step is None or step == self._now:
            return text
        if isinstance(step, int):
            return fill("logic.rule.at_step", clause=text, step=number_word(step))
        shift = (
            _offset(step) - _offset(self._now) if _variables(step) == _variables(self._now) else 0
        )
        return fill(
            f"logic.rule.{ {1: 'later', -1: 'before'}.get(shift, 'other_step') }", clause=text
        )

    def _aggregate(self, aggregate: Aggregate) -> str:
        function = aggregate.function.rstrip("+")
        if function in ("choice", "either"):
            options = [
                self._conditions([*(t for t in e.terms if isinstance(t, Term)), *e.conditions])
                for e in aggregate.elements
            ]
            return fill(f"logic.aggregate.{function}", options=join(options, "or"))
        things, terms, conditions = [], [], []
        for element in aggregate.elements:
            if function == "count" and (
                counted := self._counted(element.terms, element.conditions)
            ):
                things.append(counted)
                continue
            self._numbers |= _variables(*element.terms[: function != "count"])
            conditions.append(self._conditions(element.conditions))
            terms += [self._say(term) for term in element.terms[: function != "count"]]
            things.append(fill("logic.aggregate.cases", conditions=conditions[-1]))
        text = fill(
            f"logic.aggregate.{function}",
            things=join(things),
            term=join(terms),
            conditions=join(conditions, "or"),
            bounds=join([self._bound(*guard) for guard in aggregate.guards])
            or fill("logic.aggregate.anything"),
        )
        return fill("logic.aggregate.denied", clause=text) if aggregate.denied else text

    def _counted(self, terms: tuple[Argument, ...], conditions: tuple[Premise, ...]) -> str:
        """ "Things that are on it", where every condition has the counted variable as subject."""
        literals = [each for each in conditions if not self._is_idle(each)]
        said = [statement_of(e, self._steps) for e in literals if isinstance(e, Term | Not)]
        if len(said) < len(literals) or any(s.is_action or s.arguments[:1] != terms for s in said):
            return ""
        clauses = [self._timed(each, predicate(each, self._say, "plural")) for each in said]
        noun = fill("logic.thing.plural")
        return fill("logic.thing.that", noun=noun, clauses=join(clauses)) if clauses else noun

    def _bound(self, operator: str, value: Argument) -> str:
        template: str = templates()[f"logic.comparison.{operator}"]
        return template.format(self._say(value))

    def _with_bounds(self, said: Statement) -> tuple[Statement, bool]:
        """`height(A,N), N > 4` reads as a height of "more than four"."""
        last = said.core.args[-1] if len(said.arguments) > 1 else None
        uses = [premise for premise in self._left if last in _variables(premise)]
        bounds = [use for use in uses if isinstance(use, Comparison) and use.left == last]
        simple = bounds == uses and all(isinstance(bound.right, int) for bound in bounds)
        if (
            not bounds
            or not simple
            or last in self.mentions
            or last in _variables(self._axiom.head)
        ):
            return said, last in self._numbers
        self._left = [premise for premise in self._left if premise not in bounds]
        words = Verbatim(join([self._bound(bound.operator, bound.right) for bound in bounds]))
        return said._replace(core=Term(said.core.name, (*said.core.args[:-1], words))), True

    def _say(self, value: Argument, pronoun: str = "some") -> str:
        if isinstance(value, Operation):
            operands = [self._say(operand) for operand in value.operands]
            key = _OPERATIONS.get((value.operator, len(operands)))
            key = key or (value.operator if len(operands) == 2 else "")
            return str(templates().get(f"logic.operation.{key}", "{text}")).format(
                *operands, text=value
            )
        if not isinstance(value, Variable):
            return _value(value, self._name)
        if value in self._steps:
            return fill("logic.rule.the_step")
        if value.name == "_":
            return fill("logic.thing.any")
        if value in self._numbers or self._is_attribute_value(value):
            return value.name
        self.mentions[value] += 1
        if self.mentions[value] > 1:
            return fill("logic.thing.it") if self._only_subject else value.name
        return self._introduce(value, pronoun)

    def _is_attribute_value(self, variable: Variable) -> bool:
        return any(
            isinstance(part, Term)
            and (
                (
                    (part.name.startswith("has_") or part.name == "tower_height")
                    and variable in part.args[1:]
                )
                or (part.name == "relation" and part.args[:1] == (variable,))
            )
            for premise in (self._axiom.head, *self._axiom.body)
            for part in parts(premise)
        )

    def _introduce(self, variable: Variable, pronoun: str) -> str:
        """ "A small red block that is on something"."""
        adjectives = [word for name in _ADJECTIVES for word in self._take(name, variable)]
        if shapes := self._take("has_shape", variable):
            shape = templates().get(f"logic.thing.{shapes[0]}", shapes[0])
            noun = with_article(" ".join([*adjectives, shape]))
        else:
            noun = f"{fill(f'logic.thing.{pronoun}')} {join(adjectives)}".strip()
        if variable in self._repeated and not self._only_subject:
            noun = fill("logic.thing.labelled", noun=noun, label=variable.name)
        for surface in self._take("has_surface", variable):
            noun = fill("logic.thing.with", noun=noun, surface=with_article(surface))
        clauses = []
        while premise := next((p for p in self._left if self._can_fold(p, variable)), None):
            assert isinstance(premise, Term | Not)
            self._left.remove(premise)
            self._pending |= _variables(premise)
            said, bounded = self._with_bounds(statement_of(premise, self._steps))
            clauses.append(predicate(said, self._say, "present", bounded))
            if " that " in clauses[-1]:
                break  # a further clause would seem to describe the inner noun
        return fill("logic.thing.that", noun=noun, clauses=join(clauses)) if clauses else noun

    def _take(self, attribute: str, variable: Variable) -> list[str]:
        taken = [
            premise
            for premise in self._left
            if _is_attribute(premise)
            and isinstance(premise, Term)
            and (premise.name, premise.args[0]) == (attribute, variable)
        ][: 1 if attribute == "has_shape" else None]
        self._left = [premise for premise in self._left if premise not in taken]
        return [str(premise.args[1]).replace("_", " ") for premise in taken]

    def _can_fold(self, premise: Premise, variable: Variable) -> bool:
        """A relative clause may bring in new variables, but refers to no other."""
        if not isinstance(premise, Term | Not):
            return False
        said = statement_of(premise, self._steps)
        others = _variables(*said.arguments[1:]) - {Variable("_")}
        return (
            said.arguments[:1] == (variable,)
            and not said.is_action
            and said.step in (None, self._now)
            and not others & self._pending
        )


def _is_event(literal: Term) -> bool:
    return literal.name == "occurs" and len(literal.args) == 2 and not literal.negated


def _is_numeric(comparison: Comparison) -> bool:
    sides = (comparison.left, comparison.right)
    return comparison.operator not in ("=", "!=") or any(
        isinstance(s, int | Operation) for s in sides
    )


def _is_attribute(premise: Premise) -> bool:
    return (
        isinstance(premise, Term)
        and premise.name in (*_ADJECTIVES, "has_shape", "has_surface")
        and not premise.negated
        and len(premise.args) == 2
        and isinstance(premise.args[1], str)
    )


def _offset(step: Argument | None) -> int:
    match step:
        case Operation(operator="+" | "-" as sign, operands=(Variable(), int(amount))):
            return amount if sign == "+" else -amount
    return 0
