"""What the rules say for certain, found by grounding them on parts of states.

When an object is first picked up, the tower beneath it is as it was at the start, and so is any
other object that has not moved yet. When it is last put down, the tower beneath it is the goal's.
A rule that reads these through no negation has the same say in every plan.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....world import geometry
from ....world.actions import Action
from ....world.goals import Beside, Instance, Is
from ....world.logic import Term, relation
from ....world.scene import FLOOR, HAND, TABLE
from ...solving import best_answer, ground, number
from ...state import pairs, resting
from ..problem import Problem
from ..relaxation import Deadlock, must_move
from ..replay import Verdict, verdicts_of, witnesses

_STRIDE = 3  # a probe has a step before its action and one after; the third keeps probes apart
_SHOWN = "#show _broken/3. #show _costly/3. #show _unsteady/2."


class Probes:
    def __init__(self, problem: Problem, putdown_of: str | None = None) -> None:
        """With `putdown_of`, only that object's last putdown is tried."""
        self._problem = problem
        self._texts: list[str] = []
        self._reasons: dict[tuple[str, str], Verdict] = {}
        self.blockers: dict[str, list[str]] = {}
        self.displaced: list[str] = []  # what cannot stay where it is
        self.exceptions = 0  # that every plan needs
        self.obstacles: tuple[Verdict, ...] = ()  # together, these rule the goal out
        if putdown_of:
            self._probe_last_putdowns([putdown_of], set(problem.scene.things))
        else:
            self._probe_all()

    def _probe_all(self) -> None:
        problem = self._problem
        self._probe_stability()
        self._probe_goal_state()
        placed: set[str] = set()
        while not self.obstacles:
            must = must_move(problem, self.blockers, self.displaced)
            lifted = (t for t in (*must, problem.held_at_end) if t and t != problem.scene.held)
            if fresh := [thing for thing in dict.fromkeys(lifted) if thing not in self.blockers]:
                self._probe_first_pickups(fresh)
            elif fresh := [thing for thing in must if thing not in placed]:
                self._probe_last_putdowns(fresh, set(must))
                placed.update(fresh)
            else:
                break

    def behind(self, deadlock: Deadlock) -> tuple[Verdict, ...]:
        """The rules by which these objects wait for one another."""
        links = zip(deadlock.things, deadlock.things[1:], strict=False)
        return tuple(self._reasons[link] for link in links if link in self._reasons)

    def against(self, thing: str) -> tuple[Verdict, ...]:
        """A rule that needs this object moved, if one does."""
        return tuple(v for (_, blocker), v in self._reasons.items() if blocker == thing)[:1]

    def instances(self, verdicts: Sequence[Verdict]) -> tuple[Instance, ...]:
        """Steps count from the probed action, which is step 0."""
        rules = self._problem.rules

        def shifted(literal: Term) -> Term:
            time = rules.timing.time_of(literal)
            return rules.timing.at(literal, time % _STRIDE) if isinstance(time, int) else literal

        texts = (self._texts[step // _STRIDE] for _, _, step in verdicts)
        return tuple(
            replace(
                found,
                head=found.head and shifted(found.head),
                literals=tuple(map(shifted, found.literals)),
            )
            for found in witnesses(self._problem, verdicts, rules.for_probe_witnesses, *texts)
        )

    def _probe_stability(self) -> None:
        conditions = self._problem.goal.conditions
        steady = (c.thing for c in conditions if isinstance(c, Is) and c.state == "stable")
        steps = {self._add(self._tower(thing)): thing for thing in steady}
        unsteady = {atom.args for atom in self._judge(steps) if atom.name == "_unsteady"}
        self.displaced += [thing for step, thing in steps.items() if (thing, step) in unsteady]

    def _probe_goal_state(self) -> None:
        problem = self._problem
        final = [str(resting(thing, support)) for thing, support in problem.targets.items()]
        for wish in problem.goal.conditions:
            if isinstance(wish, Beside):
                converse = geometry.CONVERSE.get(wish.relation, wish.relation)
                final.append(str(relation(wish.relation, wish.thing, wish.reference)))
                final.append(str(relation(converse, wish.reference, wish.thing)))
        self.obstacles = _broken(self._judge([self._add(final)]))[:1]

    def _probe_first_pickups(self, things: Sequence[str]) -> None:
        problem, scene = self._problem, self._problem.scene
        relations = problem.rules.relations
        probed: dict[int, tuple[str, str]] = {}
        for thing in things:
            self.blockers[thing] = []
            own = self._tower(thing)
            probed[self._add(own, Action(thing))] = thing, thing
            if not problem.rules.pickups_depend_on_others:
                continue
            between: dict[str, list[str]] = {}
            for pair in pairs(scene, relations, [thing]) + pairs(scene, relations, None, [thing]):
                between.setdefault(pair[1 + (pair[1] == thing)], []).append(str(relation(*pair)))
            same_tower = {thing, *scene.beneath(thing)}
            for other, support in scene.supports.items():
                if other not in same_tower and support not in (HAND, FLOOR):
                    known = [*own, *self._tower(other), *between.get(other, ())]
                    probed[self._add(known, Action(thing))] = thing, other
        answer = self._judge(probed)
        for verdict in _broken(answer):
            thing, other = link = probed[verdict[2] - verdict[2] % _STRIDE]
            if thing == other:
                self.obstacles = self.obstacles or (verdict,)
            elif link not in self._reasons and thing not in scene.beneath(other):
                self._reasons[link] = verdict
                self.blockers[thing].append(other)
        costly = (probed[number(atom, 2)] for atom in answer if atom.name == "_costly")
        self.exceptions += sum(thing == other for thing, other in costly)

    def _probe_last_putdowns(self, things: Sequence[str], must: set[str]) -> None:
        """Try each on the goal's tower, and again as if that tower's base had never moved."""
        targets = self._problem.targets
        probed: dict[int, tuple[str, str | None]] = {}
        for thing in things:
            if (base := targets.get(thing, HAND)) == HAND:
                continue
            action, beneath = Action(thing, base), []
            before, after = str(resting(thing, HAND)), str(resting(thing, base))
            while base in targets:
                beneath.append(str(resting(base, targets[base])))
                base = targets[base]
            probed[self._add([before, *beneath], action, [after, *beneath])] = thing, None
            if base != TABLE and base not in must:
                beneath += self._tower(base)
                probed[self._add([before, *beneath], action, [after, *beneath])] = thing, base
        for verdict in _broken(self._judge(probed)):
            _, subject, step = verdict
            thing, stayer = probed[step - step % _STRIDE]
            # Another object may have been unstable before, for a reason that the probe lacks.
            if step % _STRIDE and subject not in (0, thing):
                continue
            if stayer is None:
                self.obstacles = (verdict,)
                return
            self._reasons.setdefault((TABLE, stayer), verdict)
            self.displaced.append(stayer)

    def _tower(self, thing: str) -> list[str]:
        scene = self._problem.scene
        tower = (thing, *scene.beneath(thing))
        return [str(resting(t, scene.supports[t])) for t in tower if scene.supports[t] != FLOOR]

    def _add(
        self, before: Iterable[str], action: Action | None = None, after: Sequence[str] = ()
    ) -> int:
        step = len(self._texts) * _STRIDE
        lines = [f"step({step}).", *(f"holds({fluent},{step})." for fluent in before)]
        if action:
            lines.append(f"occurs({action.term},{step}).")
        if after:
            lines += (f"step({step + 1}).", *(f"holds({fluent},{step + 1})." for fluent in after))
        self._texts.append(" ".join(lines))
        return step

    def _judge(self, steps: Iterable[int]) -> list[Term]:
        self._problem.check_time()
        if not (texts := [self._texts[step // _STRIDE] for step in steps]):
            return []
        problem = self._problem
        return (
            best_answer(ground(problem.common_text, problem.rules.for_probes, *texts, _SHOWN)) or []
        )


def _broken(answer: Iterable[Term]) -> tuple[Verdict, ...]:
    return verdicts_of(atom for atom in answer if atom.name == "_broken")
