"""The noun phrases of one rule. A condition on a variable folds into its phrase where it can."""

from collections import Counter
from collections.abc import Callable

from ..world.colors import PALETTE
from ..world.logic import (
    ANY,
    Aggregate,
    Argument,
    Axiom,
    Comparison,
    Not,
    Operation,
    Premise,
    Term,
    Variable,
    Verbatim,
    parts,
    step_variables,
)
from ..world.scene import WIDTHS
from .catalog import fill, join, number_word, templates, with_article
from .logic_literals import Statement, attribute_words, measure_words, predicate, statement_of
from .logic_measures import measured, variables_in

Namer = Callable[[str], str]

_ADJECTIVES = ("has_size", "has_property", "has_color")
_OPERATIONS = {("..", 2): "range", ("|", 1): "size"}


def value_words(value: Argument, name: Namer) -> str:
    match value:
        case str():
            named = name(value)
            is_attribute_value = named == f"the {value}" and (value in PALETTE or value in WIDTHS)
            return value.replace("_", " ") if named == value or is_attribute_value else named
        case int():
            return number_word(value)
        case Variable("_"):
            return fill("logic.thing.any")
        case Term("", arguments):
            return join([value_words(each, name) for each in arguments])
        case Term(args=arguments) if arguments:
            return f"{value.name}({', '.join(value_words(each, name) for each in arguments)})"
    return str(value)


