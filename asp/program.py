"""Rule files as axioms."""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import clingo
from clingo import ast
from clingo.ast import AST, ASTType

from ..world.errors import BadFile
from ..world.limits import read_text
from ..world.logic import Axiom, Evidence, Origin
from .program_syntax import Unsupported, head_of, premises_of
from .program_vocabulary import check_vocabulary

RULES = Path(__file__).with_name("rules")
LEARNED = RULES / "learned.lp"

# Clingo recurses on nested terms, so one enormous rule would overflow its stack.
_LONGEST_RULE = 20_000
_REFUSED = re.compile(r"#(script|include)")
# Clingo's lexer reports half of a multi-byte character, which crashes its Python logger.
_FOREIGN = re.compile(r"[^\t\n\r -~]")
_PLACE = re.compile(r"<\w+>:(\d+):(\d+)(?:-(?:\d+:)?\d+)?: error: (.*)")
_HARMLESS = (ASTType.ShowSignature, ASTType.ShowTerm, ASTType.Definition, ASTType.Defined)
_NOTE = "%!"


def parse_rules(text: str, name: str, origin: Origin) -> tuple[Axiom, ...]:
    """The rules in `text`, each with the source "name:line". Faults are reported against `name`.

    A comment such as `%! strength=0.9 agreeing=47 cases=50` describes the learned rule after it.
    """
    statements = _statements(text, name)
    constants = _Constants({s.name: s.value for s in statements if _is(s, ASTType.Definition)})
    axioms, note = [], ""
    for statement in statements:
        kind, line = statement.ast_type, statement.location.begin.line
        if kind == ASTType.Comment:
            note = statement.value if statement.value.startswith(_NOTE) else note
        elif kind == ASTType.Rule:
            try:
                for rule in constants.fill(statement).unpool():
                    head, body = head_of(rule.head), premises_of(rule.body)
                    axiom = Axiom(head, body, origin, f"{name}:{line}")
                    axioms.append(_noted(axiom, note) if origin is Origin.LEARNED else axiom)
            except Unsupported as fault:
                raise BadFile(name, str(fault), line) from fault
            except RecursionError as fault:
                raise BadFile(name, "the rule is nested too deeply", line) from fault
            note = ""
        elif kind not in _HARMLESS and str(statement) != "#program base.":
            directive = str(statement).split()[0].partition("(")[0]
            if kind == ASTType.Minimize:
                directive = "optimisation (#minimize, #maximize or :~)"
            raise BadFile(name, f"{directive} is not supported: write rules and facts only", line)
    if origin is Origin.FILE:
        _check_safety(text, name)
    return tuple(axioms)


def read_rules(*paths: Path) -> tuple[Axiom, ...]:
    """Users' rule files. They are read together because they may share helper predicates."""
    added: tuple[Axiom, ...] = ()
    for path in paths:
        if not (rules := parse_rules(read_text(path), str(path), Origin.FILE)):
            logging.getLogger(__name__).warning("%s: it holds no rules", path)
        added += rules
    if added:
        check_vocabulary(added, (*built_in(), *closed_world_rules()))
    return added


@cache
def built_in() -> tuple[Axiom, ...]:
    """The description of the domain."""
    paths = sorted(set(RULES.glob("*.lp")) - {LEARNED})
    return tuple(a for p in paths for a in parse_rules(read_text(p), p.name, Origin.BUILT_IN))


@cache
def closed_world_rules() -> tuple[Axiom, ...]:
    """The rules for what is false, each in force only where another rule reads its head."""
    path = RULES / "on_demand" / "closed_world.lp"
    return parse_rules(read_text(path), path.name, Origin.BUILT_IN)


@cache
def bundled_learned() -> tuple[Axiom, ...]:
    return parse_rules(read_text(LEARNED), LEARNED.name, Origin.LEARNED)


def learned_text(axiom: Axiom) -> str:
    """A learned axiom as `parse_rules` reads it back, with its strength and evidence."""
    note = f"{_NOTE} strength={axiom.strength:.4g} decay={axiom.decay:.4g}"
    if axiom.evidence:
        note += f" agreeing={axiom.evidence.agreeing} cases={axiom.evidence.cases}"
    return f"{note}\n{axiom}\n"


