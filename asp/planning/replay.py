"""The judgement of the full rules on a sequence of actions, with the real positions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ...world import geometry
from ...world.goals import Instance, Is
from ...world.logic import Argument, Term, argument_text
from ...world.scene import FLOOR, Scene
from ..solving import best_answer, encoding, facts, ground, number
from ..state import pairs, resting
from .problem import Draft, Problem, unmet_rules

Verdict = tuple[int, Argument, int]  # a rule's number, the object concerned and the rule's step


@dataclass(frozen=True)
class Judgement:
    draft: Draft
    consistent: bool
    reached: bool = False
    broken: tuple[Verdict, ...] = ()
    exceptions: tuple[Verdict, ...] = ()
    cost: int = 0  # the exceptions that the goal does not name

    @property
    def passed(self) -> bool:
        return self.consistent and self.reached and not self.broken


def replay(problem: Problem, draft: Draft) -> Judgement:
    history, end = _history(problem, draft)
    conditions = problem.goal.conditions
    judged = tuple(c for c in conditions if isinstance(c, Is) and c.state != "clear")
    goal = f"_judged({len(draft.actions)}). {unmet_rules(judged)}"
    texts = (problem.common_text, problem.rules.for_replay, history, goal, encoding("replay"))
    if (answer := best_answer(ground(*texts))) is None:
        return Judgement(draft, consistent=False)
    found: dict[str, list[Term]] = {"_unmet": [], "_broken": [], "_exception": [], "_costly": []}
    for atom in answer:
        found[atom.name].append(atom)
    in_place = all(geometry.is_met(end, condition) is not False for condition in conditions)
    broken, exceptions = (verdicts_of(found[name]) for name in ("_broken", "_exception"))
    reached = in_place and not found["_unmet"]
    return Judgement(draft, True, reached, broken, exceptions, len(found["_costly"]))


def instances(problem: Problem, draft: Draft, verdicts: Sequence[Verdict]) -> tuple[Instance, ...]:
    """For each verdict on this history, one instance of the rule that gave it."""
    if not verdicts:
        return ()
    steps = {step for _, _, step in verdicts} if problem.rules.memoryless else None
    history, _ = _history(problem, draft, steps)
    texts = (problem.rules.for_witnesses, history, encoding("replay"))
    return witnesses(problem, verdicts, *texts)


def witnesses(problem: Problem, verdicts: Sequence[Verdict], *texts: str) -> tuple[Instance, ...]:
    asked = facts(Term("_asked", verdict) for verdict in verdicts)
    answer = best_answer(ground(problem.common_text, *texts, asked, "#show _why/5."))
    found = {atom.args[:3]: atom.args[3:] for atom in reversed(answer or ()) if atom.name == "_why"}
    result = []
    for verdict in verdicts:
        head, body = found.get(verdict, (None, None))
        literals = body.args[1:] if isinstance(body, Term) else ()
        result.append(
            Instance(
                problem.rules.axioms[verdict[0]],
                head if isinstance(head, Term) else None,
                tuple(each if isinstance(each, Term) else Term(str(each)) for each in literals),
            )
        )
    return tuple(result)


def verdicts_of(atoms: Iterable[Term]) -> tuple[Verdict, ...]:
    found = ((number(atom, 0), atom.args[1], number(atom, 2)) for atom in atoms)
    return tuple(sorted(found, key=lambda verdict: verdict[2]))


def _history(problem: Problem, draft: Draft, steps: set[int] | None = None) -> tuple[str, Scene]:
    """Every state as facts, or those of `steps` alone, and the last scene."""

    def spans(first: int, last: int) -> Iterator[str]:
        if steps is None:
            yield f"{first}..{last}"
        else:
            yield from (str(step) for step in sorted(steps) if first <= step <= last)

    scene, end = problem.scene, len(draft.actions)
    relations = problem.rules.relations
    since = dict.fromkeys(_fluents(scene, relations, None), 0)
    lines = [f"step({span})." for span in spans(0, end)]
    lines += [
        f"_planned({action.term},{step})."
        for step, action in enumerate(draft.actions)
        if steps is None or step in steps
    ]
    for step, move in draft.moves():
        for fluent in _fluents(scene, relations, move.thing):
            lines += (f"holds({fluent},{span})." for span in spans(since.pop(fluent), step))
        scene = scene.after(move)
        since |= dict.fromkeys(_fluents(scene, relations, move.thing), step + 1)
    for fluent, first in since.items():
        lines += (f"holds({fluent},{span})." for span in spans(first, end))
    return "\n".join(lines), scene


def _fluents(scene: Scene, relations: frozenset[str], thing: str | None) -> Iterator[str]:
    """What is true of one object, or of all."""
    for each in [thing] if thing else scene.places:
        if (support := scene.places[each].support) != FLOOR:
            yield str(resting(each, support))
    if thing:
        found = pairs(scene, relations, [thing]) + pairs(scene, relations, None, [thing])
    else:
        found = pairs(scene, relations)
    for name, a, b in found:
        yield f"relation({name},{argument_text(a)},{argument_text(b)})"
