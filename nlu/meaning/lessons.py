"""Teaching and forgetting, and what people report."""

from dataclasses import replace
from typing import Literal

from ...world import requests as told
from ...world.goals import Beside, Rests
from ...world.logic import Axiom, Term, relation
from ...world.requests import Claim, Declined, Request
from ...world.scene import HAND
from ..grammar.tree import Node, Said
from .axioms import MOST_AXIOMS, forbid, generally, is_general, rules
from .claims import claims_of
from .context import Context, Trouble, requests, unknown_word
from .deeds import deeds
from .goals import held_back
from .objects.descriptions import find, said_of
from .objects.matching import has_color
from .objects.referents import one, several
from .scene_questions import whether

Kind = Literal["rule", "name", "word", "property", "any"]
_QUANTIFIERS = ("a ", "an ", "all ", "every", "each ", "some ", "another ")


def _rule(context: Context, axioms: list[Axiom]) -> told.TeachRule:
    if not 0 < len(axioms) <= MOST_AXIOMS:
        raise Trouble(Declined("out_of_scope"))
    first, *more = dict.fromkeys(replace(axiom, source=context.sentence) for axiom in axioms)
    return told.TeachRule(first, tuple(more))


@requests
def _teach_rule(context: Context, rule: Node) -> Request:
    try:
        request = _rule(context, rules.of(context, rule))
    except Trouble as trouble:
        if isinstance(trouble.request, Declined) and trouble.request.cause == "out_of_scope":
            raise Trouble(Declined("no_such_rule")) from trouble
        raise
    if rule.name != "only_there" or rule.args[1].name != "onto":
        return request
    try:
        things = find(context, rule.args[0], "mention").ids
        supports = find(context, rule.args[1].args[0], "mention").ids
    except Trouble:
        return request  # nothing here is of that kind yet
    pairs = (Rests(thing, base) for thing in things for base in supports if thing != base)
    return replace(request, wanted=tuple(pairs))


@requests
def _both_lessons(context: Context, fact: Node, rest: Node) -> Request:
    """ "The mug is fragile, so never move it"."""
    first = _stated(context, fact)
    if isinstance(first, told.TeachProperty):
        context.group = first.things
        then = requests.of(context, rest)
        if isinstance(then, told.TeachProperty | told.TeachRule):
            return replace(first, then=then)
    raise Trouble(Declined("ambiguous"))


@requests
def _prohibit(context: Context, deed: Node, said: Said) -> Request:
    """ "Don't move fragile things" is a rule; "don't move the mug" is for now."""
    if _is_about_any(deed) and said.text != "do not move anything":
        return _rule(context, forbid(context, deed, "always"))
    try:
        deeds.of(context, deed)  # so that "it" can point back at what was named
    except Trouble:
        context.cost += 1
    return Declined("negated", said.raw)


def _is_about_any(deed: Node) -> bool:
    things = [part for part in deed.args if isinstance(part, Node)]
    things += [part.args[0] for part in things if part.name == "onto"]
    return any(map(is_general, things)) or (deed.name == "put" and deed.args[0] is None)


@requests
def _allow(context: Context, deed: Node) -> Request:
    """ "You can put things on the mug again" takes a rule back; it asks for no move."""
    things = deed.args[0] if deed.args else None
    if not (things and is_general(things)) or said_of(things).text.startswith(_QUANTIFIERS):
        raise Trouble(Declined("ambiguous"))
    return told.Forget("rule", axiom=forbid(context, deed, "always")[0])


@requests
def _teach_name(context: Context, thing: Node, title: Said) -> Request:
    vocabulary = context.vocabulary
    id, words = one(context, thing), title.text.split()
    if all(word in vocabulary.lexicon.reserved for word in words) and title.text not in ("a", "i"):
        raise Trouble(Declined("reserved_word", title.raw))
    if title.text in vocabulary.lexicon.colors:
        colored = [t for t in context.scene.things if has_color(context, t, title.text, False)]
        if colored and id not in colored:
            raise Trouble(Declined("reserved_word", title.raw))
    # "Call the mug red" or "name the pig please" are more likely something else.
    context.cost += 0.3 * all(map(vocabulary.knows, words))
    return told.TeachName(id, title.raw)


@requests
def _proper_name(context: Context, thing: Node, title: Said) -> Request:
    """ "The pig is Percy": only the capital tells a name from a property."""
    if not title.raw.istitle() or any(map(context.vocabulary.knows, title.text.split())):
        raise Trouble(told.NotUnderstood("grammar", title.raw))
    return _teach_name(context, thing, title)