class Nouns:
    """What has been said of a rule so far. `draft` counts the mentions in an earlier wording."""

    def __init__(self, axiom: Axiom, name: Namer, draft: Counter[Variable] | None = None) -> None:
        self._axiom, self._name = axiom, name
        self._repeated = [variable for variable, count in (draft or {}).items() if count > 1]
        self.steps: frozenset[Argument] = frozenset(step_variables(axiom))
        self.only_subject = list(draft or ())[:1] == self._repeated  # so "it" is unambiguous
        self.now: Argument | None = None  # the step that needs no mention
        self.pending: set[Variable] = set()  # those of the clauses begun
        self.numbers = {
            variable
            for premise in axiom.body
            for part in parts(premise)
            if isinstance(part, Operation) or (isinstance(part, Comparison) and _is_numeric(part))
            for variable in variables_in(part)
        }
        totals = (p.guards for p in axiom.body if isinstance(p, Aggregate))
        self.numbers |= variables_in(*(bound for guards in totals for _, bound in guards))
        body, self._measures = measured(axiom, self.steps, self.numbers - self.steps)
        self.left = [premise for premise in body if not self.is_idle(premise)]  # unsaid
        self.mentions: Counter[Variable] = Counter()

    def is_idle(self, premise: Premise) -> bool:
        """Sorts, and the clause that marks a default, add nothing in English."""
        if isinstance(premise, Term) and premise.name in ("step", "object", "support", "action"):
            return all(isinstance(argument, Variable | Operation) for argument in premise.args)
        head = self._axiom.head
        return isinstance(head, Term) and premise == Not(head.complement())

    def bound(self, operator: str, value: Argument) -> str:
        template: str = templates()[f"logic.comparison.{operator}"]
        return template.format(self.say(value))

    def with_bounds(self, said: Statement) -> tuple[Statement, bool]:
        """`height(A,N), N > 4` reads as a height of "more than four"."""
        last = said.core.args[-1] if len(said.arguments) > 1 else None
        uses = [premise for premise in self.left if last in variables_in(premise)]
        bounds = [use for use in uses if isinstance(use, Comparison) and use.left == last]
        simple = bounds == uses and all(isinstance(bound.right, int) for bound in bounds)
        if (
            not bounds
            or not simple
            or last in self.mentions
            or last in variables_in(self._axiom.head)
        ):
            is_open = isinstance(last, Variable) and said.core.name.startswith("has_")
            return said, is_open or last in self.numbers
        self.left = [premise for premise in self.left if premise not in bounds]
        words = Verbatim(join([self.bound(bound.operator, bound.right) for bound in bounds]))
        return said._replace(core=Term(said.core.name, (*said.core.args[:-1], words))), True

    def say(self, value: Argument, pronoun: str = "some") -> str:
        if isinstance(value, Operation):
            operands = [self.say(operand) for operand in value.operands]
            key = _OPERATIONS.get((value.operator, len(operands)))
            key = key or (value.operator if len(operands) == 2 else "")
            return str(templates().get(f"logic.operation.{key}", "{text}")).format(
                *operands, text=value
            )
        if not isinstance(value, Variable):
            return value_words(value, self._name)
        if value in self.steps:
            return fill("logic.rule.the_step")
        if value == ANY:
            return fill("logic.thing.any")
        if measure := self._measures.get(value):
            subject = [self.say(each) for each in measure.arguments[:-1]]
            key = "its" if subject == [fill("logic.thing.it")] else "of" if subject else "alone"
            words = measure_words(measure.core.name)
            return fill(f"logic.thing.measure.{key}", measure=words, subject=join(subject))
        if value in self.numbers or self._is_attribute_value(value):
            return value.name
        self.mentions[value] += 1
        if self.mentions[value] > 1:
            return fill("logic.thing.it") if self.only_subject else value.name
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
        shapes = self._take("has_shape", variable)
        label = [variable.name] * (variable in self._repeated and not self.only_subject)
        if shapes or label:
            shape = shapes[0] if shapes else "object"
            kind = templates().get(f"logic.thing.{shape}", shape)
            noun = with_article(" ".join([*adjectives, kind, *label]))
        else:
            noun = f"{fill(f'logic.thing.{pronoun}')} {join(adjectives)}".strip()
        for surface in self._take("has_surface", variable):
            noun = fill("logic.thing.with", noun=noun, surface=with_article(surface))
        clauses = []
        while premise := next((p for p in self.left if self._can_fold(p, variable)), None):
            assert isinstance(premise, Term | Not)
            self.left.remove(premise)
            self.pending |= variables_in(premise)
            said, bounded = self.with_bounds(statement_of(premise, self.steps))
            clauses.append(predicate(said, self.say, "present", bounded))
            if " that " in clauses[-1]:
                break  # a further clause would seem to describe the inner noun
        if clauses:
            return fill("logic.thing.that", noun=noun, clauses=join(clauses))
        is_bare = pronoun == "subject" and noun == fill("logic.thing.subject")
        return fill("logic.thing.bare_subject") if is_bare else noun

    def _take(self, attribute: str, variable: Variable) -> list[str]:
        taken = [
            premise
            for premise in self.left
            if is_attribute(premise)
            and isinstance(premise, Term)
            and (premise.name, premise.args[0]) == (attribute, variable)
        ][: 1 if attribute == "has_shape" else None]
        self.left = [premise for premise in self.left if premise not in taken]
        return [attribute_words(str(premise.args[1])) for premise in taken]

    def _can_fold(self, premise: Premise, variable: Variable) -> bool:
        """A relative clause may bring in new variables, but refers to no other.

        Nor does it bring in a number or an attribute that is compared with another thing's.
        """
        if not isinstance(premise, Term | Not):
            return False
        said = statement_of(premise, self.steps)
        others = variables_in(*said.arguments[1:]) - {ANY}
        return (
            said.arguments[:1] == (variable,)
            and not said.is_action
            and said.step in (None, self.now)
            and not others & self.pending
            and not any(others & set(each.arguments) for each in self._measures.values())
            and not any(self._is_compared(other, premise) for other in others)
        )

    def _is_compared(self, value: Variable, source: Premise) -> bool:
        if value not in self.numbers and not self._is_attribute_value(value):
            return False
        uses = (p for p in self.left if p != source and value in variables_in(p))
        return any(not isinstance(use, Comparison) or len(variables_in(use)) > 1 for use in uses)


def _is_numeric(comparison: Comparison) -> bool:
    sides = (comparison.left, comparison.right)
    return comparison.operator not in ("=", "!=") or any(
        isinstance(s, int | Operation) for s in sides
    )


def is_attribute(premise: Premise) -> bool:
    return (
        isinstance(premise, Term)
        and premise.name in (*_ADJECTIVES, "has_shape", "has_surface")
        and not premise.negated
        and len(premise.args) == 2
        and isinstance(premise.args[1], str)
    )
