"""The examples in the README and in docs/ are run."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
from support.command_line import whybot

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    page: Path
    language: str
    title: str
    text: str


EXAMPLES = [Example(page, *found) for page in PAGES for found in FENCE.findall(page.read_text())]


def each(language):
    chosen = [example for example in EXAMPLES if example.language == language]
    return pytest.mark.parametrize("example", chosen, ids=[e.page.stem for e in chosen])


@pytest.fixture
def saved(example, tmp_path, monkeypatch):
    """The example as a file, beside the titled examples of its page."""
    monkeypatch.chdir(tmp_path)
    for other in EXAMPLES:
        if other.page == example.page and other.title:
            Path(other.title).parent.mkdir(parents=True, exist_ok=True)
            Path(other.title).write_text(other.text)
    (path := Path(f"example.{example.language}")).write_text(example.text)
    return path


@each("dialogue")
def test_a_conversation_goes_as_shown(saved):
    result = whybot("test", saved)
    assert result.status == 0, result.out + result.err


@each("prolog")
def test_a_rule_file_loads(saved):
    result = whybot("rules", "--json", "--memory", "none", "--rules", saved)
    assert result.status == 0, result.err
    assert "file" in {line["origin"] for line in result.turns}


@each("python")
def test_a_program_prints_what_its_comments_say(example, saved, capsys):
    program = compile(example.text, saved, "exec")
    if not example.title:
        exec(program, {"__name__": "__main__"})
    shown = re.findall(r"^ *# -> (.*)", example.text, re.MULTILINE)
    assert capsys.readouterr().out.splitlines() == shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_options_exist(page):
    text = page.read_text()
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    for command, options in re.findall(
        r"(?:^|[`$] ?)whybot( [a-z]+)?( [^`|\n]*)", text, re.MULTILINE
    ):
        if named := re.findall(r" (--[a-z-]+)", options):
            usage = whybot(*command.split(), "--help").out
            assert [option for option in named if option not in usage] == [], command


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
