"""CPU time to understand one sentence, on the held-out treebank commands.

python benchmarks/language/speed.py DATA/treebank [--hassil]
"""

import argparse
import time
from functools import cache
from pathlib import Path
from statistics import median

from treebank import read_rows
from whybot.nlu.interpreter import Interpreter
from whybot.sim.scene_file import load_scene
from whybot.world.limits import MAX_UTTERANCE_CHARACTERS
from whybot.world.requests import Situation

CROWDED = 100  # objects
PHRASES = (
    " on the block", " next to the red block that is", " and the blue cube", " nearest the corner",
    " and put it on the top of the tower", " no wait", " blokc", " that",
)  # fmt: skip


def milliseconds(function, *arguments):
    began = time.process_time()
    function(*arguments)
    return (time.process_time() - began) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--hassil", action="store_true", help="also time the peer")
    options = parser.parse_args()
    scene_of = cache(lambda name: load_scene(options.folder / name))
    cases = [(r["text"], scene_of(r["scene"])) for r in read_rows(options.folder, "held-out")]
    interpreter = Interpreter()
    interpreter.warm()

    def time_of(text, scene):
        # A conversation indexes its scene's words once, at its first sentence.
        interpreter.read("hello", Situation(scene))
        interpreter.reset()
        return milliseconds(interpreter.read, text, Situation(scene))

    times = [time_of(*case) for case in cases]
    crowded = [
        t for t, (_, scene) in zip(times, cases, strict=True) if len(scene.things) >= CROWDED
    ]
    largest = max((scene for _, scene in cases), key=lambda scene: len(scene.things))
    long = [("pick up the block" + phrase * 400)[:MAX_UTTERANCE_CHARACTERS] for phrase in PHRASES]
    print(f"one sentence: median {median(times):.1f} ms over {len(times)}")
    print(f"{CROWDED} to {len(largest.things)} objects: median {median(crowded):.1f} ms")
    print(f"2,000 characters: slowest {max(time_of(text, largest) for text in long):.0f} ms")
    if options.hassil:
        from peer import move_for

        peer = median(milliseconds(move_for, *case) for case in cases)
        print(
            f"hassil: median {peer:.2f} ms; whybot takes {median(times) / peer:.1f} times as long"
        )


if __name__ == "__main__":
    main()
