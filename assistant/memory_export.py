"""The memory as JSON text, to move it between machines or to set up a dialogue test."""

import base64
import json
from pathlib import Path
from typing import Any

from pydantic import Base64Bytes, BaseModel, ConfigDict, ValidationError

from ..world.errors import BadFile
from .axiom_records import axiom_from_record
from .memory import FORMAT_VERSION, Memory

EMPTY_EXPORT = json.dumps({"whybot_memory": FORMAT_VERSION}) + "\n"


class _Export(BaseModel):
    model_config = ConfigDict(extra="forbid")

    whybot_memory: int
    axioms: list[dict[str, Any]] = []
    records: dict[str, Any] = {}
    blobs: dict[str, Base64Bytes] = {}
    journals: dict[str, list[Any]] = {}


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
    try:
        export = _Export.model_validate_json(text)
        origins = [axiom_from_record(record).origin for record in export.axioms]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise BadFile(name, f"is not an exported memory ({first['msg']})", place) from error
    except (KeyError, TypeError, ValueError) as error:
        raise BadFile(name, f"holds a damaged axiom ({error})", "axioms") from error
    if export.whybot_memory > FORMAT_VERSION:
        raise BadFile(name, f"was written by a newer whybot (format {export.whybot_memory})")
    memory.replace_contents(
        {
            "axioms": [
                (None, origin, json.dumps(record))
                for origin, record in zip(origins, export.axioms, strict=True)
            ],
            "records": [(key, json.dumps(value)) for key, value in export.records.items()],
            "blobs": export.blobs.items(),
            "journal": [
                (None, key, json.dumps(entry))
                for key, entries in export.journals.items()
                for entry in entries
            ],
        }
    )
