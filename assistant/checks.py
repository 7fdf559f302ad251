"""One finding of `whybot doctor`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """`detail` says what was found, and `mend` what to do about a failure."""

    name: str
    ok: bool
    detail: str
    mend: str = ""
