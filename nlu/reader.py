"""Reads one turn: as it stands if it can, else with the fewest repairs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..world.requests import (
    AskWhere,
    AskWhich,
    Command,
    Control,
    Declined,
    DidYouMean,
    NotUnderstood,
    Request,
    Situation,
    has_effects,
    moves_arm,
)
from .discourse.outcomes import Outcome, best, resolve_all
from .gist import plain_sentences
from .grammar.parser import Budget, Chart, TooComplex
from .meaning.context import Context, Discourse, Pending
from .words.lexicon import inflections
from .words.repairs import Repair, Repairer
from .words.tidying import last_clauses, tidied_versions, without_a_stray, without_remarks
from .words.tokens import Token, tokenize
from .words.vocabulary import Lookup, Vocabulary

LIKELY_ASIDE = 1.5  # up to this cost, "not for the arm" beats every guess
LONGEST_GIST = 30  # words
LONGEST_TAUGHT_WORD = 6
_DEFINING = frozenset({"means", "mean", "meaning", "forget", "unlearn", "define", "word", "verb"})


class Reader:
    """Changes nothing but its `log`, which says what was tried."""

    def __init__(
        self, text: str, situation: Situation, vocabulary: Vocabulary, discourse: Discourse
    ) -> None:
        self._text, self._situation = text, situation
        self._vocabulary, self._discourse = vocabulary, discourse
        self._budget = Budget(len(text))
        self._reached = 0
        self.log: list[tuple[str, list[Outcome]]] = []

    def read(self) -> Outcome:
        tokens = self._tokens()
        if not tokens:
            return Outcome(NotUnderstood("empty"))
        try:
            return self._misheard(tokens) or self._read(tokens)
        except TooComplex:
            return Outcome(NotUnderstood("too_complex"))

    def _tokens(self) -> list[Token]:
        vocabulary = self._vocabulary
        tokens = tokenize(self._text, vocabulary.lexicon.spellings)
        fillers = vocabulary.lexicon.fillers - vocabulary.scene_words - self._situation.words.keys()
        words = [token.word for token in tokens]
        if words in (["uh", "huh"], ["mm", "hm"], ["mm", "hmm"]):
            return [Token("yes", tokens[0].start, tokens[1].end)]
        tokens = [token for token in tokens if token.word not in fillers]
        if self._situation.words and _DEFINING.isdisjoint(token.word for token in tokens[:5]):
            return list(self._with_taught_words(tokens, self._situation.words))
        return tokens

    def _with_taught_words(self, tokens: list[Token], taught: Mapping[str, str]) -> Iterator[Token]:
        words_of, at = self._vocabulary.words_of, 0
        meanings = {words_of(word): words_of(meaning) for word, meaning in taught.items()}
        for phrase, meaning in list(meanings.items()):
            # "Yoinked" is "picked up", so that it is no more a command than that is.
            if phrase and meaning and meaning[0] in self._vocabulary.lexicon.lemmas.values():
                for form, own in zip(inflections(phrase[0]), inflections(meaning[0]), strict=True):
                    meanings.setdefault((form, *phrase[1:]), (own, *meaning[1:]))
        while at < len(tokens):
            ahead = tuple(token.word for token in tokens[at : at + LONGEST_TAUGHT_WORD])
            length = next((n for n in range(len(ahead), 0, -1) if ahead[:n] in meanings), 0)
            start, end = tokens[at].start, tokens[at + max(length, 1) - 1].end
            yield from (Token(w, start, end) for w in meanings.get(ahead[: length or 1], ahead[:1]))
            at += length or 1

    def _read(self, tokens: list[Token]) -> Outcome:
        plain = self._attempt(tokens)
        reached = self._reached
        if plain and not plain.failed:
            return plain
        unknown = Repairer(self._vocabulary, tokens).unknown
        tries = self._second_tries(tokens, bool(unknown), parsed=plain is not None)
        for outcome in tries if unknown or _may_be_misheard(plain) else ():
            if outcome and not outcome.failed:
                return outcome
            if outcome and (not plain or isinstance(plain.request, NotUnderstood)):
                plain = outcome
        aside = self._attempt(tokens, category="Aside")
        if aside and aside.cost <= LIKELY_ASIDE:
            return self._closing_question(tokens) or aside
        if plain and not isinstance(plain.request, NotUnderstood):
            aside = None
        elif guess := (
            self._main_clause(tokens) or self._closing_question(tokens) or self._gist(tokens)
        ):
            return guess
        plain = aside or plain
        doubtful = self._repaired(tokens, sure=False) if _may_be_misheard(plain) else None
        if doubtful and not doubtful.failed:
            asking, said = doubtful.request, plain and plain.request
            absent = isinstance(said, Declined) and said.cause == "no_such_object"
            if isinstance(asking, DidYouMean) and isinstance(said, Declined) and absent:
                return replace(doubtful, request=replace(asking, missing=said.words))
            return doubtful
        return plain or self._unreadable(tokens, unknown, reached)

    def _misheard(self, tokens: list[Token]) -> Outcome | None:
        words = f" {' '.join(token.word for token in tokens)} "
        for heard, meanings in self._vocabulary.lexicon.doubted.items():
            for meant in meanings if f" {heard} " in words else ():
                sentence = words.replace(f" {heard} ", f" {meant} ").strip()
                outcome = self._as_if(sentence)
                if outcome and moves_arm(outcome.request):
                    return _asking(sentence)
        return None

    def _main_clause(self, tokens: list[Token]) -> Outcome | None:
        """The sentence without a remark before or after it. To move the arm, that needs a yes."""
        for clause in without_remarks(self._vocabulary, self._text, tokens):
            learning = not all(self._vocabulary.knows(token.word) for token in clause)
            outcome = self._attempt(clause, learning)
            if outcome and not outcome.failed:
                request = outcome.request
                # What follows a lesson may be an exception to it.
                risky = has_effects if clause[-1] != tokens[-1] else moves_arm
                if risky(request) or isinstance(request, AskWhich | AskWhere):
                    return _asking(" ".join(token.word for token in clause))
                return outcome
        return None

    def _closing_question(self, tokens: list[Token]) -> Outcome | None:
        """ "I can't see the mug, where is it?": the remark only says what "it" is."""
        for start in last_clauses(self._vocabulary, self._text, tokens):
            remark = self._attempt(tokens[:start], category="Mention")
            discourse = self._discourse
            if remark and not remark.failed:
                discourse = replace(discourse, salient=remark.mentioned, last=None)
            outcome = self._like(self._text, discourse)._attempt(tokens[start:], category="Closing")
            if outcome and not outcome.failed and outcome.mentioned:
                return outcome
        return None

    def _gist(self, tokens: list[Token]) -> Outcome | None:
        """The plain sentence that this one seems to amount to, read in its place."""
        if len(tokens) > LONGEST_GIST:
            return None
        chart = self._chart(tokens)
        # What begins as an order is no question, and the other way round.
        ordering, asking = (chart.longest(cue, 0) > 0 for cue in ("Ordering", "Questioning"))
        for sentence in plain_sentences(chart.parses("Gist"), self._vocabulary.lexicon):
            outcome = self._as_if(sentence)
            if not outcome or outcome.failed:
                continue
            acting = has_effects(outcome.request) or isinstance(outcome.request, AskWhere)
            if acting if asking else ordering and not acting:
                continue
            if acting:
                return _asking(sentence)
            said = () if isinstance(outcome.request, Control) else (("", sentence),)
            return replace(outcome, taken_as=(*said, *outcome.taken_as))
        return None

    def _as_if(self, sentence: str) -> Outcome | None:
        reader = self._like(sentence, self._discourse)
        return reader._attempt(reader._tokens())

    def _like(self, text: str, discourse: Discourse) -> "Reader":
        reader = Reader(text, self._situation, self._vocabulary, discourse)
        reader._budget, reader.log = self._budget, self.log
        return reader

    def _chart(self, tokens: Sequence[Token]) -> Chart:
        self._budget.spend(len(tokens))
        lookup = Lookup(self._vocabulary, self._text, tokens)
        return Chart(self._vocabulary.language.grammar, lookup, self._budget)

    def _second_tries(
        self, tokens: list[Token], has_unknown: bool, parsed: bool
    ) -> Iterator[Outcome | None]:
        """From the smallest change to the greatest."""
        tidied = tidied_versions(self._vocabulary, tokens)
        if not has_unknown:
            yield from map(self._attempt, (*self._with_phrase_last(tokens), *tidied))
        for version in (tokens, *tidied[-1:]):
            yield self._repaired(version, sure=True)
        if has_unknown:
            yield from (self._attempt(version, learning=True) for version in (tokens, *tidied))
        elif not parsed:
            tried = map(self._attempt, without_a_stray(self._vocabulary, tokens))
            readable = [outcome for outcome in tried if outcome and not outcome.failed]
            yield best(sorted(readable, key=lambda outcome: outcome.cost)) if readable else None

    def _with_phrase_last(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """ "At step 2" or "in detail" may stand anywhere; the grammar expects it at the end."""
        chart, at = self._chart(tokens), 0
        while at < min(len(tokens), LONGEST_GIST):
            end = chart.longest("Floating", at)
            if at < end < len(tokens):
                yield [*tokens[:at], *tokens[end:], *tokens[at:end]]
            at = max(end, at + 1)

    def _attempt(
        self, tokens: Sequence[Token], learning: bool = False, category: str = "Sentence"
    ) -> Outcome | None:
        chart = self._chart(tokens)
        parses = chart.parses(category)
        self._reached = chart.reached

        def new_context() -> Context:
            situation = self._situation
            return Context(
                situation, self._vocabulary, self._discourse, self._budget, situation.scene,
                self._text, learning,
            )  # fmt: skip

        outcomes = resolve_all(parses, new_context)
        self.log.append((" ".join(token.word for token in tokens), outcomes))
        return best(outcomes) if outcomes else None

    def _repaired(self, tokens: list[Token], sure: bool) -> Outcome | None:
        repairer = Repairer(self._vocabulary, tokens)
        failure = None
        for batch in repairer.candidates(sure):
            tried = [(repairs, self._attempt(repairer.apply(repairs))) for repairs in batch]
            found = [(repairs, outcome) for repairs, outcome in tried if outcome]
            if readable := [pair for pair in found if not pair[1].failed]:
                return self._chosen(repairer, readable, sure)
            if repairer.unknown:
                failure = failure or next((outcome for _, outcome in found), None)
        return failure

    def _chosen(
        self, repairer: Repairer, readable: list[tuple[tuple[Repair, ...], Outcome]], sure: bool
    ) -> Outcome:
        repairs, outcome = min(readable, key=lambda pair: pair[1].cost)
        rivals = [other.request for _, other in readable if other.cost < outcome.cost + 2]
        contested = any(request != outcome.request for request in rivals)
        if sure and not (contested and isinstance(outcome.request, Command)):
            taken = [(repairer.said(repair), repair.meant) for repair in repairs]
            return replace(outcome, taken_as=tuple(dict.fromkeys((*taken, *outcome.taken_as))))
        if isinstance(outcome.request, Control | Declined) or outcome.cost > 6:
            return replace(outcome, failed=True, request=NotUnderstood("grammar"))
        offered = None if isinstance(outcome.request, AskWhich | AskWhere) else outcome.request
        return _asking(" ".join(token.word for token in repairer.apply(repairs)), offered)

    def _unreadable(self, tokens: list[Token], unknown: list[int], reached: int) -> Outcome:
        def typed(at: int) -> str:
            return self._text[tokens[at].start : tokens[at].end]

        if unknown:
            return Outcome(NotUnderstood("unknown_word", typed(unknown[0])))
        if reached >= len(tokens):
            return Outcome(NotUnderstood("incomplete", typed(len(tokens) - 1)))
        return Outcome(NotUnderstood("grammar", typed(reached)))


def _asking(sentence: str, offered: Request | None = None) -> Outcome:
    question = DidYouMean(sentence)
    return Outcome(question, pending=Pending(question, offered=offered, sentence=sentence))


def _may_be_misheard(outcome: Outcome | None) -> bool:
    request = outcome and outcome.request
    return not isinstance(request, Declined) or request.cause == "no_such_object"
