"""`whybot say`: one conversation without the terminal UI."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ...world.limits import MAX_GOAL_LINE_CHARACTERS
from ..settings import Settings
from .options import value_flags, with_settings

if TYPE_CHECKING:
    from ..dialogue.manager import Dialogue


class _InOrder(click.Command):
    """Keeps texts and recordings in the order in which they were given, which click does not."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        given = list(args)
        rest = super().parse_args(ctx, args)
        texts, order = list(ctx.params["texts"]), []
        takes_value = value_flags(self)
        arguments = iter(given)
        for argument in arguments:
            if argument.partition("=")[0] == "--audio":
                order.append(True)
            if argument in takes_value:
                next(arguments)
            elif texts and argument == texts[0]:
                order.append(False)
                texts.pop(0)
        sources = {False: iter(ctx.params.pop("texts")), True: iter(ctx.params.pop("audio"))}
        turns = [next(sources[is_audio], None) for is_audio in order]
        ctx.params["turns"] = [t for t in (*turns, *sources[False]) if t is not None]
        return rest


@click.command(cls=_InOrder)
@click.argument("texts", nargs=-1, metavar="[TEXT]...")
@click.option(
    "--audio",
    multiple=True,
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A spoken turn; may repeat.",
)
@click.option("--json", "as_json", is_flag=True, help="Print each turn as one JSON object.")
@click.option(
    "--speak-to", type=click.Path(path_type=Path), metavar="FILE.wav", help="Record the replies."
)
@click.option("--trace", is_flag=True, help="Show how each sentence is read, on standard error.")
@with_settings
def command(
    settings: Settings, turns: list[str | Path], as_json: bool, speak_to: Path | None, trace: bool
) -> None:
    """Hold one conversation: a turn per TEXT or recording, or else per line of standard input."""
    from ..dialogue.manager import Dialogue

    with ExitStack() as resources:
        # Bad recordings are found before anything is said or moved.
        hearing = _Hearing(settings, [turn for turn in turns if isinstance(turn, Path)])
        dialogue = resources.enter_context(Dialogue(settings))
        hearing.wait_until_loaded()
        if speak_to:
            from ..speech.voices.reply_file import ReplyFile

            replies = resources.enter_context(ReplyFile(speak_to, settings))
        for given in turns or _typed_lines():
            began = time.perf_counter()
            text, unsure = (
                hearing.hear(given, dialogue) if isinstance(given, Path) else (given, False)
            )
            if trace:
                click.echo(dialogue.trace(text), err=True)
            turn = dialogue.say(text, isinstance(given, Path), unsure)
            if isinstance(given, Path):
                turn = replace(turn, ms=round((time.perf_counter() - began) * 1000, 2))
            if speak_to:
                replies.add(turn.reply)
            click.echo(json.dumps(turn.as_json()) if as_json else turn.reply)


class _Hearing:
    """The model loads on a thread, while the simulator starts."""

    def __init__(self, settings: Settings, paths: list[Path]) -> None:
        self._recordings = {}
        if paths:
            from concurrent.futures import ThreadPoolExecutor

            from ..speech.models import fetch_recognizer
            from ..speech.recognizers.open import open_recognizer
            from ..speech.recordings import read_recording

            self._recordings = {path: read_recording(path) for path in paths}
            fetch_recognizer(settings)  # here, where Ctrl-C can interrupt a download
            self._recognizer = ThreadPoolExecutor().submit(open_recognizer, settings)

    def wait_until_loaded(self) -> None:
        if self._recordings:
            self._recognizer.result()

    def hear(self, path: Path, dialogue: "Dialogue") -> tuple[str, bool]:
        heard = self._recognizer.result().hear(self._recordings[path], dialogue.names().values())
        return heard.text, heard.unsure


def _typed_lines() -> Iterator[str]:
    """Lines of standard input. Only the start of one that is past every limit is kept."""
    stream = click.open_file("-", encoding="utf-8-sig", errors="replace")
    longest = 2 * MAX_GOAL_LINE_CHARACTERS
    while line := stream.readline(longest):
        rest = line
        while rest and not rest.endswith("\n"):
            rest = stream.readline(longest)
        if line.strip():
            yield line.rstrip("\r\n")
