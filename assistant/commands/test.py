"""`whybot test`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from ...world.errors import BadInput
from ..settings import Settings
from .options import with_settings

if TYPE_CHECKING:
    from ..script.report import Result


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(path_type=Path)
)
@click.option("--update", is_flag=True, help="Rewrite failed checks to what happened.")
@click.option(
    "--junit",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also write a JUnit report.",
)
@with_settings
def command(settings: Settings, paths: tuple[Path, ...], update: bool, junit: Path | None) -> int:
    """Replay scripted dialogues, each with an empty memory.

    A PATH is a script, or a folder with .dialogue files. A script reads like this:

    \b
        scene: thesis_real
        you: put the red block on the orange block
          state: red_block on orange_block
        you: why did you pick up the blue block?
          says: below the blue block
          nothing moved

    An option such as --arm none replaces every script's own setting; --rules adds to them.
    """
    from ..script.junit import junit_report
    from ..script.paths import write_text
    from ..script.reading import find_scripts
    from ..script.runner import run_script

    results, overrides = [], _overrides(settings)
    for path in find_scripts(paths):
        results.append(run_script(path, update, **overrides))
        _show(results[-1])
    if junit:
        write_text(junit, junit_report(results))
    failed = sum(bool(result.exit_status) for result in results)
    click.echo(f"{len(results) - failed} passed, {failed} failed")
    return max(result.exit_status for result in results)


def _overrides(settings: Settings) -> dict[str, Any]:
    """The settings that were given. A script never sees or changes anyone's memory."""
    if not (settings.is_simulated or settings.is_imagined):
        raise BadInput("a script never drives hardware; use --arm sim or --arm none")
    source = click.get_current_context().get_parameter_source
    return {
        name: value
        for name, value in vars(settings).items()
        if source(name) is ParameterSource.COMMANDLINE and name != "memory"
    }


def _show(result: "Result") -> None:
    from ..script.report import describe_failures

    if result.error:
        click.echo(f"{click.style('ERROR', fg='red')}  {result.path}")
        click.echo(f"whybot: {result.error}", err=True)
        return
    verdict = click.style("FAIL", fg="red") if result.failures else click.style("pass", fg="green")
    counts = {"checks": result.checks, "failed": len(result.failures), "updated": result.updated}
    summary = ", ".join(f"{label}: {count}" for label, count in counts.items() if count)
    click.echo(f"{verdict}   {result.path}  ({summary})")
    if result.failures:
        click.echo(f"\n{describe_failures(result)}\n")
