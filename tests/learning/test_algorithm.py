"""Algorithm 1 on made-up worlds, whose laws are written here in plain Python."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from whybot.asp.analysis.analyzer import Analyzer
from whybot.asp.program import built_in, parse_rules
from whybot.assistant.learning.reasoning import Consistency, facts_of, ruled_labels, sure_cases
from whybot.models.learning.cycle import Learner, learn_cycle
from whybot.models.learning.examples import Example, conclusion, giving_way, learned_axiom
from whybot.models.learning.features import conjoin, vocabulary
from whybot.models.learning.forgetting import decayed, is_forgotten, reinforced
from whybot.models.learning.induction import Thresholds
from whybot.sim.dataset.arrangements import KINDS, random_scene
from whybot.world.logic import Origin

ON_TABLE = "holds(stable(A),I) :- holds(relation(on,A,table),I)."
IRREGULAR = "-holds(stable(A),I) :- holds(relation(above,A,B),I), has_surface(B,irregular)."
SMALL_BASE = "-holds(stable(A),I) :- holds(small_base(A),I), not holds(stable(A),I)."


@cache
def scenes():
    random = np.random.default_rng(7)
    made = [random_scene(KINDS[index % 3], random) for index in range(240)]
    return [(scene, facts_of(scene)) for scene in made]


def examples(chance_of_falling):
    random = np.random.default_rng(1)

    def stays(scene, name):
        beneath = [scene.things[other] for other in scene.beneath(name)]
        return random.random() >= chance_of_falling(scene.things[name], beneath)

    return [
        Example(facts, {"stable": {name: stays(scene, name) for name in scene.things}})
        for scene, facts in scenes()
    ]


def round_tops(_, beneath):
    return 1 if any(b.surface == "irregular" for b in beneath) else 0.2 * bool(beneath)


def learn(known, cases, fixed=()):
    consistent = Consistency((*built_in(), *fixed))
    learner = Learner(consistent, sure_cases(), np.random.default_rng(0), Thresholds(trees=20))
    return learn_cycle(known, cases, learner)


def rules(*texts, origin=Origin.LEARNED):
    return parse_rules("\n".join(texts), "test", origin)


def texts(revision):
    return set(map(str, revision.axioms))


def test_it_finds_the_laws_of_a_world_and_no_others():
    assert texts(learn((), examples(round_tops))) == {ON_TABLE, IRREGULAR}


def test_a_law_with_exceptions_becomes_a_default():
    def world(thing, beneath):
        small_base = thing.size != "small" and any(b.size == "small" for b in beneath)
        return max(round_tops(thing, beneath), 0.85 * small_base)

    assert texts(learn((), examples(world))) == {ON_TABLE, IRREGULAR, SMALL_BASE}


def test_a_rare_hazard_becomes_a_default():
    def world(thing, beneath):
        return max(round_tops(thing, beneath), len(beneath) >= 3)

    (rare,) = [axiom for axiom in learn((), examples(world)).axioms if axiom.is_default]
    assert "N > 3" in str(rare)
    assert rare.evidence.cases < Thresholds().support * sum(len(s.things) for s, _ in scenes())


def test_a_shape_that_breaks_the_law_is_excepted():
    def world(thing, beneath):
        return round_tops(
            thing, [replace(b, surface="flat") if b.shape == "duck" else b for b in beneath]
        )

    assert IRREGULAR[:-1] + ", not has_shape(B,duck)." in texts(learn((), examples(world)))


def test_a_shape_that_drops_half_its_loads_is_not_excepted():
    def world(thing, beneath):
        irregular = {b.shape for b in beneath if b.surface == "irregular"}
        return 0.45 if irregular == {"duck"} else round_tops(thing, beneath)

    known = ()
    for _ in range(4):
        known = learn(known, examples(world)).axioms
    (warning,) = [axiom for axiom in known if str(axiom) != ON_TABLE]
    assert (str(warning), warning.strength) == (IRREGULAR, 1)
    assert warning.evidence.agreeing < 0.95 * warning.evidence.cases


def test_noise_teaches_nothing():
    assert learn((), examples(lambda *_: 0.4)).axioms == []


def test_height_alone_never_forbids_a_tower():
    learned = learn((), examples(lambda _, beneath: len(beneath) >= 2)).axioms
    (warning,) = [axiom for axiom in learned if conclusion(axiom) == ("stable", False)]
    assert warning.is_default and "N > 2" in str(warning)


def test_special_versions_merge_into_the_general_one():
    special = rules(IRREGULAR[:-1] + ", has_size(A,large).")
    revision = learn(special, examples(round_tops))
    assert texts(revision) == {ON_TABLE, IRREGULAR}
    assert revision.dropped == [(special[0], "merged")]


def test_an_axiom_that_contradicts_a_taught_rule_is_rejected():
    taught = rules("-holds(stable(A),I) :- has_size(A,small), step(I).", origin=Origin.TAUGHT)
    revision = learn((), examples(round_tops), taught)
    assert texts(revision) == {IRREGULAR}
    assert (ON_TABLE, "inconsistent") in [(str(a), why) for a, why in revision.dropped]


def test_an_old_axiom_that_a_taught_rule_overrules_bars_no_other():
    taught = rules("-holds(stable(A),I) :- has_size(A,small), step(I).", origin=Origin.TAUGHT)
    assert IRREGULAR in texts(learn(rules(ON_TABLE), examples(round_tops), taught))


def test_a_wrong_axiom_fades_in_three_cycles_however_trusted_it_was():
    (wrong,) = rules("-holds(stable(A),I) :- holds(small_base(A),I), has_size(A,large).")
    known, strengths = (replace(wrong, decay=0.001), *rules(ON_TABLE, IRREGULAR)), []
    for _ in range(3):
        known = learn(known, examples(round_tops)).axioms
        strengths += [axiom.strength for axiom in known if str(axiom) == str(wrong)]
    assert strengths == pytest.approx([math.exp(-1), math.exp(-2)])
    assert {(str(a), a.strength) for a in known} == {(ON_TABLE, 1), (IRREGULAR, 1)}


def test_one_bad_batch_does_not_soften_a_firm_warning():
    def world(thing, beneath):
        return 0.8 * round_tops(thing, beneath)

    shaken = learn(rules(ON_TABLE, IRREGULAR), examples(world))
    assert IRREGULAR in texts(shaken)
    assert texts(learn(shaken.axioms, examples(round_tops))) == {ON_TABLE, IRREGULAR}


def test_a_new_axiom_may_not_contradict_an_old_one_that_the_batch_left_untested():
    flat_below = [
        example
        for example in examples(lambda _, beneath: len(beneath) >= 2)
        if not example.facts.subjects(rules(IRREGULAR)[0].body)
    ]
    revision = learn(rules(ON_TABLE, IRREGULAR), flat_below)
    assert {ON_TABLE, IRREGULAR} <= texts(revision)
    assert Consistency(built_in())(revision.axioms)
    assert "inconsistent" in [why for axiom, why in revision.dropped if "N <= 2" in str(axiom)]


def test_an_axiom_that_nothing_tests_is_left_alone():
    known = rules(IRREGULAR, "holds(occluded(A),I) :- holds(relation(behind,A,B),I).")
    assert set(learn(known, []).axioms) == set(known)
    assert known[1] in learn(known, examples(round_tops)).axioms


def test_reinforcement_follows_the_thesis():
    (axiom,) = rules(IRREGULAR)
    assert reinforced(axiom).decay == 0.5
    revived = reinforced(decayed(decayed(axiom)))
    assert (revived.strength, revived.decay) == (1, pytest.approx(1 / 2 ** (1 / 3)))


@pytest.mark.parametrize("origin", [Origin.BUILT_IN, Origin.TAUGHT, Origin.FILE])
def test_only_learned_axioms_decay(origin):
    (axiom,) = rules(IRREGULAR, origin=origin)
    assert decayed(axiom, refuted=True) == axiom
    assert not is_forgotten(replace(axiom, strength=0))


def test_a_learned_reassurance_gives_way_to_a_persons_warning():
    told = rules("-holds(stable(A),I) :- has_shape(A,ball), step(I).", origin=Origin.TAUGHT)
    softened = giving_way(rules(ON_TABLE, IRREGULAR), told)
    assert [axiom.is_default for axiom in softened] == [True, False]
    consistent = Consistency((*built_in(), *told))
    assert consistent(softened) and not consistent(rules(ON_TABLE))


def test_every_body_means_in_clingo_what_it_meant_to_the_learner():
    random = np.random.default_rng(3)
    sides = [side for each in vocabulary("stable") for side in (each.yes, each.no) if side]
    domain = [axiom for axiom in built_in() if not conclusion(axiom)]
    matched = 0
    for side in sides:
        body = conjoin([side, sides[random.integers(len(sides))]][: random.integers(1, 3)])
        analyzer = Analyzer((*domain, learned_axiom("stable", True, body)))
        for index in random.integers(len(scenes()), size=4):
            scene, facts = scenes()[index]
            labels = ruled_labels(analyzer, scene, "stable")
            assert facts.subjects(body) == {name for name in labels if labels[name]}, body
            matched += len(facts.subjects(body))
    assert matched > 100
