"""Clingo's syntax tree as the plain values of `world.logic`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from clingo import Symbol, SymbolType
from clingo.ast import AST, ASTType, Sign

from ..world.logic import (
    Aggregate,
    Argument,
    Comparison,
    Element,
    ForAll,
    Not,
    NotNot,
    Operation,
    Premise,
    Term,
    Variable,
    Verbatim,
)

# Indexed by clingo's enumerations.
_COMPARISONS = (">", "<", "<=", ">=", "!=", "=")
_BINARY = ("^", "?", "&", "+", "-", "*", "/", "\\", "**")
_UNARY = ("-", "~", "|")
_FUNCTIONS = ("count", "sum", "sum+", "min", "max")

_MIRRORED = {">": "<", "<": ">", "<=": ">=", ">=": "<=", "!=": "!=", "=": "="}
_OPPOSITE = {">": "<=", "<": ">=", "<=": ">", ">=": "<", "!=": "=", "=": "!="}


class Unsupported(Exception):
    """Valid clingo that has no meaning in a rule file."""


def head_of(node: AST) -> Term | Verbatim | None:
    kind = node.ast_type
    if kind == ASTType.Literal:
        if node.atom.ast_type == ASTType.BooleanConstant and not node.atom.value:
            return None
        if node.sign == Sign.NoSign and node.atom.ast_type == ASTType.SymbolicAtom:
            return _atom(node.atom)
        raise Unsupported("a rule's head must be a literal; a classical negation is written with -")
    if kind == ASTType.TheoryAtom:
        raise Unsupported("theory atoms are not supported")
    options = [e.condition if kind == ASTType.HeadAggregate else e for e in node.elements]
    elements = tuple(
        Element(tuple(filter(None, [head_of(each.literal)])), premises_of(each.condition))
        for each in options
    )
    if kind == ASTType.Disjunction:
        return Aggregate(str(node), "either", elements)
    return Aggregate(str(node), "choice", elements, _guards(node))


def premises_of(nodes: Sequence[AST]) -> tuple[Premise, ...]:
    return tuple(premise for node in nodes for premise in _premises(node))


def _premises(node: AST) -> Iterator[Premise]:
    if node.ast_type == ASTType.ConditionalLiteral:
        claim, *others = _premises(node.literal)
        whole = Verbatim(str(node.literal)) if others else claim
        yield ForAll(str(node), whole, premises_of(node.condition))
        return
    atom, sign = node.atom, node.sign
    kind, denied = atom.ast_type, sign == Sign.Negation
    if kind == ASTType.SymbolicAtom:
        literal = _atom(atom)
        if sign == Sign.DoubleNegation:
            yield NotNot(str(node), literal)
        else:
            yield Not(literal) if denied else literal
    elif kind == ASTType.Comparison and (not denied or len(atom.guards) == 1):
        sides = [_argument(atom.term), *(_argument(guard.term) for guard in atom.guards)]
        for (left, right), guard in zip(pairwise(sides), atom.guards, strict=True):
            operator = _COMPARISONS[guard.comparison]
            yield Comparison(left, _OPPOSITE[operator] if denied else operator, right)
    elif kind == ASTType.BodyAggregate:
        elements = tuple(
            Element(tuple(map(_argument, each.terms)), premises_of(each.condition))
            for each in atom.elements
        )
        yield Aggregate(str(node), _FUNCTIONS[atom.function], elements, _guards(atom), denied)
    elif kind == ASTType.Aggregate:
        elements = tuple(Element((), premises_of([e.literal, *e.condition])) for e in atom.elements)
        yield Aggregate(str(node), "count", elements, _guards(atom), denied)
    elif kind == ASTType.TheoryAtom:
        raise Unsupported("theory atoms are not supported")
    else:
        yield Verbatim(str(node))


def _guards(node: AST) -> tuple[tuple[str, Argument], ...]:
    guards = []
    if (left := node.left_guard) is not None:
        guards.append((_MIRRORED[_COMPARISONS[left.comparison]], _argument(left.term)))
    if (right := node.right_guard) is not None:
        guards.append((_COMPARISONS[right.comparison], _argument(right.term)))
    return tuple(guards)


def _atom(node: AST) -> Term:
    found = _argument(node.symbol)
    return found if isinstance(found, Term) else Term(str(found))


def _argument(node: AST) -> Argument:
    kind = node.ast_type
    if kind == ASTType.Variable:
        return Variable(node.name)
    if kind == ASTType.SymbolicTerm:
        return _constant(node.symbol)
    if kind == ASTType.Function:
        name, arguments = node.name, tuple(map(_argument, node.arguments))
        if node.external:
            raise Unsupported(f"@{name} would call a script, and scripts are refused")
        if not name and len(arguments) < 2:
            return Operation(str(node), ",", arguments)
        return Term(name, arguments)
    if kind == ASTType.UnaryOperation:
        operator, operand = _UNARY[node.operator_type], _argument(node.argument)
        if operator == "-" and isinstance(operand, int):
            return -operand
        if operator == "-" and isinstance(operand, Term):
            return operand.complement()
        return Operation(str(node), operator, (operand,))
    if kind in (ASTType.BinaryOperation, ASTType.Interval):
        operator = ".." if kind == ASTType.Interval else _BINARY[node.operator_type]
        return Operation(str(node), operator, (_argument(node.left), _argument(node.right)))
    return Verbatim(str(node))


def _constant(symbol: Symbol) -> Argument:
    kind = symbol.type
    if kind == SymbolType.Number:
        return symbol.number
    if kind == SymbolType.String:
        return symbol.string
    text = str(symbol)
    return text if text[0].islower() and "'" not in text else Verbatim(text)
