"""The peer: Fast Downward's A* with LM-cut, from `pip install --no-deps up-fast-downward`."""

import re
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

DOMAIN = """
(define (domain blocks) (:requirements :strips)
  (:predicates (on ?a ?b) (grounded ?a) (free ?a) (held ?a) (idle))
  (:action lift :parameters (?a) :precondition (and (free ?a) (grounded ?a) (idle))
    :effect (and (held ?a) (not (free ?a)) (not (grounded ?a)) (not (idle))))
  (:action lower :parameters (?a) :precondition (held ?a)
    :effect (and (free ?a) (grounded ?a) (idle) (not (held ?a))))
  (:action unstack :parameters (?a ?b) :precondition (and (free ?a) (on ?a ?b) (idle))
    :effect (and (held ?a) (free ?b) (not (free ?a)) (not (on ?a ?b)) (not (idle))))
  (:action stack :parameters (?a ?b) :precondition (and (held ?a) (free ?b))
    :effect (and (on ?a ?b) (free ?a) (idle) (not (held ?a)) (not (free ?b)))))
"""


@dataclass
class Run:
    steps: int | None  # None if time ran out
    seconds: float  # the whole command: start-up, translation and search
    cpu: float
    search: float | None  # as the search program reports it


def solve(venv, supports, goal, limit):
    """`supports` and `goal` map blocks to what they rest on. `limit` is in seconds of CPU."""
    driver = next(Path(venv).glob("lib/*/site-packages/up_fast_downward/*/fast-downward.py"))
    command = [Path(venv, "bin", "python").absolute(), driver.absolute()]
    command += ["--overall-time-limit", f"{limit}s", "domain.pddl", "problem.pddl"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "domain.pddl").write_text(DOMAIN)
        Path(folder, "problem.pddl").write_text(_problem(supports, goal))
        cpu, began = _children_cpu(), time.perf_counter()
        done = subprocess.run(
            [*command, "--search", "astar(lmcut())"], cwd=folder, capture_output=True, text=True
        )
        seconds, cpu = time.perf_counter() - began, _children_cpu() - cpu
    if steps := re.search(r"Plan length: (\d+)", done.stdout):
        search = float(re.search(r"Total time: ([\d.e-]+)s", done.stdout)[1])
        return Run(int(steps[1]), seconds, cpu, search)
    if done.returncode not in (21, 23):  # its codes for running out of time
        raise SystemExit(f"Fast Downward failed:\n{done.stdout[-2000:]}{done.stderr}")
    return Run(None, seconds, cpu, None)


def _problem(supports, goal):
    def resting(pairs):
        return " ".join(f"(grounded {a})" if b == "table" else f"(on {a} {b})" for a, b in pairs)

    free = " ".join(f"(free {block})" for block in supports if block not in supports.values())
    return (
        f"(define (problem p) (:domain blocks) (:objects {' '.join(supports)})"
        f" (:init (idle) {free} {resting(supports.items())}) (:goal (and {resting(goal.items())})))"
    )


def _children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
