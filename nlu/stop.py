"""Recognises "stop" at once, with no grammar, so that it can overtake everything else."""

import re

_LEAD = r"(?:please|robot|whybot|hey|oh|no|ok|okay|now|just|um|uh|er|ah|and|i said|emergency|full"
_LEAD += r"|wait|whoa|woah|hold on|hang on|hold it|hold up|sorry|actually|oops|quick|alright|cancel"
_LEAD += r"|(?:can|could|would|will) you|i (?:want|need) you to|you (?:can|must))"
_TAIL = r"(?:please|robot|whybot|now|right|there|no|everything|for|a|one|sec|second|moment|minute)"
# Whatever follows these, halting is the safe reading.
_HALT = r"(?:sto+p+|sotp|stpo|halt|freeze|abort|cease|e ?stop)"
# These also open corrections ("wait, the mug"), so they count only when nothing else is said.
_PAUSE = r"(?:wait|whoa|woah|pause|hold (?:on|it|up|still|your horses)|hang on"
_PAUSE += r"|(?:that ?s |that is )?enough"
_PAUSE += r"|(?:do not|don ?t) move|(?:stay|keep|stand) still|cut it out|quit (?:it|moving)"
_PAUSE += r"|no no no)"
_STOP = re.compile(rf"(?:{_LEAD} ){{0,8}}(?:{_HALT} .*|(?:{_PAUSE} ){{1,8}}(?:{_TAIL} )*)")
# "Stop calling it Percy" and "stop means go" are about words, not about the arm.
_ABOUT_WORDS = re.compile(r"\bstop (?:calling|means|(?:following|obeying) \w+ rules?) ")


def is_stop(text: str) -> bool:
    words = "".join(f"{word} " for word in re.findall(r"\w+", text.casefold()))
    return bool(_STOP.fullmatch(words)) and not _ABOUT_WORDS.search(words)
