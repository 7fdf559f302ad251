import json
import resource
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.command_line import installed_whybot, whybot
from whybot.asp.program import bundled_learned, parse_rules
from whybot.assistant.api import conversation
from whybot.assistant.axiom_records import axiom_from_record, axiom_to_record
from whybot.assistant.memory import FILE_NAME, Memory
from whybot.world.errors import BadFile
from whybot.world.logic import Origin

LESSONS = ("the mug is fragile", "never pick up fragile things", "call the pig Percy")

# Each child adds to a journal and counts it in a record, in one transaction, until it is killed.
KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from whybot.assistant.memory import Memory

folder, chance = Path(sys.argv[1]), random.Random(1)
for _ in range(100):
    heard, tell = os.pipe()
    if not (child := os.fork()):
        memory = Memory(folder)
        while True:
            with memory.transaction():
                count = memory.record("count", 0) + 1
                memory.add_to_journal("steps", count)
                memory.set_blob("weights", bytes([count % 256]) * 20_000)
                memory.set_record("count", count)
            os.write(tell, b"%d " % count)
    os.close(tell)
    first = os.read(heard, 4096)
    time.sleep(chance.uniform(0, 0.01))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    committed = int((first + os.read(heard, 65536)).split()[-1])
    os.close(heard)
    with Memory(folder) as memory:
        count = memory.record("count")
        assert committed <= count <= committed + 1
        assert memory.journal("steps") == list(range(1, count + 1))
        assert memory.blob("weights") == bytes([count % 256]) * 20_000
print("whole")
"""

COUNTER = """
import sys
from pathlib import Path
from whybot.assistant.memory import Memory

with Memory(Path(sys.argv[1])) as memory:
    for _ in range(50):
        with memory.transaction():
            memory.set_record("count", memory.record("count", 0) + 1)
