"""Commands that people wrote, carried out end to end: how many end as their writers meant?

python benchmarks/language/treebank.py DATA/treebank [--part tuning] [--hassil] [--failures]
"""

import argparse
import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

from whybot.assistant.dialogue.manager import Dialogue
from whybot.assistant.settings import Settings


def read_rows(folder, part):
    """A third of the scenes is held out, so that no tuned sentence shares a scene with them."""
    rows = map(json.loads, (folder / "commands.jsonl").read_text().splitlines())
    held_out = part == "held-out"
    return [
        row
        for row in rows
        if (int(sha256(row["scene"].encode()).hexdigest(), 16) % 3 == 0) == held_out
    ]


def verdict(row, before, after):
    """Right means that the object ends where it should and that nothing else has moved."""
    if after == {**before, row["object"]: row["ends_on"]}:
        return "right"
    return "no move" if after == before else "wrong move"


def report(name, verdicts):
    for tier in ("core", "stack", "spatial", "all"):
        counts = Counter(found for own, found in verdicts if tier in (own, "all"))
        total = counts.total()
        shares = (
            f"{kind} {counts[kind]} ({counts[kind] / max(total, 1):.1%})"
            for kind in ("right", "no move", "wrong move")
        )
        print(f"{name:7} {tier:8} of {total:4}: {', '.join(shares)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("held-out", "tuning"), default="held-out")
    parser.add_argument("--every", type=int, default=1, help="take every Nth row")
    parser.add_argument("--hassil", action="store_true", help="also run the peer")
    parser.add_argument("--failures", action="store_true", help="print each one")
    options = parser.parse_args()
    if options.hassil:
        from peer import move_for
    ours, peers = [], []
    with Dialogue(Settings(arm="none", memory=None)) as dialogue:
        for row in read_rows(options.folder, options.part)[:: options.every]:
            loaded = dialogue.say(f"/scene {options.folder / row['scene']}")
            if loaded.status != "ok":
                raise SystemExit(loaded.reply)
            before = dict(loaded.believed)
            if options.hassil:
                move = move_for(row["text"], dialogue.session.scene)
                peers.append((row["tier"], verdict(row, before, before | move)))
            turn = dialogue.say(row["text"])
            found = verdict(row, before, turn.believed)
            ours.append((row["tier"], "wrong move" if turn.actions and found != "right" else found))
            if options.failures and found != "right":
                print(f"{row['id']} {found}: {row['text']}\n    {turn.reply}")
    report("whybot", ours)
    if peers:
        report("hassil", peers)


if __name__ == "__main__":
    main()
