"""Random scenes, goals and rules, checked against plain clingo and against a search in Python."""

import os
import random

import pytest
from support.explaining import ask, pickup, putdown, restart, whole_answer_set
from support.plan_cases import random_case
from support.plan_oracle import State
from whybot.asp.analysis.obstacles import obstacles
from whybot.world.actions import Action
from whybot.world.logic import ANY, Term, holds, occurs, relation
from whybot.world.requests import Claim, Command, WhatIf, WhereCould, Why, WhyBelieve, WhyNot

SEEDS = range(int(os.environ.get("WHYBOT_EXPLAINING_CASES", 24)))


def carried_out(opened, seed):
    case = random_case(seed)
    turn = ask(restart(opened, case.scene, case.axioms), Command((case.goal,)))
    if not opened.session.episodes or turn.status == "failed":
        pytest.skip("the rules contradict the scene")
    return case, turn, opened.session.episodes[-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_cited_literal_is_in_the_answer_set(opened, seed):
    case, turn, episode = carried_out(opened, seed)
    true = whole_answer_set(episode.axioms, episode.states, episode.actions)
    rng, things = random.Random(seed), list(case.scene.things)
    questions = [WhyNot(), Why(), Why(), WhyBelieve()]
    for step in range(len(episode.actions)):
        a, b = rng.sample(things, 2)
        claim = Claim(
            relation(rng.choice(["on", "below", "left", "near"]), a, b), rng.random() < 0.7
        )
        questions += [Why(when=step), Why(), WhyBelieve(claim, step)]
        questions += [WhyNot(pickup(a), step), Why(), WhyNot(putdown(a, b), step), WhyBelieve()]
    for question in questions:
        answer = ask(opened, question, rng.choice(["brief", "normal", "full"]))
        assert set(answer.literals) <= true, (question, answer.reply)
        assert answer.proof
        assert not set(answer.reply) & set("_{}"), answer.reply
    if turn.status == "refused":
        assert set(turn.literals) <= true


@pytest.mark.parametrize("seed", SEEDS)
def test_obstacles_are_those_of_the_independent_search(opened, seed):
    case, _, episode = carried_out(opened, seed)
    analyzer, state = opened.session.analyzer(), case.puzzle.start
    case.puzzle.goal, case.puzzle.untouched = {}, frozenset()
    for step, taken in enumerate((*episode.actions, None)):
        assert state == State(tuple(episode.states[step].supports.items()), state.marks)
        for thing, to in case.puzzle.options(state):
            action = Action(thing, None if to == "hand" else to)
            found = obstacles(analyzer.beliefs(episode.at(step)), action)
            outcome = case.puzzle.step(state, thing, to)
            assert any(not each.axiom.is_default for each in found) == (outcome is None), action
            assert outcome is None or bool(found) == bool(outcome[1]), action
        if taken:
            state, _ = case.puzzle.step(state, taken.thing, taken.support or "hand")


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_slice_concludes_what_the_whole_program_does(opened, seed):
    case, _, episode = carried_out(opened, seed)
    step = len(episode.actions)
    true = whole_answer_set(episode.axioms, episode.states, episode.actions)
    beliefs = opened.session.analyzer().beliefs(episode.at(step))
    for thing in case.scene.things:
        patterns = {
            f"holds(relation(above,{thing},": holds(relation("above", thing, ANY), step),
            f"-holds(relation(left,{thing},": holds(relation("left", thing, ANY), step, False),
            f"-holds(stable({thing})": holds(Term("stable", (thing,)), step, False),
            f"holds(occluded({thing})": holds(Term("occluded", (thing,)), step),
            f"-occurs(putdown(robot,{thing},": occurs(
                Term("putdown", ("robot", thing, ANY)), step, False
            ),
        }
        for start, pattern in patterns.items():
            expected = {
                atom for atom in true if atom.startswith(start) and atom.endswith(f",{step})")
            }
            proofs = beliefs.prove(pattern)
            assert set(map(str, proofs)) == expected
            for node in (
                node for group in proofs.values() for proof in group for node in proof.walk()
            ):
                assert str(node.literal) in true
                assert not true.intersection(map(str, node.absent))


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_questions_about_what_might_be_move_nothing(opened, seed):
    case = random_case(seed)
    restart(opened, case.scene, case.axioms)
    a, b, *_ = case.scene.things
    before = opened.session.scene
    for question in (
        WhereCould(a),
        WhatIf(doing=case.goal),
        WhatIf(absent=frozenset({b}), then=case.goal),
        WhatIf(placed=case.goal.conditions, then=Claim(Term("clear", (a,)))),
        WhyNot(goal=case.goal, past=False),
    ):
        answer = ask(opened, question)
        assert answer.reply.endswith(".")
        assert not answer.actions
        assert opened.session.scene is before
