"""The little that listening must know about English before a sentence reaches the parser."""

import itertools
import re
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_WORD = re.compile(r"[^\W_]+(?:'\w+)?")
_MOST_NAMES = 30
# Whisper leans towards the prompt's sentences, so words that could replace one another in a
# sentence are only listed.
_WORD_LISTS = (
    "Pick up, put down, place, move, stack, lift, take, set. "
    "On, onto, above, below, behind, in front of, next to."
)
_EXAMPLE_TALK = (
    "Put the {} on the {}. Is the {} stable? Could you pick up the {}? Grab the {}. "
    "Why did you do step 2? Why didn't you take the {}? Can you move the {} to the left of the {}?"
)

_MORE_TALK = (
    "pick up the {}",
    "could you move the {} to the table",
    "please stack the {} on top of the {}",
    "put it down behind the {}",
    "put the {} to the left of the {}",
    "take the {} to the right of the {}",
    "why did you not pick up the {}",
    "why didn't you put the {} in front of the {}",
    "why can't you put the {} on the {}",
    "why do you believe that the {} is above the {}",
    "why did you move the {} in step two",
    "place the {} next to the {}",
    "what is on the {}",
    "what is below the {}",
    "where is the {}",
    "describe your plan",
    "yes",
    "no",
    "stop",
)
_TASK_WORDS = """
    put place pick up down move stack take grab set lift drop hold clear it them that this and then
    the a to of on onto top under below above behind front left right next near beside table
    why what where which how is are was were did do does can could would will not didn't don't can't
    you your i please think believe happen if describe plan step stable unstable occluded hidden
    block cube box ball tower small large big yes no stop
"""
_NEVER_LAST = {"the", "an", "and", "or", "but", "if", "your", "my", "um", "uh", "er"}
_SELDOM_LAST = {"on", "onto", "to", "of", "in", "into", "under", "above", "below", "behind", "is"}
_COURTESIES = {"please", "now", "robot", "can", "could", "would", "will", "you"}
_NEED_A_PLACE = {"put", "place", "set"}
_PLACES = _SELDOM_LAST | {"down", "back", "away", "beside", "near", "between", "there", "aside"}
_ONLY_MENTION_STOP = {"you", "to", "not", "don't", "didn't", "never", "say", "said", "a", "the"}


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def sentences(text: str) -> list[str]:
    """The sentences that hold something to pronounce."""
    return [part.strip() for part in _SENTENCE_END.split(text) if words(part)]


def as_sentence(error: Exception) -> str:
    return str(error).rstrip(".") + "."


def example_talk(names: Iterable[str], brief: bool = False) -> str:
    """Talk about these objects, which primes Whisper to spell them as the scene does.

    A `brief` utterance is most often one of three words.
    """
    distinct = _distinct(names)
    slots = _EXAMPLE_TALK.count("{}")
    talk = _EXAMPLE_TALK.format(*itertools.islice(itertools.cycle(distinct or ["block"]), slots))
    talk = f"{_WORD_LISTS} {talk}" + (" Yes. No. Stop." if brief else "")
    others = distinct[slots:]
    return f"I see the {', the '.join(others)}. {talk}" if others else talk


def example_sentences(names: Iterable[str]) -> list[str]:
    """Lower-case sentences with every name in every place, for a statistical language model."""
    things = [*_distinct(names), "block", "cube"]
    patterns = [*sentences(_EXAMPLE_TALK.replace("2", "two")), *_MORE_TALK]
    pairs = list(itertools.pairwise([*things, things[0]]))
    filled = (pattern.format(*pair) for pattern in patterns for pair in pairs)
    return [" ".join(words(sentence)) for sentence in (*filled, *_TASK_WORDS.split())]


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name.removeprefix("the ") for name in names))[:_MOST_NAMES]


def name_words(names: Iterable[str]) -> set[str]:
    return set(words(" ".join(names))) - {"the"}


def expected_words(names: Iterable[str]) -> set[str]:
    """The words that are in a name, or common in talk to a robot arm."""
    return name_words(names).union(_TASK_WORDS.split())


def sounds_unfinished(text: str, names: Iterable[str] = ()) -> bool:
    """Whether a pause after these words is more likely a hesitation than the end."""
    spoken = words(text)
    if not spoken:
        return False
    name_parts = [words(name) for name in names]
    half_names = {part for name in name_parts for part in name[:-1]}
    half_names -= {name[-1] for name in name_parts if name}
    asks = text.endswith("?")
    verb = next((word for word in spoken if word not in _COURTESIES), "")
    return (
        text.endswith(("...", ",", "-"))
        or spoken[-1] in _NEVER_LAST
        or (not asks and spoken[-1] in half_names | _SELDOM_LAST and spoken[-2:] != ["go", "on"])
        or (verb in _NEED_A_PLACE and _PLACES.isdisjoint(spoken))
    )


def after_wake_word(text: str, wake_word: str) -> str | None:
    """What follows the wake word, or None if the text is not addressed with it."""
    name = r"\W*".join(map(re.escape, words(wake_word)))
    addressed = re.match(rf"\W*(?:(?:hey|hi|hello|ok|okay)\W+)?{name}\b\W*", text, re.IGNORECASE)
    return text[addressed.end() :] if addressed else None


def stop_phrases(text: str, is_stop: Callable[[str], bool]) -> list[str]:
    """The calls to stop within a stretch of other talk."""
    clauses = [clause.strip() for clause in re.split(r"[.,;!?]", text) if words(clause)]
    pairs = itertools.pairwise(["", *words(text)])
    bare = [word for before, word in pairs if word == "stop" and before not in _ONLY_MENTION_STOP]
    return bare + [clause for clause in clauses if is_stop(clause)]


def echoes(text: str, said: str) -> bool:
    """Whether most of the text's words come, in order, from what the robot said."""
    # Stems, because a cut-off "stopped" is heard as "stop".
    heard, own = ([word[:4] for word in words(source)] for source in (text, said))
    blocks = SequenceMatcher(None, heard, own, autojunk=False).get_matching_blocks()
    return sum(block.size for block in blocks) > 0.6 * len(heard)
