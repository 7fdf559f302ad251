"""One literal in English, as a subject and what is said of it."""

from collections.abc import Callable
from typing import NamedTuple

from ..world.logic import ANY, Argument, Not, Step, Term
from .catalog import fill, join, templates, with_article

Say = Callable[[Argument], str]

_STATICS = ("has_color", "has_size", "has_shape", "has_surface", "has_property", "object")


class Statement(NamedTuple):
    """A literal without its step. `core` is a fluent, a static, an action or a helper's atom."""

    core: Term
    denied: bool
    unknown: bool  # default negation
    is_action: bool
    step: Argument | None

    @property
    def arguments(self) -> tuple[Argument, ...]:
        """Those that English mentions, the subject first."""
        arguments = self.core.args
        is_relation = self.core.name == "relation" and len(arguments) == 3
        return arguments[1:] if is_relation or arguments[:1] == ("robot",) else arguments


def statement_of(literal: Term | Not, steps: frozenset[Argument] = frozenset()) -> Statement:
    """`steps` are the arguments known to be steps, which a helper predicate may carry anywhere."""
    term = literal.literal if isinstance(literal, Not) else literal
    timed = term.name in ("holds", "occurs") and len(term.args) == 2
    if timed:
        inner, step = term.args
        core = inner if isinstance(inner, Term) else Term("", (inner,))
        core = Term(inner) if isinstance(inner, str) else core
        return Statement(core, term.negated, term is not literal, term.name == "occurs", step)
    found = next((each for each in term.args if isinstance(each, Step) or each in steps), None)
    core = Term(term.name, tuple(each for each in term.args if each is not found))
    return Statement(core, term.negated, term is not literal, False, found)


def clause(statement: Statement, say: Say, form: str, bounded: bool = False) -> str:
    if statement.is_action:
        base, past = action_words(statement, say)
        tense = _tense(statement, form, closed=False)
        return _agree("occurs", tense, statement.denied).format(base=base, past=past)
    arguments = statement.arguments
    if statement.unknown and arguments[:1] == (ANY,):
        said = predicate(statement._replace(unknown=False), say, form, bounded)
        return f"{fill('logic.thing.none')} {said}"
    words = _words(statement.core.name)
    subject = say(arguments[0]) if arguments else fill("logic.unknown.proposition", words=words)
    return f"{subject} {predicate(statement, say, form, bounded)}"


def action_words(statement: Statement, say: Say) -> tuple[str, str]:
    """The action's base form and its past."""
    name, arguments = statement.core.name, statement.arguments
    if (name, len(arguments)) in (("pickup", 1), ("putdown", 2)):
        words = [
            say(argument)
            for argument in (arguments if ANY in arguments else dict.fromkeys(arguments))
        ]
        words += [fill("logic.thing.itself")] * (len(arguments) - len(words))
    else:
        name, words = "other", [say(statement.core if name else arguments[0])]
    if name == "pickup" and words == [fill("logic.thing.it")]:
        name = "pickup_it"
    base, past = templates()[f"logic.action.{name}"]
    return base.format(*words), past.format(*words)


def predicate(statement: Statement, say: Say, form: str, bounded: bool = False) -> str:
    """What a literal says of its subject: "is on the mug"."""
    name, denied = statement.core.name, statement.denied
    is_static = name in _STATICS or statement.step is None
    if is_static and form in ("past", "would"):
        form = "present"
    tense = _tense(statement, form, closed=name not in ("stable", "occluded"))
    if _is_several(statement.arguments[:1]) and f"logic.be.plural_{tense}" in templates():
        tense = f"plural_{tense}"
    denied ^= statement.unknown and not tense.startswith("known")
    # An attribute's value may be spelt like an object's id, as the shape "mug" is.
    has_a_value = name in _STATICS or measure_words(name) in templates()["logic.unknown.roles"]
    others = [
        attribute_words(each) if has_a_value and isinstance(each, str) else say(each)
        for each in statement.arguments[1:]
    ]
    template, words = _template(statement, say, bounded)
    if denied and (opposite := templates().get(f"logic.predicate.{name}_denied")):
        template, denied = opposite, False
    verb, space, rest = words.partition(" ")
    return template.format(
        "",
        *others,
        a1=with_article(others[0]) if others else "",
        others=join(others),
        words=words,
        a_words=with_article(words),
        be=_agree("be", tense, denied),
        have=_agree("have", tense, denied),
        verb=_agree("verb", tense, denied).format(verb=verb, stem=_stem(verb)) + space + rest,
        can=f"{_agree('can', 'present', denied)} {rest}",
    ).strip()