@requests
def _teach_word(context: Context, word: Said, meaning: Said) -> Request:
    vocabulary = context.vocabulary
    if any(part in vocabulary.lexicon.reserved for part in word.text.split()[:1]):
        context.cost += 2
        raise Trouble(Declined("reserved_word", word.raw))
    # Of "from now on snag", the known words are more likely the sentence's own.
    context.cost += sum(map(vocabulary.knows, word.text.split()[:-1]))
    for part in meaning.text.split():
        if not vocabulary.knows(part):
            raise unknown_word(part)
    # In "yoink means pick something up", the something marks where the object goes.
    parts = meaning.text.removeprefix("to ").split()
    verb = [part for part in parts if part not in ("something", "things", "it")] or parts
    lemma = vocabulary.lexicon.lemmas.get(verb[0], verb[0]) if verb[0].endswith("ing") else verb[0]
    slotted = len(parts) <= 3 or parts[1] not in verb
    return told.TeachWord(word.text, " ".join([lemma, *verb[1:]] if slotted else parts))


@requests
def _stated(context: Context, fact: Node) -> Request:
    things, state, tense = fact.args
    inner = state.args[0] if state.name == "no" else state
    if context.asked or tense == "past":
        return whether(context, fact, None)
    if inner.name == "fluent" and is_general(things):
        return _rule(context, generally(context, things, state, "always"))
    if inner.name in ("related", "on_table") and is_general(things):
        return whether(context, fact, None)
    claims = claims_of(context, things, state)
    if claims[0].fluent.name != "has_property":
        return told.Report(claims[-1])
    ids = tuple(str(claim.fluent.args[0]) for claim in claims)
    return told.TeachProperty(ids, str(claims[0].fluent.args[1]), claims[0].true)


@requests
def _reported(context: Context, tree: Node, said: Said) -> Request:
    if said.text.split()[1].endswith("ing") and said.text.startswith(("i ", "we ")):
        raise Trouble(Declined("reported", said.raw))  # "I like putting ...", with "like" an aside
    deed = deeds.of(context, tree)
    context.cost = min(context.cost, 1.0)
    for part in deed.conditions:
        if isinstance(part, Beside):
            return told.Report(Claim(relation(part.relation, part.thing, part.reference)))
        if isinstance(part, Rests) and part.support != HAND:
            return told.Report(Claim(relation("on", part.thing, part.support)))
    if deed.verb in ("move", "putdown", "arrange") and deed.things:
        return told.Where(deed.things)
    return Declined("own_voice" if context.situation.spoken else "reported", said.raw)


@requests
def _list_rules(context: Context) -> Request:
    return told.ListRules()


@requests
def _list_lessons(context: Context, kind: Kind, word: Said | None) -> Request:
    return told.ListRules(kind, word=word.text if word else None)


@requests
def _rules_about(context: Context, thing: Node) -> Request:
    return told.ListRules("rule", one(context, thing))


@requests
def _forget(context: Context, kind: Kind) -> Request:
    return told.Forget(kind)


@requests
def _forget_that(context: Context) -> Request:
    lessons = told.TeachName | told.TeachWord | told.TeachProperty | told.TeachRule
    discourse = context.discourse
    if isinstance(discourse.last, lessons):
        return told.Forget()
    # After a refusal it is the rule that stood in the way. An older lesson is never lost so.
    refused = isinstance(discourse.last, told.Command | told.WhyNot) and not discourse.changed
    if refused and discourse.rules and not discourse.pending:
        return told.Forget("rule", axiom=discourse.rules[-1])
    return told.Control("cancel")


@requests
def _forget_all(context: Context, kind: Kind) -> Request:
    return told.Forget(kind, everything=True)


@requests
def _forget_about(context: Context, things: Node) -> Request:
    if is_general(things):
        # A rule about cylinders, or about red things, is one that has that word in it.
        premises = forbid(context, Node("touch", (things,)), "always")[0].body
        statics = [p for p in premises if isinstance(p, Term) and p.name.startswith("has_")]
        if statics:
            return told.Forget("rule", word=str(statics[-1].args[1]))
    return told.Forget("rule", thing=several(context, things)[0])


@requests
def _forget_rule(context: Context, rule: Node) -> Request:
    axiom = rules.of(context, rule)[0]
    if (held := held_back(context)) and not held.isdisjoint(context.mentioned):
        return told.Permit(held)  # it was said of one command only
    return told.Forget("rule", axiom=axiom)


@requests
def _forget_fact(context: Context, fact: Node) -> Request:
    things, state, _ = fact.args
    if state.name == "fluent":
        return _forget_rule(context, Node("generally", (things, state, "always")))
    fluent: Term = claims_of(context, things, state)[0].fluent
    if fluent.name != "has_property":
        raise Trouble(Declined("out_of_scope"))
    return told.Forget("property", thing=str(fluent.args[0]), word=str(fluent.args[1]))


@requests
def _forget_name(context: Context, thing: Node) -> Request:
    return told.Forget("name", thing=one(context, thing))


@requests
def _forget_word(context: Context, word: Said) -> Request:
    vocabulary = context.vocabulary
    for id, thing in context.scene.things.items():
        if thing.nickname and " ".join(vocabulary.words_of(thing.nickname)) == word.text:
            return told.Forget("name", thing=id)
    if word.text not in context.situation.words and all(map(vocabulary.knows, word.text.split())):
        raise Trouble(told.NotUnderstood("grammar", word.raw))
    return told.Forget("word", word=word.text)
