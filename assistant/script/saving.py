"""`/save`: a conversation as a script that passes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...world.errors import BadFile, BadInput
from ...world.limits import MAX_FILE_BYTES, PLANNING_SECONDS, read_text
from ..events import Turn
from ..settings import Settings
from .checks import write_place
from .lines import write_entry
from .notation import split_slash_line, squeeze, write_actions, write_list
from .paths import file_for, scene_for, write_text

_HEADING = "# A conversation saved by whybot. Replay it with: whybot test FILE"
_HARDWARE_NOTE = "# It was held on hardware. The checks record its replay without an arm."


@dataclass(frozen=True)
class Exchange:
    """A turn and how it came about. `stopped`: Esc or "stop" cut it short."""

    turn: Turn
    spoken: bool = False
    unsure: bool = False
    stopped: bool = False

    @property
    def slash_word(self) -> str | None:
        word, _ = split_slash_line(self.turn.heard)
        return word if word.startswith("/") and not self.spoken else None


def save_script(
    path: Path, settings: Settings, exchanges: Sequence[Exchange], known: str | None = None
) -> None:
    """`settings` and `known`, the memory's export, are as they were before the first exchange.

    What the robot already knew goes in a file beside the script, since a replay starts with an
    empty memory. Speech is saved as its words: no audio is kept.
    """
    exchanges = [exchange for exchange in exchanges if exchange.slash_word != "/save"]
    if not exchanges:
        raise BadInput("there is no conversation to save yet")
    _refuse_to_overwrite(path)
    on_hardware = not (settings.is_simulated or settings.is_imagined)
    memory_file = path.with_name(f"{path.name}.memory.json")
    lines = [_HEADING, *[_HARDWARE_NOTE] * on_hardware, *_header(path, settings)]
    if known:
        lines.append(f"memory: {memory_file.name}")
    believed: Mapping[str, str] = {}
    for exchange in exchanges:
        lines += ["", *_exchange(path, exchange, believed)]
        believed = exchange.turn.believed
    text = "\n".join(lines) + "\n"
    if len(text.encode(errors="replace")) > MAX_FILE_BYTES:
        raise BadInput("this conversation is too long for a script, whose limit is 1 MB")
    if known:
        write_text(memory_file, known)
    write_text(path, text)
    if on_hardware or any(exchange.stopped for exchange in exchanges):
        # No replay meets the same table, or stops at the same instant: record what it does meet.
        from .runner import run_script

        if error := run_script(path, update=True).error:
            raise error


def _refuse_to_overwrite(path: Path) -> None:
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        return
    except (OSError, ValueError) as error:
        raise BadFile(path, f"cannot be written ({getattr(error, 'strerror', error)})") from error
    if not path.is_file():
        raise BadFile(path, "is not a file; name a file, such as talk.dialogue")
    if size and not read_text(path).startswith(_HEADING):
        raise BadFile(path, "exists and is not a saved conversation; choose another name")


def _header(path: Path, settings: Settings) -> Iterator[str]:
    yield f"scene: {scene_for(path, settings.scene)}"
    if settings.is_simulated:
        yield "arm: sim"
        yield f"perception: {settings.perception}"
    else:
        yield "arm: none"
    for rules in settings.rules:
        yield f"rules: {file_for(path, rules)}"
    if settings.without_learned:
        yield "without learned"
    if settings.planning_seconds != PLANNING_SECONDS:
        yield f"planning seconds: {settings.planning_seconds:.9f}".rstrip("0").rstrip(".")


def _exchange(path: Path, exchange: Exchange, believed: Mapping[str, str]) -> Iterator[str]:
    turn = exchange.turn
    speaker = "you" if not exchange.spoken else "mumbled" if exchange.unsure else "spoken"
    text = re.sub(r"[\r\n\0]", " ", turn.heard).strip()
    if exchange.slash_word == "/scene" and (scene := split_slash_line(text)[1]):
        text = f"/scene {scene_for(path, scene)}"
    yield f"{speaker}: {text}".rstrip()
    if exchange.stopped:
        yield f"  stop after: {len(turn.actions)}"
    if exchange.slash_word != "/scene":  # its reply may name a path, which differs in a replay
        yield from write_entry("robot", squeeze(turn.reply))
    yield f"  kind: {turn.kind}"
    yield f"  status: {turn.status}"
    yield from write_entry("  actions", write_actions(turn.actions))
    moved = {action[1] for action in turn.actions}
    places = [
        (thing, support)
        for thing, support in turn.believed.items()
        if thing in moved or believed.get(thing, support) != support
    ]
    if places and exchange.slash_word != "/scene":
        key = "state" if turn.world == turn.believed else "believed"
        yield from write_entry(f"  {key}", write_list(write_place(*place) for place in places))
