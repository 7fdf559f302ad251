"""Running the UI in a terminal, and leaving the terminal as it was."""

import asyncio
import contextlib
import signal
import sys
from dataclasses import replace

from ...world.errors import BadInput, DeviceError
from ..settings import Settings
from .app import WhybotApp
from .terminal import PromptEscapeDriver, quiet_standard_error


def launch(settings: Settings, voice: bool) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        _check_files(settings)
        raise BadInput("the UI needs a terminal; to talk through a pipe, use 'whybot say'")
    if voice:
        _fetch_speech_models(settings)
    app = WhybotApp(replace(settings, watchable=True), voice, driver_class=PromptEscapeDriver)
    with quiet_standard_error():
        asyncio.run(_run(app))
    if app.failure:
        raise app.failure
    if app.return_value:
        print(app.return_value)


async def _run(app: WhybotApp) -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, app.exit)
    await app.run_async()


def _check_files(settings: Settings) -> None:
    """A bad scene or rule file is the more useful thing to report."""
    from ..dialogue.manager import Dialogue

    with Dialogue(replace(settings, arm="none", memory=None, gui=False, record=None)):
        pass


def _fetch_speech_models(settings: Settings) -> None:
    """A first download shows its progress before the UI begins."""
    from ..speech.models import fetch_models

    with contextlib.suppress(DeviceError):  # the voice tries again, and reports in the UI
        fetch_models(settings)
