"""Rules and derivations as parts of a sentence."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import PurePath

from .....world.answers import Message, ProofLine, Slot, message
from .....world.explanations import Derivation
from .....world.history import Moment
from .....world.logic import Axiom, Not, Origin, Term
from .facts import Tense, facts_phrase, is_lasting, tensed
from .sources import source_sentence

_DEEPEST_PROOF = 24


def citation(axiom: Axiom, with_evidence: bool = True) -> Message:
    """A rule, with where it comes from: "you told me never to ..."."""
    if axiom.origin is Origin.FILE:
        path, _, line = axiom.source.rpartition(":")
        key = "cite.file" if axiom.body or axiom.head is None else "cite.file_fact"
        return message(key, rule=axiom, file=PurePath(path).name, line=line)
    said = message(f"cite.{axiom.origin.name.lower()}", rule=axiom)
    if not (with_evidence and (evidence := axiom.evidence)):
        return said
    key = "cite.own_evidence" if evidence.own_actions else "cite.evidence"
    return message(key, cited=said, agreeing=evidence.agreeing, cases=evidence.cases)


def sentence(clause: Slot) -> Message:
    return message("fact.sentence", clause=clause)


def added_rules(derivations: Iterable[Derivation]) -> list[Axiom]:
    """The rules used that a listener would not take for granted."""
    used = (node for proof in derivations for node in proof.walk())
    return list(
        dict.fromkeys(
            node.axiom
            for node in used
            if node.axiom
            and (
                node.axiom.origin is not Origin.BUILT_IN or (node.axiom.is_default and node.because)
            )
        )
    )


def proof_line(proof: Derivation, moment: Moment, tense: Tense) -> ProofLine:
    """A derivation as a tree. What it rests on twice is spelled out once."""
    shown: set[Derivation] = set()

    def line(node: Derivation, depth: int) -> ProofLine:
        if node.axiom is None:
            supposed = tense == "would" and not is_lasting(node.literal)
            plain = sentence(tensed(node.literal, tense))
            return ProofLine(plain if supposed else source_sentence(node.literal, moment, tense))
        rule = ProofLine(sentence(citation(node.axiom)))
        premises: list[Term | Not] = [
            *(each.literal for each in node.because),
            *map(Not, node.absent),
        ]
        if not premises:
            return rule if not node.axiom.body else ProofLine(_concluded(node, (), tense), (rule,))
        if node in shown:
            return ProofLine(_concluded(node, premises, tense))
        shown.add(node)
        below: Iterable[Derivation] = node.because
        if depth >= _DEEPEST_PROOF:
            below = (leaf for leaf in node.walk() if leaf.axiom is None)
        lines = (line(each, depth + 1) for each in islice(below, 500))
        return ProofLine(_concluded(node, premises, tense), (rule, *lines))

    return line(proof, 0)


def _concluded(node: Derivation, premises: Sequence[Term | Not], tense: Tense) -> Message:
    is_constraint = node.axiom is not None and node.axiom.head is None
    claim = message(f"proof.broken.{tense}") if is_constraint else tensed(node.literal, tense)
    if not premises:
        return sentence(claim)
    return message("proof.because", claim=claim, facts=facts_phrase(premises, tense))
