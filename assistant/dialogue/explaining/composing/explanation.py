"""An answer that knows how to go on."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from .....world.answers import Answer, Kind, Message, ProofLine, message
from .....world.logic import Term
from .....world.requests import Detail

_MOST_LINES_SAID = 60


@dataclass(frozen=True, slots=True)
class Explanation(Answer):
    """`deeper` answers a further "why?", and `grounds`, where that differs, "how do you know?".

    `again` gives this answer at another level of detail.
    """

    deeper: Callable[[], "Explanation"] | None = field(default=None, compare=False)
    grounds: Callable[[], "Explanation"] | None = field(default=None, compare=False)
    again: Callable[[], "Explanation"] | None = field(default=None, compare=False)

    def after(self, *messages: Message) -> "Explanation":
        return replace(self, messages=(*messages, *self.messages))

    def then(self, *messages: Message) -> "Explanation":
        return replace(self, messages=(*self.messages, *messages))

    def joined(self, other: "Explanation") -> "Explanation":
        return replace(
            self,
            messages=self.messages + other.messages,
            literals=self.literals + other.literals,
            about=self.about + other.about,
            proof=self.proof + other.proof,
            deeper=self.deeper or other.deeper,
            grounds=self.grounds if self.messages else other.grounds,
        )


def explanation(
    kind: Kind,
    *messages: Message,
    literals: Iterable[Term] = (),
    about: Iterable[str | None] = (),
    proof: Iterable[ProofLine] = (),
    deeper: Callable[[], Explanation] | None = None,
) -> Explanation:
    things = tuple(filter(None, about))
    return Explanation(kind, "ok", messages, tuple(literals), things, tuple(proof), deeper)


def finished(answer: Explanation, detail: Detail) -> Explanation:
    """Every answer has a proof to show, and at full detail it is also read out."""
    proof = answer.proof or tuple(map(ProofLine, answer.messages))
    if detail != "full":
        return replace(answer, proof=proof)
    said = list(answer.messages)
    for line in islice(_preorder(proof), 4 * _MOST_LINES_SAID):
        said += [line.says] * (line.says not in said)
    if extra := said[len(answer.messages) :]:
        cut = [message("proof.cut")] * (len(extra) > _MOST_LINES_SAID)
        answer = answer.then(message("proof.opening"), *extra[:_MOST_LINES_SAID], *cut)
    return replace(answer, proof=proof)


def _preorder(lines: Iterable[ProofLine]) -> Iterator[ProofLine]:
    for line in lines:
        yield line
        yield from _preorder(line.because)
