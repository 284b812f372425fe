"""The index of `bootstrap-extract` as a lasting SQLite file. `miners/extraction/index.py` has its
tables."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from orepipe.miners.errors import DataError, OrepipeError
from orepipe.miners.extraction.index import APPLICATION_ID, VERSION, Index

_NOT_OURS = "this is not an index of bootstrap-extract", "give --index a new file's name"
_MESSAGES = {
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
    sqlite3.SQLITE_BUSY: ("another run is using this index", "wait for it to end"),
    sqlite3.SQLITE_CORRUPT: ("the index is damaged", "delete it, and it is built again"),
    sqlite3.SQLITE_CANTOPEN: ("the index cannot be opened", "check its folder and permissions"),
    sqlite3.SQLITE_FULL: ("the disk is full", "free some space, or move the index with --index"),
}


@contextmanager
def open_index(path: str | None) -> Iterator[Index]:
    """A temporary index if there is no path. The file is this run's alone until the end."""
    try:
        # An absolute path cannot be taken for one of SQLite's special names.
        file = os.path.abspath(path) if path else ""
        connection = sqlite3.connect(file, timeout=0, isolation_level=None)
        with closing(connection):
            if path:
                _claim(connection, path)
            yield Index(connection)
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        cause, fix = _MESSAGES.get(code, (f"the index failed: {error}", ""))
        raise OrepipeError(cause, fix, file=path or "the temporary index") from None


def _claim(connection: sqlite3.Connection, path: str) -> None:
    connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    owner, version, changes = (
        connection.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if owner != APPLICATION_ID and (owner or version or changes):
        raise DataError(*_NOT_OURS, file=path)
    if version > VERSION:
        raise DataError(f"this index is of version {version}", "upgrade orepipe", file=path)
