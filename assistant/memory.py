"""What whybot keeps between runs: one SQLite file, written a transaction at a time."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from ..world.errors import BadFile
from ..world.logic import Axiom, Origin
from .axiom_records import axiom_from_record, axiom_to_record

FORMAT_VERSION = 1
FILE_NAME = "memory.sqlite"

_APPLICATION_ID = int.from_bytes(b"WHYB")
_TABLES = {
    "axioms": "position INTEGER PRIMARY KEY, origin TEXT NOT NULL, axiom TEXT NOT NULL",
    "records": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    "blobs": "name TEXT PRIMARY KEY, value BLOB NOT NULL",
    "journal": "position INTEGER PRIMARY KEY, name TEXT NOT NULL, entry TEXT NOT NULL",
}
_HAS_LEARNED = "has_learned"


class DamagedMemory(BadFile):
    def __init__(self, path: Path | str, part: str) -> None:
        advice = "It was left as it is; move it away or choose another --memory"
        super().__init__(path, f"is damaged ({part}). {advice}")
        self.part = part


class Memory:
    """Axioms, named JSON records, named blobs and named journals that only grow.

    With no folder it keeps nothing past `close`. One thread uses it at a time.
    """

    def __init__(self, folder: Path | None) -> None:
        self.path = folder / FILE_NAME if folder else None
        with self.reporting():
            if folder:
                folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                self.path or ":memory:", timeout=20, isolation_level=None, check_same_thread=False
            )
        try:
            self._check_or_create()
        except BadFile:
            self._db.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and alone: read inside it whatever the writes depend on."""
        if self._db.in_transaction:
            yield
            return
        self._run("BEGIN IMMEDIATE")
        try:
            yield
            self._run("COMMIT")
        except BaseException:
            self._db.rollback()
            raise

    @property
    def outside_version(self) -> int:
        """Changes whenever another program writes to the file."""
        return int(self._run("PRAGMA data_version")[0][0])

    def axioms(self, origin: Origin) -> tuple[Axiom, ...]:
        rows = self._run("SELECT axiom FROM axioms WHERE origin = ? ORDER BY position", origin)
        with self.reporting():
            return tuple(axiom_from_record(json.loads(text)) for (text,) in rows)

    def learned_axioms(self) -> tuple[Axiom, ...] | None:
        """None until something has set them; from then on they replace the bundled ones."""
        return self.axioms(Origin.LEARNED) if self.record(_HAS_LEARNED) else None

    def set_axioms(self, origin: Origin, axioms: Iterable[Axiom]) -> None:
        with self.transaction():
            self._run("DELETE FROM axioms WHERE origin = ?", origin)
            for axiom in axioms:
                text = json.dumps(axiom_to_record(axiom))
                self._run("INSERT INTO axioms (origin, axiom) VALUES (?, ?)", origin, text)
            if origin is Origin.LEARNED:
                self.set_record(_HAS_LEARNED, True)

    def record(self, name: str, default: Any = None) -> Any:
        rows = self._run("SELECT value FROM records WHERE name = ?", name)
        with self.reporting():
            return json.loads(rows[0][0]) if rows else default

    def set_record(self, name: str, value: Any) -> None:
        self._run("INSERT OR REPLACE INTO records VALUES (?, ?)", name, json.dumps(value))

    def blob(self, name: str) -> bytes | None:
        rows = self._run("SELECT value FROM blobs WHERE name = ?", name)
        return bytes(rows[0][0]) if rows else None

    def set_blob(self, name: str, value: bytes | None) -> None:
        if value is None:
            self._run("DELETE FROM blobs WHERE name = ?", name)
        else:
            self._run("INSERT OR REPLACE INTO blobs VALUES (?, ?)", name, value)

    def journal(self, name: str) -> list[Any]:
        rows = self._run("SELECT entry FROM journal WHERE name = ? ORDER BY position", name)
        with self.reporting():
            return [json.loads(entry) for (entry,) in rows]

    def add_to_journal(self, name: str, entry: Any) -> None:
        self._run("INSERT INTO journal (name, entry) VALUES (?, ?)", name, json.dumps(entry))

    def clear_journal(self, name: str) -> None:
        self._run("DELETE FROM journal WHERE name = ?", name)

    def contents(self) -> dict[str, list[tuple[Any, ...]]]:
        """Every table's rows, as of one moment."""
        with self.transaction():
            return {table: self._run(f"SELECT * FROM {table} ORDER BY 1") for table in _TABLES}

    def replace_contents(self, contents: Mapping[str, Iterable[Sequence[Any]]]) -> None:
        with self.transaction():
            for table in _TABLES:
                self._run(f"DELETE FROM {table}")
                for row in contents.get(table, ()):
                    self._run(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", *row)

    def _check_or_create(self) -> None:
        if not self._run("SELECT 1 FROM sqlite_master"):
            with self.transaction():
                for table, columns in _TABLES.items():
                    self._run(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
                self._run(f"PRAGMA application_id = {_APPLICATION_ID}")
                if not self._run("PRAGMA user_version")[0][0]:
                    self._run(f"PRAGMA user_version = {FORMAT_VERSION}")
        if (version := self._run("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise self._fault(f"was written by a newer whybot (format {version}); upgrade whybot")
        if self._run("PRAGMA application_id")[0][0] != _APPLICATION_ID:
            raise self._fault("is not a whybot memory")
        if self._run("PRAGMA quick_check(1)") != [("ok",)]:
            raise DamagedMemory(self.path or "the memory", "its pages")

    def _run(self, statement: str, *values: object) -> list[Any]:
        with self.reporting():
            return self._db.execute(statement, values).fetchall()

    @contextmanager
    def reporting(self, part: str = "") -> Iterator[None]:
        """Turns a failure to read the file, or to decode a part of it, into a message."""
        try:
            yield
        except (sqlite3.OperationalError, OSError) as error:
            raise self._fault(f"cannot be used ({error})") from error
        except (sqlite3.DatabaseError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise DamagedMemory(self.path or "the memory", part or str(error)) from error

    def _fault(self, cause: str) -> BadFile:
        return BadFile(self.path or "the memory", f"{cause}. It was left as it is")
