"""`whybot memory`: export, import or reset what was learned and taught."""

from datetime import datetime
from pathlib import Path

import click

from ...world.errors import BadFile, BadInput
from ..settings import Settings
from .options import with_settings


@click.command()
@click.argument("action", type=click.Choice(["export", "import", "reset"], case_sensitive=False))
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@with_settings
def command(settings: Settings, action: str, file: Path | None) -> None:
    """Export the memory to FILE (or standard output), replace it with FILE, or empty it.

    Import and reset first save what the memory held, beside it.
    """
    from ..memory import Memory
    from ..memory_export import EMPTY_EXPORT, export_text, import_text, read_export

    if settings.memory is None:
        raise BadInput("--memory none keeps nothing, so there is nothing to work on")
    if (action == "import" and not file) or (action == "reset" and file):
        raise click.UsageError("import takes a FILE, and reset takes none")
    with Memory(settings.memory) as memory, memory.transaction():
        if action == "export":
            text = export_text(memory) or EMPTY_EXPORT
            _write_new(file, text) if file else click.echo(text, nl=False)
            return
        before = export_text(memory)
        import_text(memory, read_export(file) if file else EMPTY_EXPORT, file or "")
        if before:
            kept = settings.memory / f"before-{action}-{datetime.now():%Y%m%d-%H%M%S-%f}.json"
            _write_new(kept, before)
            click.echo(f"What the memory held is saved in {kept}")
    click.echo(f"Imported {file}." if file else "The memory is empty.")


def _write_new(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise BadFile(path, f"cannot be written ({error.strerror})") from error
