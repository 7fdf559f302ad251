"""The chain from a belief down to what was observed, told, done, learned or guessed."""

from collections.abc import Sequence
from functools import partial

from .....asp.analysis.absences import Shortfall, shortfall
from .....asp.analysis.analyzer import Beliefs
from .....asp.analysis.patterns import covers, is_ground
from .....asp.state import tower_numbers
from .....world.answers import Message, ProofLine, Ref, Slot, message
from .....world.explanations import Derivation, Guess
from .....world.geometry import CONVERSE, gap
from .....world.logic import ANY, Axiom, Not, Origin, Term, holds, relation
from .....world.requests import Claim
from ...session import Session
from .citing import added_rules, citation, proof_line, sentence
from .explanation import Explanation, explanation
from .facts import MOST_FACTS_SAID, Tense, facts_phrase, is_lasting, tensed, things_in
from .sources import source_clauses

_MOST_RULES_SAID = 3
_OBSERVED = ("has_color", "has_shape", "has_size", "has_surface")
_DISTANCES = ("near", "next_to", "far", "touching", "not_touching")


def grounds_of(
    session: Session, beliefs: Beliefs, proofs: Sequence[Derivation], tense: Tense
) -> Explanation:
    """Why these literals are believed."""
    nodes = list(dict.fromkeys(node for proof in proofs for node in proof.walk()))
    absent = _absences(beliefs, nodes, session.detail == "full")
    context = [found for node in nodes for found in _instead(beliefs, node)]
    leaves = dict.fromkeys(
        node.literal for proof in (*proofs, *context) for node in proof.walk() if node.axiom is None
    )
    rules = added_rules(proofs)
    stated = [node.literal for node in nodes if node.axiom and not node.axiom.body]
    clauses: list[Slot] = [*source_clauses(list(leaves), beliefs.moment, tense)]
    clauses += filter(None, (_distance(beliefs, node, tense) for node in nodes))
    if unseen := [each for each in absent if _is_about_resting(each)]:
        key = "source.plain.present" if tense == "would" else "source.attribute.present"
        clauses.append(message(key, facts=facts_phrase(unseen, tense)))
    if unshown := [each for each in absent if each not in unseen]:
        clauses.append(facts_phrase(unshown, tense))
    inferred = [proof.literal for proof in proofs if proof.axiom and proof.axiom.body]
    if not clauses:
        cited = rules or [proof.axiom for proof in proofs if proof.axiom]
        clauses, rules, inferred = [citation(rule) for rule in cited[:1]], cited[1:], []
    if inferred and session.detail != "brief":
        steps = [n.literal for n in reversed(nodes) if _is_worth_saying(n) and n not in proofs]
        concluded = facts_phrase([*steps[-_MOST_RULES_SAID:], *inferred], tense)
        said = [message("belief.inferred", grounds=_set_off(clauses), claims=concluded)]
    else:
        said = [message("belief.given", grounds=_set_off(clauses))]
    told = 0 if session.detail == "brief" else _MOST_RULES_SAID
    said += (sentence(citation(rule)) for rule in rules[:told])
    used = list(dict.fromkeys(node.axiom for node in nodes if node.axiom and node.axiom.body))
    return explanation(
        "belief",
        *said,
        literals=(*leaves, *stated, *(proof.literal for proof in proofs)),
        proof=(proof_line(proof, beliefs.moment, tense) for proof in (*proofs, *context)),
        deeper=partial(origin_of_rules, rules[told:] if rules else used),
    )


def grounds_of_literals(
    session: Session,
    beliefs: Beliefs,
    literals: Sequence[Term],
    tense: Tense,
    rules: Sequence[Axiom] = (),
    absent: Sequence[Term] = (),
) -> Explanation:
    """How what an earlier answer cited is known, and where its rules come from."""
    denials = [each.complement() for each in absent if is_ground(each) and not is_lasting(each)]
    proofs = [each[0] for each in beliefs.prove(*[*literals, *denials][:MOST_FACTS_SAID]).values()]
    inner = {node.literal for proof in proofs for each in proof.because for node in each.walk()}
    proofs = [proof for proof in proofs if proof.literal not in inner]
    found = grounds_of(session, beliefs, proofs, tense) if proofs else explanation("belief")
    for literal in absent[:_MOST_RULES_SAID]:
        if (lack := shortfall(beliefs, literal)).rules:
            found = found.joined(grounds_of_shortfall(session, beliefs, literal, lack, tense))
        elif is_lasting(literal) and literal.name not in _OBSERVED:
            found = found.then(message("belief.never_told", claim=literal))
    added = [rule for rule in rules if rule.origin is not Origin.BUILT_IN]
    if not found.messages:
        return origin_of_rules(rules)
    return found.joined(origin_of_rules(added)) if added else found


