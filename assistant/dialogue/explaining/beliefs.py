"""Whether something is so, and why the robot believes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress, groupby, tee

from ....asp.analysis.absences import shortfall
from ....asp.analysis.analyzer import Beliefs, is_static
from ....asp.analysis.obstacles import underlying
from ....world.answers import Message, Ref, message
from ....world.explanations import Derivation, Guess
from ....world.goals import Goal
from ....world.history import Episode, Moment
from ....world.logic import ANY, Term
from ....world.requests import Claim, WhatHas, When, Whether, WhyBelieve
from ..session import Session
from .composing.citing import added_rules, citation, proof_line
from .composing.explanation import Explanation, explanation
from .composing.facts import Tense, at_step, facts_phrase, things_in
from .composing.grounds import claim_phrase, claim_term, grounds_of, grounds_of_shortfall, guessed
from .composing.locating import no_such_step, now, step_in

_MOST_NAMED = 12
_MOST_GUESSES = 40  # each takes a drawing and a pass through the network
_GUESSABLE = ("stable", "occluded")


@dataclass(frozen=True, slots=True)
class Finding:
    """What the robot makes of one fluent: by the rules, else by the network, else nothing."""

    fluent: Term
    true: bool | None
    proofs: tuple[Derivation, ...] = ()  # with `true` None, the two sides of a contradiction
    guess: Guess | None = None

    @property
    def claim(self) -> Claim:
        return Claim(self.fluent, bool(self.true))


def findings(session: Session, beliefs: Beliefs, fluents: Sequence[Term]) -> list[Finding]:
    asked = fluents
    if len(fluents) > _MOST_NAMED and all(len(fluent.args) == 1 for fluent in fluents):
        asked = list({Term(fluent.name, (ANY,)) for fluent in fluents})
    literals = [literal for fluent in asked for literal in beliefs.spellings(fluent)]
    proofs = beliefs.prove(*literals, *(literal.complement() for literal in literals))
    found, guesses_left = [], _MOST_GUESSES
    for fluent in fluents:
        spellings = beliefs.spellings(fluent)
        known = (each for each in spellings if each in proofs or each.complement() in proofs)
        literal = next(known, spellings[0])
        sides = (literal, literal.complement())
        best = tuple(proofs[side][0] for side in sides if side in proofs)
        if best:
            found.append(Finding(fluent, sides[0] in proofs if len(best) == 1 else None, best))
        elif is_static(fluent):
            actual = beliefs.prove(Term(fluent.name, (fluent.args[0], ANY)[: len(fluent.args)]))
            telling = fluent.name != "has_property"
            found.append(Finding(fluent, False, tuple(p[0] for p in actual.values() if telling)))
        elif fluent.name in _GUESSABLE and (guesses_left := guesses_left - 1) >= 0:
            guess = session.guess(fluent, beliefs.moment.scene)
            found.append(Finding(fluent, guess.true if guess else None, guess=guess))
        else:
            found.append(Finding(fluent, None))
    return found


def why_believe(session: Session, request: WhyBelieve) -> Explanation:
    assert request.claim is not None
    claim = request.claim
    is_past = (request.past or request.when is not None) and bool(session.episodes)
    located = _believed_when(session, claim, request.when) if is_past else None
    if located is None and isinstance(request.when, int) and request.when:
        return explanation("belief", no_such_step(session, of_action=False))
    beliefs = located or session.beliefs(now(session))
    tense: Tense = "past" if located else "present"
    (finding,) = findings(session, beliefs, [claim.fluent])
    answer = grounds_of_findings(session, beliefs, [finding], tense)
    answer = replace(answer, about=(*answer.about, *things_in(claim.fluent)))
    if finding.true in (claim.true, None):
        return answer
    doubted = claim_phrase(claim, "past" if is_past else "present")
    if located:
        doubted = at_step(doubted, beliefs.moment.step)
    key = "belief.false_premise." + ("then" if located else "ever" if is_past else "now")
    opening = message(key, claim=doubted)
    return grounds_of_findings(session, beliefs, [finding], tense, opening)


def grounds_of_findings(
    session: Session,
    beliefs: Beliefs,
    found: Sequence[Finding],
    tense: Tense,
    correction: Message | None = None,
) -> Explanation:
    about = [thing for finding in found for thing in things_in(finding.fluent)]
    answer = explanation("belief", *filter(None, [correction]), about=about)
    if proofs := [proof for each in found if each.true is not None for proof in each.proofs]:
        grounds = grounds_of(session, beliefs, proofs, tense)
        if correction:  # what follows is no longer the answer to a "why"
            first = grounds.messages[0]
            grounds = replace(
                grounds,
                messages=(replace(first, key=f"{first.key}_instead"), *grounds.messages[1:]),
            )
        answer = answer.joined(grounds)
    if guesses := [(each.fluent, each.guess) for each in found if each.guess]:
        answer = answer.joined(guessed(guesses, tense))
    for finding in [each for each in found if each.true is None or not (each.proofs or each.guess)][
        :3
    ]:
        answer = answer.joined(_undecided(session, beliefs, finding, tense))
    return answer


def whether(session: Session, request: Whether) -> Explanation:
    beliefs, tense = session.beliefs(now(session)), "present"
    if request.when is not None:
        if (found := next(_moments(session, request.when), None)) is None:
            return explanation("scene_question", no_such_step(session, of_action=False))
        beliefs, tense = session.analyzer(found[0].axioms).beliefs(found[1]), "past"
    return verdict(session, beliefs, request.claims, tense)  # type: ignore[arg-type]


def verdict(
    session: Session, beliefs: Beliefs, claims: Sequence[Claim], tense: Tense
) -> Explanation:
    """Yes, no or "I don't know", with the findings that decide it."""
    found = findings(session, beliefs, [claim.fluent for claim in claims])
    against = [f for f, claim in zip(found, claims, strict=True) if f.true is (not claim.true)]
    against = [each for each in against if each.proofs] or against
    unknown = [each for each in found if each.true is None]
    deciding = against or unknown or found
    grounds = grounds_of_findings(session, beliefs, deciding, tense)
    answer = replace(grounds, kind="scene_question")
    if unknown and not against:
        return answer
    said = facts_phrase([claim_term(each.claim) for each in deciding], tense)
    key = "no" if against else "yes"
    if guesses := [each.guess for each in deciding if each.guess]:
        percent = round(100 * min(guess.confidence for guess in guesses))
        judged = _refs([each for each in deciding if each.guess])
        share = "sure" if len(judged) == len(deciding) else "partly_sure"
        messages = [
            message(f"whether.guessed_{key}", claims=said),
            message(f"whether.{share}", things=judged, percent=percent),
        ]
    else:
        messages = [message(f"whether.{key}", claims=said)]
        if session.detail != "brief":
            messages += _by_rule(session, beliefs, deciding, tense)
    deeper = partial(grounds_of_findings, session, beliefs, deciding, tense)
    return replace(answer, messages=tuple(messages), deeper=deeper)


def what_has(session: Session, request: WhatHas) -> Explanation:
    beliefs = session.beliefs(now(session))
    things = [t for t in session.scene.things if request.among is None or t in request.among]
    found = findings(session, beliefs, [Term(request.fluent, (thing,)) for thing in things])
    having = [each for each in found if each.true is request.true]
    quality = claim_term(Claim(Term(request.fluent, (ANY,)), request.true))
    said = [message("yes" if having else "no")] * (request.form == "whether")
    unknown = [each for each in found if each.true is None]
    if not having:
        key = "none_known" if unknown else "nothing" if request.among is None else "none"
        said = said * (not unknown) + [message(f"having.{key}", quality=quality)]
    elif request.form == "count" or len(having) > _MOST_NAMED:
        said.append(message("having.count", count=len(having), quality=quality))
    else:
        said.append(
            message("having.these", things=_refs(having), count=len(having), quality=quality)
        )
    if guesses := sum(bool(each.guess) for each in having or found):
        said.append(message("having.guessed", count=guesses))
    if unknown:
        said.append(message("having.unknown", count=len(unknown), things=_refs(unknown[:1])))
    deciding = (having or found)[:_MOST_NAMED]
    proofs = [proof for each in having or found for proof in each.proofs if each.true is not None]
    return explanation(
        "scene_question",
        *said,
        literals=(proof.literal for proof in proofs if having),
        about=(thing.id for thing in _refs(having)),
        proof=(proof_line(proof, beliefs.moment, "present") for proof in proofs[:_MOST_NAMED]),
        deeper=partial(grounds_of_findings, session, beliefs, deciding, "present")
        if deciding
        else None,
    )


def _by_rule(
    session: Session, beliefs: Beliefs, found: Sequence[Finding], tense: Tense
) -> list[Message]:
    """The immediate reason for a verdict on stability or the like, and any second opinion."""
    finding = found[0]
    proof = finding.proofs[0] if finding.proofs else None
    if proof is None or proof.axiom is None or not proof.because:
        return []
    if finding.fluent.name not in (*_GUESSABLE, "clear"):
        return []
    proofs = (each.proofs[0] for each in found if each.proofs)
    premises = list(dict.fromkeys(fact for each in proofs for fact in underlying(each)))
    said = [message("whether.since", facts=facts_phrase(premises, tense))]
    guess = proof.axiom.is_default and session.guess(finding.fluent, beliefs.moment.scene)
    if guess and guess.true is not finding.true:
        said.append(message("whether.dissent", percent=round(100 * guess.confidence)))
    return said


def _undecided(session: Session, beliefs: Beliefs, finding: Finding, tense: Tense) -> Explanation:
    claim = claim_phrase(Claim(finding.fluent), tense)
    if not finding.proofs:
        for literal in beliefs.spellings(finding.fluent):
            if finding.true is False and (ended := _when_it_ended(beliefs, literal)):
                return grounds_of(session, beliefs, [ended], tense)
            if finding.true is False and (lack := shortfall(beliefs, literal)).rules:
                return grounds_of_shortfall(session, beliefs, literal, lack, tense)
        key = "belief.unknown" if finding.true is None else "belief.never_told"
        return explanation("belief", message(key, claim=claim))
    rules = tuple(citation(rule, False) for rule in added_rules(finding.proofs)[:2])
    proof = (proof_line(each, beliefs.moment, tense) for each in finding.proofs)
    return explanation("belief", message("belief.conflict", claim=claim, rules=rules), proof=proof)


def _when_it_ended(beliefs: Beliefs, literal: Term) -> Derivation | None:
    """The latest effect that made a rule file's own fluent false."""
    book = beliefs.analyzer.book
    if literal.name != "holds" or not book.matching(literal.complement()):
        return None
    proofs = beliefs.prove(book.at_step(literal.complement(), ANY))
    latest = max(proofs, key=lambda each: int(str(each.args[-1])), default=None)
    return proofs[latest][0] if latest else None


