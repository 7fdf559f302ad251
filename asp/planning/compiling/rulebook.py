"""The rules in force, compiled once for each way in which the planner uses them.

A rule that forbids or discourages something is compiled to a verdict that carries its number, so
that a failed plan names its cause. See rules/search/verdicts.lp.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from ....world.logic import Argument, Axiom, Not, Origin, Term, conclusions_of
from ...program import built_in
from ...state import PAIR_RELATIONS, closed_world
from ...topics import HEIGHT, IN_HAND, ON, STABLE, Topic, opposite, overlaps, relation_topic, topic
from . import rewriting
from .timing import Reach, Timing, body_literals, indirect_literals

_PLACES = (ON, IN_HAND)
_JUDGED = (("-occurs/2",), opposite(STABLE))
_PICKUP = ("occurs/2", "pickup")
_BLOCKS_WORLD = ("relations.lp", "effects.lp", "executability.lp")


@dataclass(frozen=True, slots=True)
class Rule:
    text: str
    origin: Origin
    head: Term | None
    heads: frozenset[Topic]
    reads: frozenset[Topic]
    reach: Reach
    monotone: bool  # what it concludes from a part of a state holds in the whole state
    added: bool  # not part of the plain blocks world
    essential: bool  # it matters even if no other rule reads its head


@lru_cache(maxsize=16)
def compile_rules(axioms: tuple[Axiom, ...], asked: frozenset[Topic]) -> "Rulebook":
    return Rulebook(axioms, asked)


class Rulebook:
    """Only the rules that bear on what may be done, or on the `asked` topics, are kept."""

    def __init__(self, axioms: tuple[Axiom, ...], asked: frozenset[Topic]) -> None:
        self.axioms = (*axioms, *closed_world(axioms))
        self._asked = asked
        self._plain = {axiom for axiom in built_in() if axiom.source.startswith(_BLOCKS_WORLD)}
        ranked = list(rewriting.with_priorities(self.axioms))
        self._sources = [(n, rewriting.without_anonymous_variables(axiom)) for n, axiom in ranked]
        self.timing = Timing([axiom for _, axiom in self._sources])
        self.added = tuple(axiom for axiom in axioms if axiom not in self._plain)
        heads = {topic(head) for axiom in self.added for head in conclusions_of(axiom.head)}
        self._added_heads = heads
        self._firm_heads = {
            topic(axiom.head)
            for axiom in axioms
            if isinstance(axiom.head, Term) and not axiom.is_default
        }
        self.intact = self._plain <= set(axioms)
        # While this holds, nothing moves but by the arm, and the rules only take options away.
        self.blocks_world = self.intact and not any(overlaps(place, heads) for place in _PLACES)
        self._rules = list(self._compile(quick=True))
        self._kept = self._needed(self._rules, (*_PLACES, *asked))

    @cached_property
    def relations(self) -> frozenset[str]:
        """The relations between pairs that the rules read."""
        return _relations_read(self._kept)

    @cached_property
    def memoryless(self) -> bool:
        """Whether what may be done depends on the present places alone."""
        return all(r.reach in ("static", "state") or not r.added for r in self._kept)

    @cached_property
    def pickups_depend_on_others(self) -> bool:
        """Whether an added rule might forbid a pickup because of where another object is."""
        against = [rule for rule in self._certain(self._rules) if rule.essential and rule.added]
        others = {
            about for rule in against if overlaps(_PICKUP, rule.reads) for about in rule.reads
        }
        rules = [replace(rule, essential=False) for rule in self._certain(self._rules)]
        others |= {about for rule in self._needed(rules, others) for about in rule.reads}
        return overlaps(("holds/2",), others)

    @cached_property
    def tracks_heights(self) -> bool:
        """Whether the search is to keep tower heights itself, which is much cheaper."""
        needed = any(HEIGHT in rule.heads for rule in self._kept)
        return needed and self.blocks_world and not overlaps(HEIGHT, self._added_heads)

    @cached_property
    def for_search(self) -> str:
        own = self.tracks_heights
        return self._text(rule for rule in self._kept if not (own and HEIGHT in rule.heads))

    @cached_property
    def for_replay(self) -> str:
        """For a history whose every state is given as facts."""
        return self._text(self._needed(self._given(self._rules), self._asked))

    @cached_property
    def for_statics(self) -> str:
        """The rules for the predicates that are `is_fixed`."""
        return "\n".join(r.text for r in self._kept if r.head and self.is_fixed(r.head))

    def is_fixed(self, literal: Term) -> bool:
        """Whether it is a static that is the same in every answer set, by the look of its rules."""
        return not self.timing.changes(literal) and topic(literal) not in self._open

    def for_trial(self) -> tuple[str, frozenset[str]]:
        """Every rule of users' files, whether or not it bears on plans, and the relations read."""
        rules = [
            replace(rule, essential=rule.origin is Origin.FILE)
            for rule in self._rules
            if rule.added or rule.heads.isdisjoint(_PLACES)
        ]
        needed = self._needed(rules, ())
        return self._text(needed), _relations_read(needed)

    @cached_property
    def for_witnesses(self) -> str:
        """As for a replay, and `_why` gives the instances of the verdicts that are `_asked`."""
        return self._text(self._needed(self._given(self._verbose), self._asked), exact=True)

    @cached_property
    def for_probes(self) -> str:
        """For states of which only a part is known."""
        return self._text(self._needed(self._certain(self._rules), self._asked))

    @cached_property
    def for_probe_witnesses(self) -> str:
        return self._text(self._needed(self._certain(self._verbose), self._asked), exact=True)

    @property
    def has_transitions(self) -> bool:
        """Whether the rules that move things can be applied to a state without its history."""
        return self.survives(_PLACES)

    @cached_property
    def for_transitions(self) -> str:
        """For one step from any state, without the rules about the history or about positions."""
        kept = [
            rule for rule in self._kept if self.survives(rule.reads) and rule.reach != "history"
        ]
        lines = [self._text(rule for rule in kept if rule.reach != "initial")]
        for rule in kept:
            if rule.reach == "initial":
                joint = "; " if " :- " in rule.text else " :- "
                lines.append(f"{rule.text[:-1]}{joint}_state(_first).")
            elif rule.reach == "effect" and rule.added and rule.head:
                now, then = self.timing.at(rule.head, 0), self.timing.at(rule.head, 1)
                lines.append(f"_next({now}) :- {then}. {now} :- _state({now}).")
        return "\n".join(lines)

    def survives(self, topics: Iterable[Topic]) -> bool:
        """Whether these topics keep their meaning in `for_transitions`."""
        return not any(overlaps(about, self._lost) for about in topics)

    @cached_property
    def _verbose(self) -> list[Rule]:
        return list(self._compile(quick=False))

    @cached_property
    def _lost(self) -> set[Topic]:
        lost = {relation_topic(name) for name in PAIR_RELATIONS}
        lost |= {head for rule in self._kept if rule.reach == "history" for head in rule.heads}
        return {about for about in self._following(lost) if about[0] != "occurs/2"}

    @cached_property
    def _open(self) -> set[Topic]:
        """What depends on a choice or on a negation."""
        unsure = (
            axiom
            for axiom in self.added
            if not isinstance(axiom.head, Term) or any(indirect_literals(axiom))
        )
        return self._following({topic(h) for axiom in unsure for h in conclusions_of(axiom.head)})

    def _following(self, topics: set[Topic]) -> set[Topic]:
        """These topics, and all that are concluded from them."""
        size = 0
        while size < (size := len(topics)):
            for rule in self._kept:
                if any(overlaps(about, topics) for about in rule.reads):
                    topics |= rule.heads
        return topics

    @cached_property
    def _ceiling(self) -> int | None:
        """The height from which the rules tell no towers apart, if there is one."""
        kept = {rule.heads for rule in self._kept}
        heights = [
            rewriting.highest_height_named(source)
            for _, source in self._sources
            if source not in self._plain
            if source.head is None or self._is_used(source, kept)
        ]
        known = [height for height in heights if height is not None]
        return max(known, default=0) + 1 if len(known) == len(heights) else None

    @staticmethod
    def _is_used(source: Axiom, kept: set[frozenset[Topic]]) -> bool:
        heads = frozenset(map(topic, conclusions_of(source.head)))
        return heads in kept or any(overlaps(head, _JUDGED) for head in heads)

    def _text(self, rules: Iterable[Rule], exact: bool = False) -> str:
        ceiling = None if exact else self._ceiling
        top = f"_ceiling({ceiling})." if ceiling else "_ceiling(N) :- _objects(N)."
        hard = (
            f"_hard({number})."
            for number, axiom in enumerate(self.axioms)
            if isinstance(axiom.head, Term) and topic(axiom.head) == opposite(STABLE)
            if not axiom.is_default
        )
        return "\n".join((*(rule.text for rule in rules), *hard, top))

    @staticmethod
    def _given(rules: Iterable[Rule]) -> list[Rule]:
        return [rule for rule in rules if rule.heads.isdisjoint(_PLACES)]

    def _certain(self, rules: Iterable[Rule]) -> list[Rule]:
        return [r for r in self._given(rules) if r.monotone and r.reach in ("static", "state")]

    @staticmethod
    def _needed(rules: list[Rule], roots: Iterable[Topic]) -> list[Rule]:
        wanted = {*roots, *(about for rule in rules if rule.essential for about in rule.reads)}
        giving = defaultdict(list)
        for heads, reads in {(rule.heads, rule.reads) for rule in rules}:
            for head in heads:
                giving[head[0]].append((head, heads, reads))
        used: set[frozenset[Topic]] = set()
        waiting = list(wanted)
        for about in waiting:
            for head, heads, reads in giving[about[0]]:
                if overlaps(head, [about]):
                    waiting += reads - wanted
                    wanted |= reads
                    used.add(heads)
        return [rule for rule in rules if rule.essential or rule.heads in used]

    def _compile(self, quick: bool) -> Iterator[Rule]:
        towers = (relation_topic("above"), relation_topic("below"))
        walks = quick and not any(overlaps(about, self._added_heads) for about in towers)
        for index, (number, source) in enumerate(self._sources):
            reach, added = self.timing.reach(source), self.axioms[number] not in self._plain
            source = rewriting.within_the_plan(source, self.timing)
            monotone = not any(map(self.timing.changes, indirect_literals(source))) and (
                source.head is None or isinstance(source.head, Term)
            )
            forms = [(form, True) for form in self._verdicts(number, source, not quick)]
            if source.head is not None:
                stated = self.axioms[number]
                against_action = isinstance(source.head, Term) and source.head.name == "occurs"
                guarded = stated if against_action and stated.is_default else source
                forms.append((guarded, self._may_fail(source, stated)))
            for part, (form, essential) in enumerate(forms):
                pieces = [form]
                if walks:
                    label = f"{index}_{part}"
                    pieces = list(rewriting.without_tower_pairs(form, label, self.timing))
                for helper in pieces[:-1]:
                    yield _rule(helper, "state", True, False, False)
                yield _rule(
                    replace(pieces[-1], origin=source.origin), reach, monotone, added, essential
                )

    def _verdicts(self, number: int, source: Axiom, witnessed: bool) -> Iterator[Axiom]:
        head, body, axiom = source.head, source.body, self.axioms[number]
        subject: Argument = 0
        match head:
            case None:
                verdict, time = "_forbids", self.timing.moment(source)
            case Term("occurs", (action, time), True):
                verdict = "_discourages" if axiom.is_default else "_forbids"
                subject = action.args[1] if isinstance(action, Term) and action.args[1:] else 0
                body = (head.complement(), *body)
            case Term("holds", (Term("stable", (subject,)), time), True):
                verdict = "_shaky"
                if axiom.origin is Origin.LEARNED:  # no example shows an object in the hand
                    held = Term("in_hand", ("robot", subject))
                    body = (*body, Not(Term("holds", (held, time))))
            case _:
                return
        yield Axiom(Term(verdict, (number, subject, time)), body)
        if witnessed:
            shown = (p for p in source.body if isinstance(p, Term))
            literals = Term("_all", (0, *(p for p in shown if p.name not in ("step", "object"))))
            why = Term("_why", (number, subject, time, head or 0, literals))
            yield Axiom(why, (Term("_asked", (number, subject, time)), *body))

    def _may_fail(self, source: Axiom, axiom: Axiom) -> bool:
        """Whether a person's rule could, by itself, leave a state without an answer set."""
        head = source.head
        if axiom.origin in (Origin.BUILT_IN, Origin.LEARNED) or axiom.is_default:
            return False
        if not isinstance(head, Term):
            return True
        if head.name == "occurs":
            return not head.negated
        contested = overlaps(opposite(topic(head)), self._firm_heads)
        return contested or any(True for _ in indirect_literals(source))


def _relations_read(rules: Iterable[Rule]) -> frozenset[str]:
    reads = {about for rule in rules for about in rule.reads}
    return frozenset(name for name in PAIR_RELATIONS if overlaps(relation_topic(name), reads))


def _rule(axiom: Axiom, reach: Reach, monotone: bool, added: bool, essential: bool) -> Rule:
    heads = {topic(head) for head in conclusions_of(axiom.head)}
    reads = {topic(literal) for literal in body_literals(axiom)}
    if essential and isinstance(axiom.head, Term) and not axiom.head.name.startswith("_"):
        reads |= {opposite(head) for head in heads if head[0] != "occurs/2"}
    head = axiom.head if isinstance(axiom.head, Term) else None
    text = str(axiom)
    if HEIGHT in heads and HEIGHT in reads and not added:
        # Without a ceiling, grounding would climb possible cycles forever.
        top = "holds(tower_height(B,N),I), _ceiling(N)"
        text = f"{text[:-1]}; _ceiling(M); N < M."
        text += f" holds(tower_height(A,N),I) :- holds(relation(on,A,B),I), {top}."
    topics = frozenset(heads), frozenset(reads)
    return Rule(text, axiom.origin, head, *topics, reach, monotone, added, essential)
