"""The turn of a three-move goal in `whybot say`, with physics and camera and without them."""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path

WHYBOT = Path(sys.executable).with_name("whybot")
GOALS = {
    "thesis_real": "put the red block on the orange block",
    "thesis_simulated": "put the pitcher on the red block",
}
BODIES = {
    "physics and camera": [],
    "physics alone": ["--perception", "truth"],
    "neither": ["--arm", "none"],
}


def turn_ms(scene, options):
    command = [
        WHYBOT,
        "say",
        "--json",
        "--memory",
        "none",
        "--scene",
        scene,
        *options,
        GOALS[scene],
    ]
    turn = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if turn["status"] != "ok" or len(turn["actions"]) != 6:
        raise SystemExit(f"that was no three-move goal: {turn}")
    return turn["ms"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    for scene in GOALS:
        for body, options in BODIES.items():
            times = [turn_ms(scene, options) for _ in range(runs)]
            print(
                f"{scene}, {body}: median {statistics.median(times):.0f} ms, worst {max(times):.0f}"
            )


if __name__ == "__main__":
    main()
