"""The wall time of `whybot learn --from-scratch --scenes 300`, and what the robot does after it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WHYBOT = Path(sys.executable).with_name("whybot")


def run(*arguments, **environment):
    return subprocess.run(
        [WHYBOT, *arguments], env=os.environ | environment, capture_output=True, check=True
    ).stdout


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    cases = (("0", "every core", {}), ("300", "every core", {}))
    for scenes, cores, environment in (*cases, ("300", "one core", {"LOKY_MAX_CPU_COUNT": "1"})):
        with tempfile.TemporaryDirectory() as memory:
            start = time.perf_counter()
            run("learn", "--from-scratch", "--scenes", scenes, "--memory", memory, **environment)
            seconds = time.perf_counter() - start
            turn = json.loads(run("say", "--json", "--memory", memory, "put the pig on the ball"))
        outcome = f"{turn['status']} after {len(turn['actions'])} actions"
        print(f"{scenes} scenes on {cores}: {seconds:.1f} s; the pig on the ball: {outcome}")


if __name__ == "__main__":
    main()
