"""The `whybot` command. Each subcommand is imported only when it is named."""

import importlib
import io
import sys

import click

from ..world.errors import as_failure
from .commands.options import value_flags

# The summaries stand here so that `whybot --help` imports no subcommand.
_SUMMARIES = {
    "say": "Hold one conversation without the terminal UI.",
    "test": "Replay scripted dialogues.",
    "see": "Describe RGB-D captures.",
    "learn": "Learn axioms from simulated scenes.",
    "rules": "List every axiom, in English and in ASP.",
    "memory": "Export, import or reset what was learned and taught.",
    "doctor": "Check the microphone, speaker, models, camera and arm.",
    "calibrate": "Find the camera's pose relative to the arm.",
}
_INTERRUPTED = 130


def _load(name: str) -> click.Command:
    command: click.Command = importlib.import_module(f".commands.{name}", __package__).command
    return command


def _command_for(arguments: list[str]) -> tuple[str, click.Command, list[str]]:
    """The subcommand, wherever it stands among the shared options; without one, the UI."""
    ui = _load("ui")
    takes_value = value_flags(ui)
    remaining = iter(enumerate(arguments))
    for index, argument in remaining:
        if argument in takes_value:
            next(remaining, None)
        elif argument in _SUMMARIES:
            return f"whybot {argument}", _load(argument), arguments[:index] + arguments[index + 1 :]
        elif not argument.startswith("-"):
            from ..world.suggest import hint

            raise click.UsageError(f"no command '{argument}'; {hint(argument, _SUMMARIES)}")
    listing = "\n".join(f"  {name:<10} {summary}" for name, summary in _SUMMARIES.items())
    ui.epilog = f"\b\nOther commands (each has its own --help):\n{listing}"
    return "whybot", ui, arguments


def run(arguments: list[str]) -> int:
    """Run a command line and give its exit status."""
    try:
        name, command, rest = _command_for(arguments)
        status = command.main(rest, name, standalone_mode=False, help_option_names=["-h", "--help"])
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except Exception as error:
        failure = as_failure(error)
        click.echo(f"whybot: {failure}", err=True)
        return failure.exit_status
    return status if isinstance(status, int) else 0


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name need not fit the terminal
    sys.exit(run(sys.argv[1:]))
