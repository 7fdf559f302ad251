"""Checks that the bundled axioms and weights are what the command named in learned.lp writes."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from whybot.asp.program import LEARNED
from whybot.models.learning.examples import TASKS
from whybot.models.network.guessing import bundled_weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update", action="store_true", help="replace the files that differ")
    update = parser.parse_args().update
    _, options = LEARNED.read_text().splitlines()[0].split("whybot ")
    whybot, stale = Path(sys.executable).with_name("whybot"), False
    with tempfile.TemporaryDirectory() as folder:
        command = [whybot, *options.split(), "--memory", "none", "--export", folder]
        subprocess.run(command, check=True)
        for bundled in (LEARNED, *map(bundled_weights, TASKS)):
            fresh = Path(folder, bundled.name)
            same = fresh.read_bytes() == bundled.read_bytes()
            print(f"{bundled.name}: {'identical' if same else 'differs'}")
            if update:
                shutil.copyfile(fresh, bundled)
            stale |= not (same or update)
    sys.exit(stale)


if __name__ == "__main__":
    main()