def _moments(session: Session, when: When) -> Iterator[tuple[Episode, Moment]]:
    """The moments that `when` may mean: the latest goal first, each from its start."""
    worked_on = (e for e in reversed(session.episodes) if e.actions and e.outcome != "previewed")
    for episode in worked_on:
        step = step_in(episode, when, of_action=False)
        for each in range(len(episode.states)) if when is None else [step] * (step is not None):
            yield episode, episode.at(each or 0)
    if session.latest_motion is None and when in (0, "start", "end"):
        still = Episode(Goal(()), session.axioms, (session.first_scene,), (), "reached")
        yield still, still.at(0)


def _believed_when(session: Session, claim: Claim, when: When) -> Beliefs | None:
    """Where the claim held, in the latest goal that has such a step; else the step named."""
    literal = claim_term(claim)
    for axioms, alike in groupby(_moments(session, when), lambda found: found[0].axioms):
        analyzer = session.analyzer(axioms)
        moments, tried = tee(moment for _, moment in alike)
        if found := next(compress(moments, analyzer.truths(literal, tried)), None):
            return analyzer.beliefs(found)
    named = next(_moments(session, when), None) if when is not None else None
    return session.analyzer(named[0].axioms).beliefs(named[1]) if named else None


def _refs(found: Sequence[Finding]) -> tuple[Ref, ...]:
    return tuple(Ref(str(each.fluent.args[0])) for each in found)
