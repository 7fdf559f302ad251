"""Solving one program, where it can do no harm."""

import atexit
import re
import resource
import sys
from functools import cache

import clingo

from ...world.child import Child, ChildLost
from ...world.errors import DeviceError, WhybotError
from ...world.limits import PLANNING_SECONDS
from ...world.logic import ANY, Argument, Term, Verbatim
from .recording import WILDCARD

_MOST_MEMORY = 2 * 2**30
_RECYCLE_AT = 400 * 2**20
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[-#\w\']*\(|[-#\w\']+|\)')
_ESCAPE = re.compile(r"\\(.)")


class Unanswerable(WhybotError):
    """The rules are too large to work through, or have no answer set."""


def solve(program: str, bounded: bool, cautious: bool = True) -> list[str] | None:
    """The shown atoms that are in every answer set, or in some. None if there is no answer set.

    Grounding cannot be interrupted and its symbols are never freed, so a program that is not known
    to be `bounded` goes to a process that can be killed.
    """
    if bounded:
        return _consequences(program, cautious)
    if not _worker().alive:
        _retire_worker()
    try:
        atoms, bloated = _worker().call("solve", program, cautious, timeout=PLANNING_SECONDS)
    except (ChildLost, DeviceError) as error:
        _retire_worker()
        raise Unanswerable("the rules are too large to work through in time") from error
    if bloated:
        _retire_worker()
    return atoms  # type: ignore[no-any-return]


def prepare_worker() -> None:
    """Start the child ahead of the first question."""
    _worker()


def interrupt() -> None:
    """Abandon a long solve. Any thread may call this."""
    if _worker.cache_info().currsize:
        _worker().kill()


def parse_term(text: str) -> Term:
    """One of clingo's printed atoms. Reading text is several times quicker than its symbols."""
    open_terms: list[tuple[str, list[Argument]]] = [("", [])]
    for token in _TOKEN.findall(text):
        value: Argument
        if token[-1] == "(":
            open_terms.append((token[:-1], []))
            continue
        if token == ")":
            name, arguments = open_terms.pop()
            value = Term(name.lstrip("-"), tuple(arguments), name[:1] == "-")
        elif token[0].islower() and "'" not in token:
            value = token
        elif token[0] == '"':
            value = _ESCAPE.sub(lambda found: found[1].replace("n", "\n"), token[1:-1])
        elif token.lstrip("-").isdigit():
            value = int(token)
        else:
            value = ANY if token == WILDCARD else Verbatim(token)
        open_terms[-1][1].append(value)
    return as_literal(open_terms[0][1][0])


def as_literal(term: Argument) -> Term:
    if isinstance(term, Term):
        return term
    return Term(str(term).lstrip("-"), negated=str(term).startswith("-"))


def _consequences(program: str, cautious: bool) -> list[str] | None:
    mode = "cautious" if cautious else "brave"
    control = clingo.Control(["--warn=none", f"--enum-mode={mode}", "0"], message_limit=0)
    control.add("base", [], program)
    control.ground([("base", [])])
    found = []
    control.solve(on_model=lambda model: found.append(model.symbols(shown=True)))
    return list(map(str, found[-1])) if found else None


@cache
def _worker() -> Child:
    child = Child("the analyzer", f"{__name__}:Worker")
    atexit.register(child.close)
    return child


def _retire_worker() -> None:
    child = _worker()
    child.kill()
    child.close()
    atexit.unregister(child.close)
    _worker.cache_clear()


class Worker:
    """Lives in the child."""

    def __init__(self) -> None:
        if sys.platform == "linux":
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))

    def solve(self, program: str, cautious: bool) -> tuple[list[str] | None, bool]:
        atoms = _consequences(program, cautious)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return atoms, peak * (1 if sys.platform == "darwin" else 1024) > _RECYCLE_AT
