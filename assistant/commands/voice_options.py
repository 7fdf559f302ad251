"""The options of the commands that open a microphone and a loudspeaker."""

from collections.abc import Callable
from typing import Any

import click

_OPTIONS = (
    click.option("--microphone", metavar="NAME|NUMBER", help="`whybot doctor` lists the devices."),
    click.option("--loudspeaker", metavar="NAME|NUMBER", help="Where the robot's voice plays."),
    click.option("--wake-word", metavar="WORD", help='Ignore speech without it, such as "robot".'),
    click.option("--push-to-talk", is_flag=True, help="Listen only after the talk key."),
)


def with_voice_options(function: Callable[..., Any]) -> Callable[..., Any]:
    """Put this above `with_settings`, which gathers the values into `settings`."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return function
