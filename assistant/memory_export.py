"""The memory as JSON text, to move it between machines or to set up a dialogue test."""

import base64
import json
from pathlib import Path
from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, ValidationError

from ..asp.program import parse_rules
from ..world.errors import BadFile
from ..world.logic import Axiom, Origin
from .axiom_records import axiom_from_record, axiom_to_record
from .memory import FORMAT_VERSION, DamagedMemory, Memory
from .memory_check import check_records

EMPTY_EXPORT = json.dumps({"whybot_memory": FORMAT_VERSION}) + "\n"


class _Header(BaseModel):
    model_config = ConfigDict(defer_build=True)

    whybot_memory: int


class _Export(_Header):
    model_config = ConfigDict(extra="forbid")

    axioms: list[dict[str, Any]] = []
    records: dict[str, Any] = {}
    blobs: dict[str, Base64Bytes] = {}
    journals: dict[str, list[Any]] = {}


class _Typed(BaseModel, strict=True, revalidate_instances="always"):
    """Checks the type of every part of each axiom."""

    axioms: list[Axiom]


def export_text(memory: Memory, history: bool = True) -> str | None:
    """None if the memory is empty. The history of actions changes no answer and can be left out."""
    rows = memory.contents()
    journals: dict[str, list[Any]] = {}
    for _, name, entry in rows["journal"]:
        if history or name != "actions":
            journals.setdefault(name, []).append(json.loads(entry))
    parts = {
        "axioms": [json.loads(axiom) for _, _, axiom in rows["axioms"]],
        "records": {name: json.loads(value) for name, value in rows["records"]},
        "blobs": {name: base64.b64encode(value).decode() for name, value in rows["blobs"]},
        "journals": journals,
    }
    if not any(parts.values()):
        return None
    return json.dumps({"whybot_memory": FORMAT_VERSION, **parts}, ensure_ascii=False) + "\n"


def read_export(path: Path) -> str:
    """Unlike a scene or a rule file, an export may be of any size."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise BadFile(path, f"cannot be read ({error})") from error


def import_text(memory: Memory, text: str, name: Path | str) -> None:
    """Replace all that the memory holds, or change nothing. `name` is for messages."""
    rows = _rows(text, name)
    with Memory(None) as trial:
        trial.replace_contents(rows)
        try:
            check_records(trial)
        except DamagedMemory as error:
            raise BadFile(name, f"is damaged ({error.part})") from error
    memory.replace_contents(rows)


def _rows(text: str, name: Path | str) -> dict[str, list[tuple[Any, ...]]]:
    try:
        if (version := _Header.model_validate_json(text).whybot_memory) > FORMAT_VERSION:
            raise BadFile(name, f"was written by a newer whybot (format {version})")
        export = _Export.model_validate_json(text)
        axioms = [axiom_from_record(record) for record in export.axioms]
        _Typed(axioms=axioms)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadFile(name, f"is not an exported memory ({first['msg']})", place) from error
    except (KeyError, TypeError, ValueError) as error:
        raise BadFile(name, f"holds a damaged axiom ({error})", "axioms") from error
    # What a rule file may not say, an export may not either.
    parse_rules("\n".join(map(str, axioms)), f"{name}: axioms", Origin.FILE)
    return {
        "axioms": [(None, a.origin, json.dumps(axiom_to_record(a))) for a in axioms],
        "records": [(key, json.dumps(value)) for key, value in export.records.items()],
        "blobs": list(export.blobs.items()),
        "journal": [
            (None, key, json.dumps(entry))
            for key, entries in export.journals.items()
            for entry in entries
        ],
    }