"""


def teach(folder):
    with conversation(arm="none", memory=folder) as robot:
        assert [robot.say(lesson).status for lesson in LESSONS] == ["ok"] * len(LESSONS)


def remembers_the_lessons(folder):
    with conversation(arm="none", memory=folder) as robot:
        known = robot.say("pick up the mug").status == "refused"
        assert known == (robot.names()["pig"] == "Percy")
        return known


def test_axioms_come_back_equal(tmp_path):
    with Memory(tmp_path) as memory:
        assert memory.learned_axioms() is None
        memory.set_axioms(Origin.LEARNED, bundled_learned())
    with Memory(tmp_path) as memory:
        assert memory.learned_axioms() == bundled_learned() != ()


def test_a_hundred_kills_lose_nothing_that_was_committed(tmp_path):
    assert subprocess.check_output([sys.executable, "-c", KILLER, tmp_path]).strip() == b"whole"


def test_programs_that_start_at_once_lose_no_write(tmp_path):
    writers = [subprocess.Popen([sys.executable, "-c", COUNTER, tmp_path]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    with Memory(tmp_path) as memory:
        assert memory.record("count") == 150


def test_two_conversations_share_what_each_is_taught(tmp_path):
    with (
        conversation(arm="none", memory=tmp_path) as one,
        conversation(arm="none", memory=tmp_path) as other,
    ):
        one.say("the mug is fragile")
        other.say("never pick up fragile things")
        assert one.say("pick up the mug").status == "refused"
        assert other.say("pick up the mug").status == "refused"


def test_a_full_disk_is_said_and_loses_nothing(tmp_path):
    teach(tmp_path)
    before = (tmp_path / FILE_NAME).read_bytes()
    result = installed_whybot(
        *("say", "--json", "--arm", "none", "--memory", tmp_path),
        *("call the apple Adam", "pick up Adam", "put Percy on the blue block", "pick up the mug"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (512, 512)),
    )
    taught, used, moved, refused = result.turns
    assert taught["status"] == "failed"
    assert FILE_NAME in taught["reply"]
    assert used["actions"] == []
    assert (moved["status"], moved["world"]["pig"]) == ("ok", "blue_block")
    assert refused["status"] == "refused"
    assert (tmp_path / FILE_NAME).read_bytes() == before


def set_version(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def make_foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")


def overwrite_a_page(path):
    whole = path.read_bytes()
    path.write_bytes(whole[:4096] + b"\xff" * 4096 + whole[8192:])


def change_a_record(path):
    with Memory(path.parent) as memory:
        memory.set_record("lessons", [{"kind": "name"}, 7])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (set_version, "newer whybot"),
        (make_foreign, "not a whybot memory"),
        (lambda path: path.write_text("my shopping list\n" * 20), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:6000]), "damaged"),
        (overwrite_a_page, "damaged"),
        (change_a_record, "damaged"),
    ],
)
def test_a_bad_memory_is_reported_and_left_untouched(tmp_path, spoil, cause):
    Memory(tmp_path).close()
    spoil(path := tmp_path / FILE_NAME)
    before = path.read_bytes()
    result = whybot("say", "--arm", "none", "--memory", tmp_path, "call the pig Percy")
    assert (result.status, result.out) == (2, "")
    assert str(path) in result.err
    assert cause in result.err
    assert path.read_bytes() == before


def test_a_failed_transaction_changes_nothing():
    with Memory(None) as memory:
        with pytest.raises(KeyboardInterrupt), memory.transaction():
            memory.set_record("half", 1)
            raise KeyboardInterrupt
        assert memory.record("half") is None


def test_export_reset_and_import(tmp_path):
    here, there, exported = tmp_path / "here", tmp_path / "there", tmp_path / "export.json"
    teach(here)
    assert whybot("memory", "export", exported, "--memory", here).status == 0
    assert whybot("memory", "export", exported, "--memory", here).status == 2  # no overwriting

    reset = whybot("memory", "reset", "--memory", here)
    assert not remembers_the_lessons(here)
    (kept,) = here.glob("before-reset-*.json")
    assert str(kept) in reset.out
    assert kept.read_text() == exported.read_text()

    pretty = json.dumps(json.loads(exported.read_text()), indent=2).replace("\n", "\r\n")
    exported.write_text(pretty, encoding="utf-8-sig")
    assert whybot("memory", "import", exported, "--memory", there).status == 0
    assert remembers_the_lessons(there)


def exported_axiom(**parts):
    axiom = axiom_to_record(bundled_learned()[0]) | {"body": []} | parts
    return json.dumps({"whybot_memory": 1, "axioms": [axiom]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not an exported memory"),
        ('{"whybot_memory": 99}', "newer whybot"),
        ('{"whybot_memory": 99, "dreams": []}', "newer whybot"),
        ('{"whybot_memory": 1, "axioms": [{"type": "os"}]}', "damaged axiom"),
        (exported_axiom(strength="n/a"), "strength"),
        (exported_axiom(head={"type": "Verbatim", "text": '#include "other.lp"'}), "#include"),
        ('{"whybot_memory": 1, "records": {"lessons": 5}}', "lessons"),
    ],
)
def test_a_bad_import_changes_nothing(tmp_path, text, cause):
    with Memory(tmp_path) as memory:
        memory.set_record("kept", 1)
    (bad := tmp_path / "bad.json").write_text(text)
    result = whybot("memory", "import", bad, "--memory", tmp_path)
    assert result.status == 2
    assert str(bad) in result.err
    assert cause in result.err
    with Memory(tmp_path) as memory:
        assert memory.record("kept") == 1


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(BadFile, match="cannot be used"):
        Memory(tmp_path / "file" / "memory")


def test_the_default_is_the_data_folder_and_none_keeps_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    whybot("say", "--arm", "none", "--memory", "None", "call the pig Percy")
    assert list(tmp_path.iterdir()) == []
    whybot("say", "--arm", "none", "call the pig Percy")
    assert [path.relative_to(tmp_path) for path in tmp_path.rglob("*.*")] == [
        Path("whybot", FILE_NAME)
    ]


@pytest.mark.parametrize(
    "rule",
    [
        "holds(occluded(A),I+1) :- occurs(pickup(robot,A),I).",
        ":- step(I), #count { A : holds(relation(on,A,table),I) } > 3.",
        "calm(I) :- step(I), holds(stable(A),I) : object(A).",
        "odd(A) :- object(A), not not has_color(A,red), A != mug.",
        "1 { spare(A) : object(A) } 1.",
    ],
)
def test_any_axiom_is_read_back_as_it_was_stored(rule):
    (axiom,) = parse_rules(rule, "test", Origin.LEARNED)
    assert axiom_from_record(json.loads(json.dumps(axiom_to_record(axiom)))) == axiom
