import random

import pytest
from whybot.nlu.interpreter import Interpreter
from whybot.sim.scene_layout import lay_out
from whybot.templates.builder import Wording
from whybot.templates.catalog import with_article
from whybot.templates.naming import Naming
from whybot.world.actions import Action
from whybot.world.answers import Ref
from whybot.world.requests import Situation, Where
from whybot.world.scene import Scene, make_thing


def scene_of(*things, **supports):
    by_id = {thing.id: thing for thing in things}
    supports = {thing: supports.get(thing, "table") for thing in by_id}
    return Scene(by_id, lay_out(by_id, supports, {}, (0.6, 0.4)))


def look_alikes(seed):
    chance = random.Random(seed)
    things = [
        make_thing(
            f"t{n}", "cube", chance.choice(["red", "blue"]), chance.choice(["small", "large"])
        )
        for n in range(chance.randint(2, 7))
    ]
    stacked = {f"t{n}": f"t{n - 1}" for n in range(1, len(things)) if chance.random() < 0.4}
    return scene_of(*things, **stacked)


def test_a_name_has_no_more_words_than_it_needs():
    name = Naming(
        scene_of(
            make_thing("a", "cube", "red", "small"),
            make_thing("b", "cube", "red", "large"),
            make_thing("c", "mug", "white", name="mug"),
            make_thing("d", "mug", "green", name="mug"),
            make_thing("e", "animal", "pink", name="Percy"),
            make_thing("f", "ball", "red", "small"),
            make_thing("g", "box"),
            make_thing("h", "box"),
            h="g",
        )
    )
    assert list(map(name, "abcdefgh")) == [
        *("the small red block", "the large red block", "the white mug", "the green mug"),
        *("Percy", "the red ball", "the bottom box", "the top box"),
    ]


@pytest.mark.parametrize("seed", range(40))
def test_the_robot_understands_its_own_names(seed):
    scene = look_alikes(seed)
    name = Naming(scene)
    for thing in scene.things:
        situation = Situation(scene, (), (), (), {}, False, lambda *_: frozenset())
        reading = Interpreter().read(f"where is {name(thing)}", situation)
        assert isinstance(reading.request, Where), name(thing)
        assert reading.request.things == (thing,), name(thing)


@pytest.mark.parametrize(
    "phrase",
    ["an apple", "an orange block", "a unicorn", "a used cup", "an umbrella", "an hourglass"],
)
def test_articles_follow_the_sound(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase


def test_lists_numbers_and_tenses():
    wording = Wording(scene_of(*(make_thing(s, s) for s in ("mug", "box", "duck"))))
    refs = Ref("mug"), Ref("box"), Ref("duck")
    assert wording.phrase(refs, "or,a") == "a mug, a box or a duck"
    assert (wording.phrase(3), wording.phrase(40), wording.phrase(2, "ordinal")) == (
        *("three", "40", "third"),
    )
    steps = Action("mug"), Action("mug", "box")
    assert wording.phrase(steps, "then,past") == "picked up the mug, then put the mug on the box"
