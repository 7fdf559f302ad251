"""`whybot doctor`: checks the devices and models, and says how to mend each."""

import click

from ...world.errors import WhybotError
from ..checks import Check
from ..settings import Settings
from .options import with_settings
from .voice_options import with_device_options


@click.command()
@with_device_options
@with_settings
def command(settings: Settings) -> int:
    """Check the microphone, speaker, models, camera and arm. The arm does not move."""
    from ..body import checks as body
    from ..speech import checks as speech

    healthy = True
    for name, run in (
        ("microphone", speech.check_microphone),
        ("loudspeaker", speech.check_loudspeaker),
        ("recognizer", speech.check_recognizer),
        ("voice", speech.check_voice),
        ("camera", body.check_camera),
        ("arm", body.check_arm),
    ):
        try:
            check = run(settings)
        except WhybotError as error:
            check = Check(name, False, str(error))
        click.echo(f"{'ok' if check.ok else 'FAILED':7}{check.name:13}{check.detail}")
        if not check.ok and check.mend:
            click.echo(f"{'':20}{check.mend}")
        healthy &= check.ok
    return 0 if healthy else 1
