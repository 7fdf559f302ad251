"""English for any literal and any rule, including predicates that no template mentions."""

from functools import lru_cache, partial

from ..world.logic import Axiom, Not, Term, parts
from .catalog import fill, templates
from .logic_literals import clause, predicate, statement_of
from .logic_nouns import Namer, Nouns, value_words
from .logic_rules import RuleSentence


def describe_literal(literal: Term | Not, name: Namer, form: str = "") -> str:
    """A literal, fluent or static as a clause.

    The forms are those of `[logic.be]`. A final "predicate" omits the subject: "past predicate".
    """
    words = predicate if form.endswith("predicate") else clause
    tense = form.removesuffix("predicate").strip() or "present"
    return words(statement_of(literal), partial(value_words, name=name), tense)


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
    draft = Nouns(axiom, name)
    RuleSentence(axiom, draft).text()
    text = RuleSentence(axiom, Nouns(axiom, name, draft.mentions)).text()
    if form != "reported":
        return text[:1].upper() + text[1:]
    for opening, reported in templates()["logic.rule.reported"]:
        if text.startswith(opening):
            return f"{reported}{text.removeprefix(opening)}"
    return fill("logic.rule.that", rule=text)
