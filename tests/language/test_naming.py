"""In a crowd of look-alikes, the robot's names and questions still lead to one object."""

import random

import pytest
from whybot.nlu.interpreter import Interpreter
from whybot.sim.scene_layout import lay_out
from whybot.templates.naming import Naming
from whybot.world.goals import Rests
from whybot.world.requests import AskWhich, Situation, Where
from whybot.world.scene import HAND, TABLE, Scene, make_thing


def crowd(seed):
    chance = random.Random(seed)
    colors = {f"t{n}": chance.choice(["red", "blue"]) for n in range(16)}
    things = {id: make_thing(id, "cube", color) for id, color in colors.items()}
    supports = {f"t{n}": f"t{n - 1}" if n and chance.random() < 0.4 else TABLE for n in range(15)}
    return Scene(things, lay_out(things, supports | {"t15": HAND}, {}, (0.6, 0.4)))


@pytest.mark.parametrize("seed", range(6))
def test_each_name_is_understood_back(seed):
    scene = crowd(seed)
    for thing in scene.things:
        name = Naming(scene)(thing)
        assert Interpreter().read(f"where is {name}", Situation(scene)).request == Where((thing,))


@pytest.mark.parametrize("seed", range(6))
def test_a_name_among_the_candidates_answers_the_question(seed):
    situation, question = Situation(crowd(seed)), "put what you are holding on the red block"
    asked = Interpreter().read(question, situation).request
    assert isinstance(asked, AskWhich)
    for thing in asked.candidates:
        interpreter = Interpreter()
        interpreter.read(question, situation)
        name = Naming(situation.scene, asked.candidates)(thing)
        (goal,) = interpreter.read(name, situation).request.goals
        assert goal.conditions == (Rests("t15", thing),), name