def _noted(axiom: Axiom, note: str) -> Axiom:
    values = {key: float(value) for key, value in re.findall(r"(\w+)=(\d[\d.e-]*)", note)}
    counts = (int(values[key]) for key in ("agreeing", "cases") if key in values)
    evidence = Evidence(next(counts), next(counts)) if "cases" in values else None
    strength, decay = values.get("strength", 1.0), values.get("decay", 1.0)
    return replace(axiom, strength=strength, decay=decay, evidence=evidence)


def _is(statement: AST, kind: ASTType) -> bool:
    return statement.ast_type == kind


class _Constants(ast.Transformer):
    """Writes out `#const` values, so that one file's constants never rename another's objects."""

    def __init__(self, values: dict[str, AST]) -> None:
        self._values = values

    def fill(self, rule: AST) -> AST:
        return self.visit(rule) if self._values else rule

    def visit_SymbolicTerm(self, node: AST) -> AST:
        value = self._values.get(str(node))
        return node if value is None else self.visit(value)


def _statements(text: str, name: str) -> list[AST]:
    """Parse a copy with everything dangerous masked first.

    If that copy parses, the masked text lies in comments and strings, where it is harmless.
    """
    _check_lengths(text, name)
    masked = _FOREIGN.sub("`", _REFUSED.sub(lambda found: "`" + found[1], text))
    statements: list[AST] = []
    for version in dict.fromkeys((masked, text.replace("\0", " "))):
        statements.clear()
        log = _Log()
        try:
            ast.parse_string(version, statements.append, logger=log)
        except RuntimeError as error:
            raise _syntax_fault(log.first, text, name) from error
    return statements


def _check_lengths(text: str, name: str) -> None:
    length = 0
    for number, line in enumerate(text.split("\n"), 1):
        first, *others = re.split(r"(?<!\.)\.(?!\.)", "" if line.lstrip()[:1] == "%" else line)
        lengths = [length + len(first.strip()), *map(len, others)]
        if max(lengths) > _LONGEST_RULE:
            raise BadFile(name, f"a rule is longer than {_LONGEST_RULE:,} characters", number)
        length = lengths[-1]


class _Log:
    """Keeps clingo's first error."""

    first = ""

    def __call__(self, code: clingo.MessageCode, text: str) -> None:
        if code == clingo.MessageCode.RuntimeError and not self.first:
            self.first = text


def _syntax_fault(error: str, text: str, name: str) -> BadFile:
    found = _PLACE.match(error)
    if not found:
        return BadFile(name, "is not a clingo program")
    lines = text.rstrip().split("\n")
    line, column, cause = min(int(found[1]), len(lines)), int(found[2]), found[3]
    rest = lines[line - 1][column - 1 :]
    if refused := _REFUSED.match(rest):
        cause = f"{refused[0]} is refused: a rule file may not run code or read other files"
    elif "EOF" in cause:
        cause = "the file ends too soon: a full stop, a bracket or the end of a comment is missing"
    elif _FOREIGN.match(rest):
        cause = f"the character {rest[0]!r} in column {column} is not part of clingo's syntax"
    else:
        word = re.match(r"\w+|\S+", rest)
        cause = f"syntax error at {word[0][:30]!r} in column {column}" if word else cause
        before = "\n".join(each.partition("%")[0] for each in lines[: line - 1]).rstrip()
        if rest.startswith(("# ", "//")):
            cause += "; a comment begins with %"
        elif before.endswith(")"):
            cause += f"; is a full stop or a comma missing on line {before.count(chr(10)) + 1}?"
    return BadFile(name, cause, line)


def _check_safety(text: str, name: str) -> None:
    log = _Log()
    control = clingo.Control(logger=log)
    try:
        control.add("base", [], _FOREIGN.sub("`", text))
        control.ground([])  # checks every rule and instantiates none
    except RuntimeError as error:
        found = _PLACE.match(log.first)
        cause = found[3].rstrip(":") if found else str(error)
        if unsafe := list(_unsafe(log.first)):
            cause = (
                f"unsafe variable {', '.join(unsafe)}: every variable must occur in a positive "
                "literal of the body, such as object(A) or step(I)"
            )
        raise BadFile(name, cause, int(found[1]) if found else None) from error


def _unsafe(error: str) -> Iterator[str]:
    names = re.findall(r"'(\S+)' is unsafe", error)
    yield from dict.fromkeys("_" if name.startswith("#") else name for name in names)
