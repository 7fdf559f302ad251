"""The options that the commands share."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from ...world.limits import PLANNING_SECONDS, user_path
from ..settings import PERCEPTIONS, Settings, default_memory


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _memory_folder(_: click.Context, __: click.Parameter, value: str | None) -> Path | None:
    if value is None:
        return default_memory()
    return None if value.lower() == "none" else user_path(value)


_OPTIONS = (
    click.option(
        "--scene", metavar="NAME|FILE|FRAME", help="A bundled scene, a scene file or a capture."
    ),
    click.option(
        "--arm",
        metavar="sim|none|franka:HOST",
        help="The simulated arm (default), no physics at all, or hardware.",
    ),
    click.option(
        "--perception",
        type=_choice(*PERCEPTIONS),
        help="In the simulator: look through the camera (default) or read true poses.",
    ),
    click.option("--camera", metavar="NAME", help="The camera of a hardware arm."),
    click.option(
        "--rig",
        type=click.Path(path_type=Path),
        metavar="FILE.toml",
        help="Where a hardware arm stands, and its limits.",
    ),
    click.option(
        "--rules",
        multiple=True,
        type=click.Path(path_type=Path),
        metavar="FILE.lp",
        help="More axioms; may repeat.",
    ),
    click.option("--without-learned", is_flag=True, help="Reason without learned axioms."),
    click.option(
        "--memory",
        metavar="DIR|none",
        callback=_memory_folder,
        help="Where learning is kept (default: your data folder).",
    ),
    click.option(
        "--planning-seconds",
        type=float,
        metavar="SECONDS",
        help=f"Give up planning after this long (default {PLANNING_SECONDS:g}).",
    ),
    click.option(
        "--recognizer", type=_choice("whisper", "vosk", "sphinx"), help="Default: whisper."
    ),
    click.option("--speaker", type=_choice("system", "piper", "none"), help="Default: system."),
    click.option(
        "--speech-model",
        type=click.Path(path_type=Path),
        metavar="DIR",
        help="A Whisper or Vosk model to use instead of the downloaded one.",
    ),
    click.option("--piper-voice", metavar="NAME|FILE.onnx", help="The voice of --speaker piper."),
    click.option("--gui", is_flag=True, help="Open PyBullet's own window."),
    click.option(
        "--record",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE.gif",
        help="Save the simulated arm's motions.",
    ),
)


def with_settings(function: Callable[..., Any]) -> Callable[..., Any]:
    """Add the shared options. Any option named like a field of `Settings` ends up in `settings`."""

    @functools.wraps(function)
    def wrapper(**given: Any) -> Any:
        chosen = {
            part.name: given.pop(part.name) for part in fields(Settings) if part.name in given
        }
        chosen = {k: v for k, v in chosen.items() if v is not None or k == "memory"}
        return function(settings=Settings(**chosen), **given)

    for option in reversed(_OPTIONS):
        wrapper = option(wrapper)
    return wrapper


def value_flags(command: click.Command) -> set[str]:
    """The options that are followed by a value."""
    options = (each for each in command.params if isinstance(each, click.Option))
    return {flag for option in options if not option.is_flag for flag in option.opts}
