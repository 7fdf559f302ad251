"""Finds and loads the words and the grammar: the bundled files, then the user's own."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import platformdirs

from .grammar.rules import Grammar
from .words.lexicon import Lexicon

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True, eq=False)
class Language:
    lexicon: Lexicon
    grammar: Grammar


def additions_folder() -> Path:
    chosen = os.environ.get("WHYBOT_LANGUAGE")
    return Path(chosen or platformdirs.user_config_path("whybot", appauthor=False) / "language")


@cache
def load_language(additions: Path) -> Language:
    files = sorted(path for path in additions.glob("*") if not path.name.startswith("."))
    lexicon = Lexicon(DATA.glob("*.toml"), (f for f in files if f.suffix.lower() == ".toml"))
    grammar = Grammar(
        sorted(DATA.glob("grammar/*.grammar")), (f for f in files if f.suffix.lower() == ".grammar")
    )
    return Language(lexicon, grammar)
