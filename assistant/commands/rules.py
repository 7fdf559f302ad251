"""`whybot rules`: every axiom in force."""

import json
from dataclasses import asdict

import click

from ..settings import Settings
from .options import with_settings


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print each axiom as one JSON object.")
@with_settings
def command(settings: Settings, as_json: bool) -> None:
    """List every axiom in English and in ASP, with its origin and strength."""
    from ...templates.naming import name_from_id
    from ..knowledge import Knowledge, rule_lines
    from ..memory import Memory

    with Memory(settings.memory) as memory:
        lines = rule_lines(Knowledge(settings, memory).axioms(), name_from_id)
    for line in lines:
        if as_json:
            click.echo(json.dumps(asdict(line)))
            continue
        notes = [line.origin, *["default"] * line.default, f"strength {line.strength:.2f}"]
        if line.evidence:
            notes.append(f"held in {line.evidence.agreeing} of {line.evidence.cases} cases")
        click.echo(f"{line.english}\n  {line.asp}\n  ({', '.join(notes)})\n")
