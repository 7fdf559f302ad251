"""The options of the commands that open a microphone and a loudspeaker."""

from collections.abc import Callable
from typing import Any

import click

_microphone = click.option(
    "--microphone", metavar="NAME|NUMBER", help="`whybot doctor` lists the devices."
)
_loudspeaker = click.option(
    "--loudspeaker", metavar="NAME|NUMBER", help="Where the robot's voice plays."
)
_wake_word = click.option(
    "--wake-word", metavar="WORD", help='Ignore speech without it, such as "robot".'
)
_push_to_talk = click.option("--push-to-talk", is_flag=True, help="Listen only after the talk key.")


def with_device_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Put this above `with_settings`, which gathers the values into `settings`."""
    return _microphone(_loudspeaker(function))


def with_voice_options(function: Callable[..., Any]) -> Callable[..., Any]:
    return with_device_options(_wake_word(_push_to_talk(function)))