def attribute_words(value: str) -> str:
    words: str = templates().get(f"logic.attribute.{value}", _words(value))
    return words


def measure_words(name: str) -> str:
    words: str = templates().get(f"logic.measure.{name}", _words(name.removeprefix("has_")))
    return words


def _stem(verb: str) -> str:
    if verb.endswith("ies"):
        return f"{verb[:-3]}y"
    return verb[:-2] if verb.endswith(("ches", "shes", "sses", "xes")) else verb[:-1]


def _is_verb(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "as"))


def _is_comparative(word: str) -> bool:
    """Heavier, larger, bigger and taller, but not owner."""
    stems = (f"{word[:-3]}y" * word.endswith("ier"), word[:-1], word[:-2], word[:-3])
    return word.endswith("er") and any(s[-1:] == "y" or s in _adjectives() for s in stems)


def _adjectives() -> list[str]:
    words: list[str] = templates()["logic.unknown.adjectives"]
    return words


def _is_several(subject: tuple[Argument, ...]) -> bool:
    return any(isinstance(each, Term) and not each.name and each.args[1:] for each in subject)


def is_adjective(name: str) -> bool:
    last = name.rpartition("_")[2]
    endings = tuple(templates()["logic.unknown.adjective_endings"])
    return last in _adjectives() or (last.endswith(endings) and not last.endswith(("oy", "ay")))


def _tense(statement: Statement, form: str, closed: bool) -> str:
    """Where nothing can be unknown, "not known to be" is simply "is not"."""
    if statement.unknown and (statement.denied or not closed):
        return "known_past" if form == "past" else "known"
    return form if f"logic.be.{form}" in templates() else "present"


def _agree(verb: str, tense: str, denied: bool) -> str:
    forms: list[str] = templates()[f"logic.{verb}.{tense}"]
    return forms[denied]


def _template(statement: Statement, say: Say, bounded: bool) -> tuple[str, str]:
    """A template and the words of the predicate's name."""
    name, count, known = statement.core.name, len(statement.arguments), templates()
    if name == "relation" and count == 2:
        relation = statement.core.args[0]
        if found := known.get(f"logic.relation.{relation}"):
            return found, ""
        return known["logic.unknown.relation"], say(relation)
    found = bounded and known.get(f"logic.predicate.{name}_bounded")
    found = found or known.get(f"logic.predicate.{name}")
    if found and count == 1 + found.count("1}") + found.count("2}"):
        return found, ""
    first, _, rest = name.partition("_")
    words = _words(rest if first in ("has", "is") and rest else name)
    last = words.rpartition(" ")[2]
    prepositions = known["logic.unknown.prepositions"]
    if count == 0:
        kind = "proposition_holds"
    elif first == "can" and rest and count < 3:
        kind = "able" if count == 1 else "able_to"
    elif (
        count == 1 and rest and (first in ("do", "dont", "no", "never", "must") or _is_verb(first))
    ):
        kind = "deed" if _is_verb(first) else "marked"
    elif count == 1:
        quality = is_adjective(name) or first in ("too", "not", *prepositions) or not name
        kind = "possession" if first == "has" else "adjective" if quality else "noun"
        words = words or "true"
    elif count > 2:
        kind = "tuple"
    elif _is_verb(first) and (not rest or last in prepositions) and not bounded:
        kind = "verb"
    elif last in prepositions:
        kind = "link"
    elif words in known["logic.unknown.roles"]:
        kind = "role"
    elif first == "has" or bounded or isinstance(statement.arguments[1], int):
        kind = "attribute"
    elif _is_comparative(last):
        kind = "comparative"
    else:
        kind = "same" if first == "same" else "shared" if last.endswith("ible") else "tuple"
    return known[f"logic.unknown.{kind}"], words


def _words(name: str) -> str:
    return name.replace("_", " ").strip()
