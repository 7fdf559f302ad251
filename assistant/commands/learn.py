"""`whybot learn`: axioms, and if asked the networks, from simulated scenes."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ...world.errors import BadFile
from ..settings import Settings
from .options import with_settings

_MOST_SCENES = 20_000
_FEWEST_FOR_NETWORK = 30  # a network trained on fewer would replace a far better bundled one
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.option(
    "--scenes",
    type=click.IntRange(0, _MOST_SCENES),
    default=300,
    show_default=True,
    help="How many scenes to simulate.",
)
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="Another seed gives other scenes."
)
@click.option("--from-scratch", is_flag=True, help="First drop every learned axiom.")
@click.option("--network", is_flag=True, help="Train the networks too (the 'learn' extra).")
@click.option(
    "--actions",
    type=click.IntRange(0, _MOST_SCENES),
    default=0,
    help="Also try this many actions, to find the laws of acting; 200 are enough.",
)
@click.option("--cluster", metavar="ADDRESS", help="Simulate on this Dask scheduler's workers.")
@click.option("--plots", type=_FOLDER, metavar="DIR", help="Write accuracy.png and strength.png.")
@click.option("--export", type=_FOLDER, metavar="DIR", help="Write learned.lp and the weights.")
@with_settings
def command(
    settings: Settings,
    scenes: int,
    seed: int,
    from_scratch: bool,
    network: bool,
    actions: int,
    cluster: str | None,
    plots: Path | None,
    export: Path | None,
) -> None:
    """Learn the rules of stability and occlusion from simulated scenes, into the memory."""
    from ...models.network.training import require_training
    from ...templates.catalog import fill
    from ...world.errors import import_extra
    from ..learning import report
    from ..learning.course import Course, remember, study
    from ..memory import Memory

    if settings.scene.isdecimal():
        raise click.UsageError(f"--scene names a table; did you mean --scenes {settings.scene}?")
    if network and scenes < _FEWEST_FOR_NETWORK:
        raise click.UsageError(f"--network needs --scenes {_FEWEST_FOR_NETWORK} or more")
    if plots and not scenes:
        raise click.UsageError("--plots needs some --scenes to plot")
    # Whatever would fail at the end should fail now.
    if network:
        require_training()
    if plots:
        import_extra("matplotlib", "learn")
    for folder in filter(None, (plots, export)):
        with _writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()

    tested = network or plots is not None
    course = Course(scenes, seed, from_scratch, network, actions, cluster, settings.rules, tested)
    changes = bool(scenes or actions or from_scratch)
    with Memory(settings.memory) as memory:
        outcome = study(course, memory)
        if changes:
            remember(course, outcome, memory)
    for line in report.report(course, outcome) if changes else [fill("learning.idle")]:
        click.echo(line)
    if changes and settings.memory is None:
        click.echo(fill("learning.not_kept"), err=True)
    for target, write in ((export, report.export), (plots, report.plot)):
        if target:
            with _writing(target):
                write(course, outcome, target)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadFile(folder, f"cannot be written to ({error.strerror})") from error
