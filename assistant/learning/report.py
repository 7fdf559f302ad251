"""What a run of `whybot learn` has to show: words, plots and files."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill as wrapped

from ...asp.program import LEARNED, learned_text
from ...models.learning.examples import TASKS, Task, conclusion
from ...models.learning.forgetting import FORGOTTEN_BELOW
from ...models.network.guessing import Network, bundled_weights
from ...templates.catalog import fill
from ...templates.logic import describe_axiom
from ...templates.naming import name_from_id
from ...world.errors import import_extra
from ...world.logic import Axiom
from .course import Course, Outcome
from .labelling import Labeller, Score, score, train_networks

_NETWORK_POINTS = 3  # on the accuracy plot; each costs a training run


def report(course: Course, outcome: Outcome) -> Iterator[str]:
    """What was learned, line by line."""
    if course.from_scratch:
        yield fill("learning.dropped", count=len(outcome.before))
    earlier = set() if course.from_scratch else set(map(str, outcome.before))
    if course.scenes:
        rules = [axiom for axiom in outcome.axioms if conclusion(axiom)]
        scenes = _counted("scene", course.scenes)
        yield fill("learning.scenes" if rules else "learning.nothing", scenes=scenes)
        for axiom in rules:
            news = "kept" if str(axiom) in earlier else "new"
            yield _line(axiom, "fading" if axiom.strength < 1 else news)
        now = set(map(str, outcome.axioms))
        gone = {str(a): (a, why) for _, cycle in outcome.cycles for a, why in cycle.dropped}
        for text, (axiom, why) in gone.items():
            if text not in now and (text in earlier or why == "inconsistent"):
                yield _line(axiom, why)
    if outcome.held_out:
        found = _score(outcome, outcome.axioms, outcome.weights)
        shares = {task: f"{found.accuracy(task):.1%}" for task in TASKS}
        key = "learning.with_networks" if outcome.weights else "learning.rules_alone"
        yield fill(key, scenes=_counted("scene", len(outcome.held_out)), **shares)
    if course.actions:
        actions = _counted("action", course.actions)
        yield fill("learning.actions" if outcome.laws else "learning.no_laws", actions=actions)
        yield from (_line(law, "known" if known else "new") for law, known in outcome.laws)


def export(course: Course, outcome: Outcome, folder: Path) -> None:
    """The learned axioms and weights, in the form in which whybot bundles them."""
    command = (
        f"whybot learn{' --from-scratch' * course.from_scratch}"
        f" --scenes {course.scenes} --seed {course.seed}{' --network' * course.network}"
        + f" --actions {course.actions}"
        * bool(course.actions)
    )
    rules = "\n".join(f"% {_english(a)}.\n{learned_text(a)}" for a in outcome.axioms)
    (folder / LEARNED.name).write_text(f"% Written by: {command}\n\n{rules}", encoding="utf-8")
    for task, weights in outcome.weights.items():
        (folder / bundled_weights(task).name).write_bytes(weights)


def plot(course: Course, outcome: Outcome, folder: Path) -> None:
    figures = import_extra("matplotlib.figure", "learn")
    counts = [count for count, _ in outcome.cycles]

    accuracy = figures.Figure((8, 4.5), layout="constrained")
    axes = accuracy.subplots()
    curves = {"rules alone": {n: _score(outcome, cycle.axioms, {}) for n, cycle in outcome.cycles}}
    if outcome.weights:
        curves["rules and network"] = dict(_network_curve(course, outcome))
    for task, color in zip(TASKS, ("C0", "C1"), strict=True):
        for (system, scores), style in zip(curves.items(), ("o--", "s-"), strict=False):
            shares = [100 * each.accuracy(task) for each in scores.values()]
            axes.plot(list(scores), shares, style, color=color, label=f"{task}: {system}")
    axes.set(xlabel="Training scenes", ylabel=f"Right on {len(outcome.held_out)} other scenes (%)")
    axes.legend()
    accuracy.savefig(folder / "accuracy.png")

    strength = figures.Figure((8, 6), layout="constrained")
    axes = strength.subplots()
    histories: dict[str, dict[int, float]] = {}
    for count, cycle in outcome.cycles:
        for axiom in (*cycle.axioms, *(a for a, why in cycle.dropped if why == "forgotten")):
            histories.setdefault(_english(axiom), {})[count] = axiom.strength
    for rank, (rule, history) in enumerate(histories.items()):
        # Ever smaller markers, because rules at full strength lie on top of each other.
        values, size = [history.get(count, float("nan")) for count in counts], max(14 - 3 * rank, 3)
        axes.plot(counts, values, "o-", markersize=size, label=wrapped(rule, 90))
    axes.axhline(FORGOTTEN_BELOW, color="gray", linestyle=":", label="Forgotten below this")
    axes.set(xlabel="Training scenes", ylabel="Strength", ylim=(0, 1.06))
    strength.legend(loc="outside lower left", fontsize="small")
    strength.savefig(folder / "strength.png")


def _network_curve(course: Course, outcome: Outcome) -> Iterator[tuple[int, Score]]:
    *earlier, (scenes, last) = outcome.cycles
    for count, cycle in earlier[:: max(1, len(outcome.cycles) // (_NETWORK_POINTS - 1))]:
        axioms = (*outcome.fixed, *cycle.axioms)
        weights = train_networks(outcome.training[:count], axioms, course.seed)
        yield count, _score(outcome, cycle.axioms, weights)
    yield scenes, _score(outcome, last.axioms, outcome.weights)


def _score(outcome: Outcome, learned: Sequence[Axiom], weights: dict[Task, bytes]) -> Score:
    networks = {task: Network(task, each) for task, each in weights.items()}
    labeller = Labeller((*outcome.fixed, *learned), networks)
    return score(outcome.held_out, [labeller(seen) for seen in outcome.held_out])


def _counted(noun: str, count: int) -> str:
    return fill(f"learning.{noun}_count.{'one' if count == 1 else 'other'}", count=count)


def _line(axiom: Axiom, news: str) -> str:
    found = axiom.evidence
    notes = fill(f"learning.news.{news}", strength=f"{axiom.strength:.2f}")
    if found and news in ("new", "kept", "known"):
        notes = fill("learning.evidence", news=notes, agreeing=found.agreeing, cases=found.cases)
    return fill("learning.rule", rule=_english(axiom), notes=notes)


def _english(axiom: Axiom) -> str:
    return describe_axiom(axiom, name_from_id)
