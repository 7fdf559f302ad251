"""The thesis's experiments on spatial relations: Table 3.4, and Tables 3.2 and 3.3 given frames.

python benchmarks/perception/relations.py [--each N] [--real DATA/rgbd]
"""

import argparse
import itertools
import random
import tomllib
from pathlib import Path

import numpy as np
from frames import frames_in, matches, true_labels
from simulated_pairs import simulated_pairs
from whybot.models.grounding import qualitative
from whybot.models.grounding.control import Grounding
from whybot.models.grounding.pairs import CONVERSE, POSITIONS, Cloud, Pair
from whybot.models.perception.description.describe import describe
from whybot.models.perception.reading.capture import read_capture
from whybot.models.perception.segmentation.segment import segment
from whybot.sim.table import TableWorld

TEACHING_SEED, TEST_SEED = 1, 2  # 0 was used in development
RUNS, FOLDS = 10, 5


def answers_right(grounding, cases):
    """How many the qualitative, the metric and the combined model get right."""
    right = np.zeros(3)
    for pair, word in cases:
        answers = list(grounding.positions(pair))
        right += [a.relation == word for a in (*answers, max(answers, key=grounding.trust))]
    return right


def taught(lessons, practice=()):
    grounding = Grounding()
    grounding.practise(practice)
    for pair, word in lessons:
        grounding.correct(pair, word)
    return grounding


def corrected(stream, most):
    """A person watches the robot answer, and speaks only when it is wrong."""
    grounding = Grounding()
    wrong = ((pair, word) for pair, word in stream if grounding.position(pair).relation != word)
    for pair, word in itertools.islice(wrong, most):
        grounding.correct(pair, word)
    return grounding


def one_of_each(cases, chance):
    by_word = {word: [case for case in cases if case[1] == word] for word in POSITIONS}
    return [chance.choice(found) for found in by_word.values() if found]


def show(title, runs, names=("qualitative", "metric", "combined")):
    shares = 100 * np.array(runs)
    columns = zip(names, shares.mean(0), shares.min(0), strict=True)
    print(f"{title}:", ", ".join(f"{n} {mean:.1f}% (worst {low:.1f})" for n, mean, low in columns))


def table_3_4(teaching, test):
    print(f"{len(test)} simulated pairs, mean of {RUNS} runs")
    chances = [random.Random(run) for run in range(RUNS)]
    models = (corrected(chance.sample(teaching, len(teaching)), 7) for chance in chances)
    show("up to 7 corrections", [answers_right(model, test) / len(test) for model in models])
    for sets in (1, 15, 25):
        models = (
            taught(case for _ in range(sets) for case in one_of_each(teaching, chance))
            for chance in chances
        )
        show(f"{7 * sets} random examples", [answers_right(m, test) / len(test) for m in models])


def real_pairs(data):
    """For each frame: every pair that whybot found, and the model-labelled ones with converses."""
    listed = tomllib.loads(Path(__file__).with_name("pairs.toml").read_text())
    for frame in frames_in(data):
        described = describe(found := segment(read_capture(frame)))
        clouds = {number: Cloud(described.points[n]) for n, number in described.labels.items()}
        known = {
            str(n): clouds[own] for n, own in matches(found.labels, true_labels(frame)).items()
        }
        cases = []
        for thing, word, reference in map(
            str.split, filter(None, listed.get(frame.name, "").split(","))
        ):
            cases.append((pair := Pair(known[thing], known[reference]), word))
            cases += [(pair.converse, CONVERSE[word])] if word in CONVERSE else []
        yield list(itertools.starmap(Pair, itertools.permutations(clouds.values(), 2))), cases


def folds(frames, chance):
    """Unlabelled and labelled pairs to learn from, and the labelled pairs of the other frames."""
    frames = chance.sample(frames, len(frames))
    for fold in range(FOLDS):
        rest = [frame for index, frame in enumerate(frames) if index % FOLDS != fold]
        practice, labelled = (
            [x for part in parts for x in part] for parts in zip(*rest, strict=True)
        )
        test = [case for _, cases in frames[fold::FOLDS] for case in cases]
        yield chance.sample(practice, len(practice)), labelled, test


def scheme_3_2(practice, labelled, test, chance):
    lessons, alone = one_of_each(labelled, chance), Grounding()
    for pair, word in lessons:
        alone.metric.learn(pair, word, from_person=True)
    practised = taught(lessons, practice[:200])
    return np.append(answers_right(alone, test)[1], answers_right(practised, test))


def scheme_3_3(practice, labelled, test, _):
    """The labels set the control node's trust, and leave the histograms alone."""
    grounding = taught((), practice)
    for pair, word in labelled:
        grounding.judge(pair, word)
    return answers_right(grounding, test)


def tables_3_2_and_3_3(frames):
    total = sum(len(cases) for _, cases in frames)
    plain = sum(qualitative.position(pair) == word for _, cases in frames for pair, word in cases)
    print(f"{total} model-labelled real pairs, in {FOLDS} folds by frame")
    print(f"qualitative with the reference as asked, as in the thesis: {100 * plain / total:.1f}%")

    def runs(scheme, count):
        chances = map(random.Random, range(count))
        return [sum(scheme(*fold, c) for fold in folds(frames, c)) / total for c in chances]

    names = ("metric from feedback alone", "qualitative", "metric", "combined")
    show("Table 3.2", runs(scheme_3_2, RUNS), names)
    show("Table 3.3", runs(scheme_3_3, 2))


def simulated(world, each, seed):
    return [(pair, word) for word in POSITIONS for pair in simulated_pairs(world, word, each, seed)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=200, help="simulated pairs per preposition")
    parser.add_argument("--real", type=Path)
    arguments = parser.parse_args()
    with TableWorld() as table:
        table_3_4(simulated(table, 40, TEACHING_SEED), simulated(table, arguments.each, TEST_SEED))
    if arguments.real:
        tables_3_2_and_3_3(list(real_pairs(arguments.real)))
