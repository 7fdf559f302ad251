"""The nine conversations, and HuRIC's sentences for another robot.

python benchmarks/language/conversations.py DATA/conversation [--replies]

A turn passes if the arm moves exactly when it should, the objects end where they should and the
sentence was understood. Whether a reply says the right thing is for `--replies` and a reader, and
for the scripts in tests/dialogues/conversation.
"""

import argparse
import itertools
import json
from pathlib import Path

from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.settings import Settings

# These two replies are meant to ignore what was said.
_IGNORED = ("Nothing is pending", "The robot's own voice")


def passes(row, turn):
    supports = turn.believed
    ended_well = all(
        thing not in supports.values() if support == "clear" else supports[thing] == support
        for thing, support in row.get("after", {}).items()
    )
    understood = turn.status != "not_understood" or row["expect"].startswith(_IGNORED)
    return bool(turn.actions) == row["moves"] and ended_well and understood


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--replies", action="store_true")
    options = parser.parse_args()
    scene = options.folder / "scene.toml"
    settings = Settings(scene=str(scene), arm="none", memory=None)
    rows = map(json.loads, (options.folder / "episodes.jsonl").read_text().splitlines())
    results = []
    for _, episode in itertools.groupby(rows, key=lambda row: row["episode"]):
        with Dialogue(settings) as dialogue:
            for row in episode:
                turn = dialogue.say(row["text"])
                if not row["text"].startswith("/"):
                    results.append(passes(row, turn))
                if options.replies or not passes(row, turn):
                    print(f"{row['text']}\n    {turn.reply}\n    expected: {row['expect']}")
    print(f"conversations: {sum(results)} of {len(results)} turns")

    sentences = (options.folder / "huric_stay_still.txt").read_text().splitlines()
    moved = []
    with Dialogue(settings) as dialogue:
        for sentence in sentences:
            if dialogue.say(sentence).actions:
                moved.append(sentence)
                dialogue.say(f"/scene {scene}")
    print(f"HuRIC, said one after another: {len(moved)} of {len(sentences)} moved the arm", *moved)


if __name__ == "__main__":
    main()
