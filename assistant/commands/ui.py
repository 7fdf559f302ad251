"""Plain `whybot`: the terminal UI."""

import os

import click

from ..settings import Settings
from .options import with_settings
from .voice_options import with_voice_options


@click.command()
@click.version_option(package_name="whybot")
@click.option("--voice", is_flag=True, help="Listen on the microphone and answer aloud.")
@with_voice_options
@with_settings
def command(settings: Settings, voice: bool) -> None:
    """Talk to a tabletop robot arm, and ask it why.

    With no command this opens the terminal UI, on a bundled scene with the simulated arm.
    """
    # Milliseconds to wait before a lone Esc counts as the key. Textual reads it on import.
    os.environ.setdefault("ESCDELAY", "15")
    from ..tui.launch import launch

    launch(settings, voice or settings.push_to_talk or bool(settings.wake_word))
