"""Rule files as people write and save them, good and bad."""

import resource

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.command_line import NO_PHYSICS, installed_whybot
from support.plan_cases import plain_rules, scene_of
from whybot.asp.program import built_in, parse_rules, read_rules
from whybot.world.errors import BadFile
from whybot.world.logic import Origin

NO_MUG = "-occurs(pickup(robot,mug),I) :- step(I)."
LIFT = "-occurs(pickup(robot,A),I) :- "


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        path = tmp_path / "mine.lp"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_rules(path)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{NO_MUG}",
        f"% première règle\r\n\r\n{NO_MUG}\r\n",
        f"% old line ends\r{NO_MUG}\r",
        f"\n\n\t{NO_MUG}   % no #include here\n%* nor a\n#script *%",
        "#const it = mug.\n-occurs(pickup(robot,it),I)\n  :- step(I).\n#show occurs/2.",
    ],
)
def test_ways_of_saving_give_the_same_rule(read, text):
    assert list(map(str, read(text))) == [NO_MUG]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LIFT + "object(A), step(I)", "a full stop"),
        (LIFT + "object(A) step(I).", "syntax error at 'step'"),
        (LIFT + "object(A).", "unsafe variable I"),
        (LIFT + "has_colour(A,red), step(I).", "did you mean 'has_color'"),
        (LIFT + "has_size(A,big), step(I).", "large, medium, small"),
        (LIFT + "holds(relation(on_top,A,B),I).", "no relation 'on_top'"),
        (LIFT + "stable(A), step(I).", "is a fluent"),
        ("-occurs(pickup(A),I) :- object(A), step(I).", "takes 2 arguments"),
        ("¬" + NO_MUG[1:], "'¬'"),
        ("# a comment", "a comment begins with %"),
        ('#include "other.lp".', "#include is refused"),
        ("#script (python)\nprint(1)\n#end.", "#script is refused"),
        ("p(@f(1)).", "scripts are refused"),
        ("#minimize { 1,A : object(A) }.", "#minimize"),
        ("step(0..9).", "step/1 is given by whybot"),
        ("_hard(1).", "whybot keeps for itself"),
        ("p(" * 3000 + "1" + ")" * 3000 + ".", "nested too deeply"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_rule_is_refused_with_file_line_and_cause(read, text, cause):
    with pytest.raises(BadFile) as refusal:
        read(f"{NO_MUG}\n\n{text}\n")
    assert "mine.lp: line 3: " in str(refusal.value)
    assert cause in str(refusal.value)


def test_a_file_without_rules_gets_a_warning(read, caplog):
    assert read("% to do\n") == ()
    assert caplog.messages[0].endswith("mine.lp: it holds no rules")


def test_a_missing_full_stop_is_traced_to_its_line(read):
    with pytest.raises(BadFile, match="missing on line 1"):
        read(f"{NO_MUG[:-1]}  % first\n\n{NO_MUG}")


@pytest.mark.parametrize(
    ("saved", "cause"),
    [(NO_MUG.encode("utf-16"), "not UTF-8"), (b"p.\n" * 400_000, "1 MB")],
    ids=["utf-16", "large"],
)
def test_a_file_that_cannot_be_read_ends_the_command(say, saved, cause):
    result = say(saved, "hello")
    assert (result.status, result.out) == (2, "")
    assert "mine.lp" in result.err
    assert cause in result.err


TOKENS = ':- . , ; ( ) { } - not A I 1 .. = < p holds occurs #count #const % " é'
PIECES = [*TOKENS.split(), "\n"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*PIECES, NO_MUG, LIFT, "step(I)", "object(A)"]), max_size=12))
def test_any_text_is_refused_or_reads_back_the_same(pieces):
    try:
        rules = parse_rules(" ".join(pieces), "mine.lp", Origin.FILE)
    except BadFile:
        return
    written = list(map(str, rules))
    assert list(map(str, parse_rules("\n".join(written), "again.lp", Origin.FILE))) == written


def test_a_rule_is_obeyed_and_cited(say):
    rules = f"precious(A) :- has_shape(A,mug).\n{LIFT}precious(A), step(I)."
    mug, pig = say(rules, "/goal in_hand(mug)", "/goal in_hand(pig)").turns
    assert (mug["status"], mug["actions"]) == ("refused", [])
    assert "precious" in mug["reply"]
    assert pig["actions"] == [["pickup", "pig"]]


def test_a_name_that_the_scene_nearly_has_gets_a_warning(planner, read, caplog):
    rules = read(f"{NO_MUG}\n{NO_MUG.replace('mug', 'pitchr')}")
    planner.check(scene_of([["pitcher"]]), (*built_in(), *rules))
    (warning,) = caplog.messages
    assert warning.endswith("line 2: the scene has no object 'pitchr'; did you mean 'pitcher'?")


def test_endless_recursion_is_refused_under_a_memory_cap(tmp_path):
    path = tmp_path / "mine.lp"
    path.write_text(f"n(0).\nn(N+1) :- n(N).\n{NO_MUG}")

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    result = installed_whybot("say", *NO_PHYSICS, "--rules", path, "hello", preexec_fn=cap)
    assert (result.status, result.out) == (2, "")
    assert "mine.lp: line 2: grounding explodes" in result.err


def test_an_ordinary_rule_is_accepted_for_500_objects(planner):
    scene = scene_of([[f"b{number}"] for number in range(500)])
    rules = "-occurs(putdown(robot,A,B),I) :- has_size(A,medium), has_shape(B,cube), step(I)."
    assert planner.check(scene, plain_rules(rules)) is None
