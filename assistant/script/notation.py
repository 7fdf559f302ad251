"""The lists in a script's checks: actions, states, ids and literals."""

import json
import re
from collections.abc import Iterable

_BARE = r'[^\s(),"]+'
_TOKEN = re.compile(rf'"(?:[^"\\]|\\.)*"|{_BARE}|\S')
_NOTHING = "none"

Item = tuple[str, ...]


def tokens(text: str) -> Item:
    return tuple(_TOKEN.findall(text))


def read_items(text: str) -> list[Item]:
    """The tokens of each comma-separated item. Raises ValueError with the cause."""
    if text.casefold() == _NOTHING:
        return []
    items: list[list[str]] = [[]]
    depth = 0
    for token in (found[0] for found in _TOKEN.finditer(text)):
        depth += (token == "(") - (token == ")")
        if token == '"':
            raise ValueError("a double quote is not closed")
        if depth < 0:
            raise ValueError("a closing bracket has no opening one")
        if token == "," and depth == 0:
            items.append([])
        else:
            items[-1].append(token)
    if depth:
        raise ValueError("a bracket is not closed")
    if not any(items):
        raise ValueError(f"the list is empty; write '{_NOTHING}' if that is meant")
    return [tuple(item) for item in items if item]


def unquote(token: str) -> str:
    if not token.startswith('"'):
        return token
    try:
        return str(json.loads(token, strict=False))
    except json.JSONDecodeError as error:
        raise ValueError(f"{token} has a backslash that escapes nothing") from error


def quote(word: str) -> str:
    bare = re.fullmatch(_BARE, word) and word.casefold() != _NOTHING
    return word if bare else json.dumps(word, ensure_ascii=False)


def write_list(items: Iterable[str]) -> str:
    return ", ".join(items) or _NOTHING


def write_actions(actions: Iterable[Iterable[str]]) -> str:
    return write_list(" ".join(map(quote, action)) for action in actions)


def squeeze(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def split_slash_line(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest without the quotes around a file's name."""
    word, _, rest = " ".join(line.strip().split(maxsplit=1)).partition(" ")
    return word.casefold(), rest.strip("\"'")
