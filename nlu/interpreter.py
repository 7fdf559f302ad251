"""Text to `Reading`, one turn after another."""

from dataclasses import replace

from ..world.limits import MAX_UTTERANCE_CHARACTERS
from ..world.requests import (
    AskWhere,
    AskWhich,
    Control,
    DidYouMean,
    NotUnderstood,
    Reading,
    Situation,
)
from ..world.scene import Thing
from .discourse.memory import after, observed
from .discourse.outcomes import Outcome
from .language import additions_folder, load_language
from .meaning.context import Discourse
from .reader import Reader
from .stop import is_stop
from .words.tokens import composed, spacy_tokenizer
from .words.vocabulary import Vocabulary

MOST_TRACED = 6


class Interpreter:
    """Owns the discourse: pronouns, ellipsis, corrections and its own pending question."""

    def __init__(self) -> None:
        self._language = load_language(additions_folder())
        self._discourse = Discourse()
        self._vocabulary = Vocabulary(self._language, ())

    def warm(self) -> None:
        """Loads now what the first hyphen or quotation mark would otherwise wait for."""
        spacy_tokenizer()

    def reset(self) -> None:
        self._discourse = Discourse()

    def read(self, text: str, situation: Situation) -> Reading:
        discourse = observed(self._discourse, situation.scene)
        outcome, _ = self._outcome(text, situation, discourse)
        self._discourse = after(discourse, outcome, situation.scene)
        return Reading(outcome.request, outcome.taken_as, outcome.detail)

    def trace(self, text: str, situation: Situation) -> str:
        """How the sentence would be read now: each wording tried, its parses and their costs."""
        outcome, log = self._outcome(text, situation, observed(self._discourse, situation.scene))
        lines: list[str] = []
        for words, outcomes in log:
            if outcomes or not lines:
                lines.append(f"words: {words}" + ("" if outcomes else "  (no parse)"))
            for other in outcomes[:MOST_TRACED]:
                lines += [f"  {other.cost:5.1f}  {other.tree}", f"         {other.request}"]
            if len(outcomes) > MOST_TRACED:
                lines.append(f"  and {len(outcomes) - MOST_TRACED} costlier parses")
        lines += [f"took: {said} as {meant}" for said, meant in outcome.taken_as]
        return "\n".join([*lines, f"reading: {outcome.request}"])

    def _outcome(
        self, text: str, situation: Situation, discourse: Discourse
    ) -> tuple[Outcome, list[tuple[str, list[Outcome]]]]:
        if len(text) > MAX_UTTERANCE_CHARACTERS:
            return Outcome(NotUnderstood("too_complex")), []
        if is_stop(text):
            return Outcome(Control("stop")), []
        vocabulary = self._vocabulary_for(dict(situation.scene.things))
        reader = Reader(composed(text), situation, vocabulary, discourse)
        outcome, pending = reader.read(), discourse.pending
        if pending and isinstance(outcome.request, Control):
            word = outcome.request.word
            agrees = word in ("yes", "okay", "go_ahead", "resume")
            if agrees and isinstance(pending.question, DidYouMean):
                if not pending.sentence and pending.offered:
                    return Outcome(pending.offered), reader.log
                return self._outcome(pending.sentence, situation, replace(discourse, pending=None))
            if agrees and isinstance(pending.question, AskWhich | AskWhere):
                outcome = Outcome(pending.question, pending=pending)
            elif word == "no":
                outcome = Outcome(Control("cancel"))
        return outcome, reader.log

    def _vocabulary_for(self, things: dict[str, Thing]) -> Vocabulary:
        if things != self._vocabulary.things:
            self._vocabulary = Vocabulary(self._language, things.values())
        return self._vocabulary
