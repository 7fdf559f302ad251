import pytest
from support.command_line import NO_PHYSICS, whybot
from whybot.asp.planning.planner import Planner


@pytest.fixture(scope="module")
def planner():
    started = Planner()
    yield started
    started.close()


@pytest.fixture
def say(tmp_path):
    """`whybot say` without physics, under the given rules."""

    def run(rules, *arguments):
        path = tmp_path / "mine.lp"
        path.write_bytes(rules if isinstance(rules, bytes) else rules.encode())
        return whybot("say", "--json", *NO_PHYSICS, "--rules", path, *arguments)

    return run