def grounds_of_shortfall(
    session: Session, beliefs: Beliefs, literal: Term, lack: Shortfall, tense: Tense
) -> Explanation:
    """Why a helper predicate does not hold: the rules that could give it, and what they lack."""
    facts = lack.premises
    key = "belief.falls_short" if facts else "belief.no_rule_applies"
    said = message(key, claim=tensed(Not(literal), tense), facts=facts_phrase(facts, tense))
    rules = lack.rules[: 0 if session.detail == "brief" else _MOST_RULES_SAID]
    return explanation(
        "belief",
        said,
        *(sentence(citation(rule)) for rule in rules),
        literals=lack.facts,
        about=things_in(literal),
        deeper=partial(grounds_of_literals, session, beliefs, lack.facts, tense),
    )


def origin_of_rules(rules: Sequence[Axiom]) -> Explanation:
    if not rules:
        return explanation("belief", message("belief.no_deeper"))
    said = [sentence(citation(rule)) for rule in rules[:_MOST_RULES_SAID]]
    return explanation("belief", *said)


def guessed(guesses: Sequence[tuple[Term, Guess]], tense: Tense) -> Explanation:
    """Labels that come from the network, with how sure it is and the region it looked at."""
    claims = [Claim(fluent, guess.true) for fluent, guess in guesses]
    region = tuple(dict.fromkeys(thing for _, guess in guesses for thing in guess.region))
    said = message(
        "belief.network",
        claims=facts_phrase([claim_term(claim) for claim in claims], tense),
        region=tuple(map(Ref, region[:MOST_FACTS_SAID])) or message("belief.the_scene"),
        percent=round(100 * min(guess.confidence for _, guess in guesses)),
    )
    return explanation("belief", said, about=region, proof=[ProofLine(said)])


def claim_term(claim: Claim) -> Term:
    """A claim in the shape of a literal, for wording only."""
    if claim.fluent.name.startswith("has_"):
        return claim.fluent if claim.true else claim.fluent.complement()
    return holds(claim.fluent, ANY, claim.true)


def claim_phrase(claim: Claim, tense: Tense) -> Message:
    return tensed(claim_term(claim), tense)


def _is_worth_saying(node: Derivation) -> bool:
    """A conclusion on the way that is more than another way to say what rests on what."""
    inner = node.literal.args[0] if node.literal.name == "holds" else None
    is_spatial = isinstance(inner, Term) and inner.name in ("relation", "tower_height")
    return bool(node.axiom and node.axiom.body) and not is_spatial


def _absences(beliefs: Beliefs, nodes: Sequence[Derivation], everything: bool) -> list[Not]:
    """What had to be missing for these rules to fire."""
    book, found = beliefs.analyzer.book, []
    for node in nodes:
        missing = list(node.absent)
        if node.axiom and node.axiom.is_default and not node.because and not missing:
            missing = [node.literal.complement()]
        for literal in missing:
            simpler = book.unfolded(literal)
            restates = simpler == node.literal.complement() and bool(
                _distance(beliefs, node, "present") or _instead(beliefs, node)
            )
            if not restates and (everything or not node.because or literal.name[:4] != "has_"):
                found.append(Not(simpler))
    return list(dict.fromkeys(found))


def _is_about_resting(absent: Not) -> bool:
    return covers(holds(relation("on", ANY, ANY), ANY), absent.literal)


def _is_presumed(node: Derivation) -> bool:
    return not node.because and node.axiom is not None and node.axiom.origin is Origin.BUILT_IN


def _distance(beliefs: Beliefs, node: Derivation, tense: Tense) -> Message | None:
    """How far apart two objects stand, where that is why no relation of distance was seen."""
    scene = beliefs.moment.scene
    match node.literal:
        case Term("holds", (Term("relation", (name, str(a), str(b))), _)) if name in _DISTANCES:
            towers = tower_numbers(scene)
            if _is_presumed(node) and {a, b} <= towers.keys() and towers[a] != towers[b]:
                apart = round(100 * gap(scene, a, b))
                return message(f"belief.apart.{tense}", thing=Ref(a), other=Ref(b), cm=apart)
    return None


def _set_off(clauses: Sequence[Slot]) -> Slot:
    """Clauses that have an "and" of their own read better with a comma between them."""
    first, *rest = clauses
    key = "fact.comma" if rest[1:] else "fact.comma_and"
    return message(key, first=first, rest=_set_off(rest)) if rest else first


def _instead(beliefs: Beliefs, node: Derivation) -> list[Derivation]:
    """Where a literal is false merely because nothing shows it, what is true in its place."""
    if not _is_presumed(node) or _distance(beliefs, node, "present"):
        return []
    match node.literal:
        case Term("holds", (Term("relation", (name, thing, reference)), step), True):
            sides = CONVERSE if name in CONVERSE or name == "directly_behind" else ()
            choices = [
                [relation(side, thing, reference) for side in sides],
                [Term("in_hand", ("robot", each)) for each in (thing, reference)],
                [relation("on", thing, ANY), relation("on", reference, ANY)],
            ]
        case Term("holds", (Term(name, (thing, *rest)), step), True) if name != "stable":
            choices = [[Term(name, (thing, ANY))] if rest else [relation("on", thing, ANY)]]
        case _:
            return []
    for fluents in choices:
        if found := beliefs.prove(*(holds(fluent, step) for fluent in fluents)):
            return [group[0] for group in found.values()]
    return []
