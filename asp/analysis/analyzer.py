"""The program analyzer: what the rules conclude at a step, and by which of their instances."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby, islice

from ...world.explanations import Derivation
from ...world.goals import Instance
from ...world.history import Moment
from ...world.logic import ANY, Argument, Axiom, Origin, Step, Term, holds, occurs
from ...world.scene import Scene
from .facts import Facts, catalogue_of
from .patterns import is_ground, pattern_of
from .proofs import Proofs
from .recording import SORTS, VIOLATED, atom_text, named
from .slicing import Rulebook, Slice
from .solver import Unanswerable, as_literal, parse_term, prepare_worker, solve

_STEPS_AT_ONCE = 64


class Analyzer:
    """Reasons under one set of axioms. Keep it while they last: it caches its work on them."""

    def __init__(self, axioms: Sequence[Axiom]) -> None:
        self.axioms = axioms
        self.book = Rulebook(axioms)
        self._facts = Facts()
        if any(axiom.origin is Origin.FILE for axiom in axioms):
            prepare_worker()

    def beliefs(self, when: Scene | Moment) -> "Beliefs":
        return Beliefs(self, when if isinstance(when, Moment) else Moment((when,)))

    def truths(self, literal: Term, moments: Iterable[Moment]) -> Iterator[bool]:
        """Whether a literal holds at each of many moments, whatever step it is written with."""
        question = (self.book.at_step(literal, ANY),)
        if self.slice_for(question).reads_history or self.book.step_of(literal) is None:
            for moment in moments:
                yield bool(self.beliefs(moment).find(self.book.at_step(literal, moment.step)))
            return
        for _, alike in groupby((moment.scene for moment in moments), catalogue_of):
            size = 2
            while scenes := dict(enumerate(islice(alike, size := min(size * 4, _STEPS_AT_ONCE)))):
                steps = {self.book.step_of(each) for each in self.run(question, scenes)[0]}
                yield from (step in steps for step in scenes)

    def slice_for(self, questions: Iterable[Term], scene: Scene | None = None) -> Slice:
        """The slice for one scene, or for any."""
        patterns = tuple(dict.fromkeys(self.book.at_step(each, ANY) for each in questions))
        return self.book.slice(patterns, self._facts.static_names(scene) if scene else None)

    def run(
        self,
        questions: Sequence[Term],
        scenes: Mapping[int, Scene],
        done: Iterable[Term] = (),
        record: bool = False,
    ) -> tuple[list[Term], Proofs]:
        """The true literals that match the questions and, if recorded, their proofs."""
        part = self.slice_for(questions, scenes[max(scenes)])
        facts = self._facts.of(scenes, part.patterns)
        facts.update(map(str, done))
        lines = [part.deriving, ".".join(sorted(facts)) + ".", "#show _answer/1."]
        lines += _asking(questions)
        if record:
            lines += ["_wanted(L) :- _answer(L).", part.recording]
        atoms = solve("\n".join(lines), part.is_bounded(len(scenes[max(scenes)].things)))
        if atoms is None:
            added = {r.axiom.source for r in part.rules if r.axiom.origin is not Origin.BUILT_IN}
            raise Unanswerable(f"these rules have no answer set: {', '.join(sorted(added))}")
        shown = [parse_term(atom) for atom in sorted(atoms)]
        answers = [self.book.marked(as_literal(a.args[0])) for a in shown if a.name == "_answer"]
        records = (atom for atom in shown if atom.name != "_answer")
        return answers, Proofs(records, self.book, lambda literal: str(literal) in facts)


class Beliefs:
    """What is believed at one moment. A pattern may have `ANY` in place of any argument."""

    def __init__(self, analyzer: Analyzer, moment: Moment) -> None:
        self.analyzer, self.moment = analyzer, moment

    def literal(self, fluent: Term, true: bool = True) -> Term:
        """A fluent at this step, or a static."""
        if is_static(fluent):
            return fluent if true else fluent.complement()
        return holds(fluent, self.moment.step, true)

    def truth(self, fluent: Term) -> bool | None:
        """None where the rules are silent, or say both."""
        found = self.find(self.literal(fluent), self.literal(fluent, False))
        if not found and is_static(fluent):
            return False
        return not found[0].negated if len({each.negated for each in found}) == 1 else None

    def instances(self, pattern: Term, true: bool = True) -> list[Term]:
        """The fluents or statics like `pattern` that are true, or that are false."""
        pattern = pattern_of(pattern, {})
        if true and len(pattern.args) == 1 and not is_static(pattern):
            quality = Term("has_property", (pattern.args[0], pattern.name))
            having = (_subject_of(each) for each in self.find(*self.spellings(quality)))
            return [Term(pattern.name, (thing,)) for thing in dict.fromkeys(having)]
        found = self.find(self.literal(pattern, true))
        return found if is_static(pattern) else [as_literal(each.args[0]) for each in found]

    def spellings(self, fluent: Term) -> list[Term]:
        """The literals that say it. A property may be a rule file's predicate: `fragile(mug)`."""
        found = [self.literal(fluent)]
        if fluent.name == "has_property":
            thing, word, step = fluent.args[0], str(fluent.args[1]), Step(self.moment.step)
            book = self.analyzer.book
            for name in (word, f"is_{word}"):
                own, timed = Term(name, (thing,)), Term(name, (thing, step))
                forms = [own, holds(own, step), *[timed] * (book.step_of(timed) is step)]
                found += (f for f in forms if book.matching(f) or book.matching(f.complement()))
        return found

    def find(self, *patterns: Term, with_last_step: bool = False) -> list[Term]:
        return self._run(patterns, with_last_step, record=False)[0]

    def prove(
        self, *patterns: Term, with_last_step: bool = False
    ) -> dict[Term, tuple[Derivation, ...]]:
        """Each true literal that matches, with every rule instance that concludes it.

        `with_last_step` brings in the step before this one and the action taken then.
        """
        answers, proofs = self._run(patterns, with_last_step, record=True)
        return {literal: proofs.all_for(literal) for literal in answers}

    def conflict(self) -> Instance | None:
        """An instance of an added rule that another rule or the scene contradicts, if any."""
        book, step = self.analyzer.book, self.moment.step
        added = [rule for rule in book.rules if rule.axiom.origin is not Origin.BUILT_IN]
        heads = {book.at_step(pattern_of(c, {}), step) for rule in added for c in rule.conclusions}
        opposed = [head for head in heads if self._may_hold(head.complement())]
        constraints = [head for head in heads if head.name == VIOLATED]
        found = set(self.find(*constraints, *opposed, *(head.complement() for head in opposed)))
        clashes = [each for each in found if each.name == VIOLATED or each.complement() in found]
        for proofs in self.prove(*sorted(clashes, key=str)[:8]).values():
            for proof in proofs:
                if proof.axiom and proof.axiom.origin is not Origin.BUILT_IN:
                    head = None if proof.axiom.head is None else proof.literal
                    return Instance(proof.axiom, head, tuple(b.literal for b in proof.because))
        return None

    def _may_hold(self, pattern: Term) -> bool:
        return not pattern.negated or bool(self.analyzer.book.matching(pattern))

    def _run(
        self, patterns: Sequence[Term], with_last_step: bool, record: bool
    ) -> tuple[list[Term], Proofs]:
        analyzer, moment = self.analyzer, self.moment
        if not patterns:
            return [], Proofs((), analyzer.book, bool)
        first = (
            0
            if analyzer.slice_for(patterns, moment.scene).reads_history
            else moment.step - with_last_step
        )
        scenes = {step: moment.states[step] for step in range(first, moment.step + 1)}
        done = (occurs(moment.actions[step].term, step) for step in range(first, moment.step))
        return analyzer.run(patterns, scenes, done, record)


def _asking(questions: Sequence[Term]) -> Iterator[str]:
    """Rules that copy the true literals among the questions into `_answer`."""
    shapes: dict[tuple[str, bool, int], None] = {}
    for question in questions:
        if is_ground(question):
            yield f"_asked({question})."
            shapes[question.name, question.negated, len(question.args)] = None
        else:
            asked = named(question, count())
            yield f"_answer({asked}) :- {atom_text(asked)}."
    for name, negated, arity in shapes:
        asked = named(Term(name, (ANY,) * arity, negated), count())
        yield f"_answer({asked}) :- _asked({asked}), {atom_text(asked)}."


def _subject_of(literal: Term) -> Argument:
    return as_literal(literal.args[0]).args[0] if literal.name == "holds" else literal.args[0]


def is_static(fluent: Term) -> bool:
    return fluent.name.startswith("has_") or (fluent.name, len(fluent.args)) in SORTS
