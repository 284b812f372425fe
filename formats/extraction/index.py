"""The index of `bootstrap-extract`: documents, their words (FTS5), tags and checks, in SQLite.

Documents are numbered by their place in the latest input, so that no result depends on what the
index held before.
"""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.extraction.repository import Stored
from orepipe.miners.text.document import Document
from orepipe.miners.text.searchable import FTS5_TOKENIZER, searchable

VERSION = 2
APPLICATION_ID = int.from_bytes(b"oreX")

# `words` keeps no text, so a deletion must repeat what was indexed: `searchable`, or else `text`.
# Tags are keyed by a document's content, and outlast a run that leaves their document out.
_SCHEMA = f"""
    CREATE TABLE documents(
        number INTEGER PRIMARY KEY, digest BLOB, id TEXT, notes BLOB, text TEXT, searchable TEXT);
    CREATE TABLE places(place INTEGER PRIMARY KEY, number INTEGER);
    CREATE TABLE tags(digest BLOB, tagger TEXT, entities BLOB, PRIMARY KEY (digest, tagger));
    CREATE VIRTUAL TABLE words USING fts5(body, content='', tokenize='{FTS5_TOKENIZER}');
    PRAGMA application_id = {APPLICATION_ID}
"""
# An entailment model's answers, keyed by the model and the question. Version 1 had none.
_CHECKS = "CREATE TABLE checks(digest BLOB PRIMARY KEY, odds REAL) WITHOUT ROWID"

_NOT_OURS = "this is not an index of bootstrap-extract", "give --index a new file's name"
_MESSAGES = {
    sqlite3.SQLITE_NOTADB: _NOT_OURS,
    sqlite3.SQLITE_BUSY: ("another run is using this index", "wait for it to end"),
    sqlite3.SQLITE_CORRUPT: ("the index is damaged", "delete it, and it is built again"),
    sqlite3.SQLITE_CANTOPEN: ("the index cannot be opened", "check its folder and permissions"),
    sqlite3.SQLITE_FULL: ("the disk is full", "free some space, or move the index with --index"),
}


class Index:
    """A `Repository`. With no connection it is temporary, and SQLite spills it to disk."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        self._db = connection or sqlite3.connect("", isolation_level=None)
        if (version := self._db.execute("PRAGMA user_version").fetchone()[0]) < VERSION:
            with self._transaction():
                for statement in () if version else _SCHEMA.split(";"):
                    self._db.execute(statement)
                self._db.execute(_CHECKS)
                self._index_again()
                self._db.execute(f"PRAGMA user_version = {VERSION}")
        self._arrange()

    def __len__(self) -> int:
        return len(self._copies)

    def close(self) -> None:
        self._db.close()

    def update(self, documents: Iterable[Document]) -> None:
        """Hold these documents and no others, all or nothing."""
        with self._transaction():
            unclaimed = defaultdict(list)
            for number, *key in self._db.execute("SELECT number, digest, id FROM documents"):
                unclaimed[tuple(key)].append(number)
            numbers = []
            for stored in map(Stored.of, documents):
                digest = stored.digest
                same = unclaimed.get((digest, stored.id))
                numbers.append(same.pop(0) if same else self._insert(stored, digest))
            if numbers == self._numbers:
                return
            for number in sorted(number for same in unclaimed.values() for number in same):
                self._delete(number)
            self._db.execute("DELETE FROM places")
            self._db.executemany("INSERT INTO places VALUES (?, ?)", enumerate(numbers))
        self._arrange()

    def search(self, query: str) -> dict[int, float]:
        found = self._db.execute("SELECT rowid, -rank FROM words WHERE words MATCH ?", (query,))
        return {self._places[number]: score for number, score in found}

    def matches(self, query: str) -> list[int]:
        found = self._db.execute("SELECT rowid FROM words WHERE words MATCH ?", (query,))
        return [self._places[number] for (number,) in found]

    def stored(self, place: int) -> Stored:
        query = "SELECT id, notes, text FROM documents WHERE number = ?"
        return Stored(*self._db.execute(query, (self._copies[place][0],)).fetchone())

    def ids(self, place: int) -> list[str]:
        query = "SELECT id FROM documents WHERE number = ?"
        return [self._db.execute(query, (number,)).fetchone()[0] for number in self._copies[place]]

    def lengths(self) -> list[int]:
        lengths = dict(self._db.execute("SELECT number, length(text) FROM documents"))
        return [lengths[numbers[0]] for numbers in self._copies]

    def tags(self, stored: Stored, tagger: str) -> bytes | None:
        query = "SELECT entities FROM tags WHERE digest = ? AND tagger = ?"
        row = self._db.execute(query, (stored.digest, tagger)).fetchone()
        return row and row[0]

    def save_tags(self, tags: Mapping[bytes, bytes], tagger: str) -> None:
        with self._transaction():
            self._db.executemany(
                "INSERT OR REPLACE INTO tags VALUES (?, ?, ?)",
                ((digest, tagger, entities) for digest, entities in tags.items()),
            )

    def checks(self, digests: Iterable[bytes]) -> dict[bytes, float]:
        query = "SELECT digest, odds FROM checks WHERE digest = ?"
        return dict(row for digest in digests for row in self._db.execute(query, (digest,)))

    def save_checks(self, checks: Mapping[bytes, float]) -> None:
        with self._transaction():
            self._db.executemany("INSERT OR REPLACE INTO checks VALUES (?, ?)", checks.items())

    def _index_again(self) -> None:
        """Version 1 did not part a word from a sign such as ™."""
        query = "SELECT number FROM documents WHERE searchable IS NOT NULL"
        for (number,) in self._db.execute(query).fetchall():
            query = "SELECT digest, id, notes, text FROM documents WHERE number = ?"
            digest, *stored = self._db.execute(query, (number,)).fetchone()
            self._delete(number)
            self._insert(Stored(*stored), digest, number)

    def _arrange(self) -> None:
        """Give one place to the documents that have the same content."""
        query = "SELECT number, digest FROM places JOIN documents USING (number) ORDER BY place"
        self._numbers = []
        copies = defaultdict(list)
        for number, digest in self._db.execute(query):
            self._numbers.append(number)
            copies[digest].append(number)
        self.total = len(self._numbers)
        self._copies = list(copies.values())
        self._places = {number: place for place, same in enumerate(self._copies) for number in same}

    def _insert(self, stored: Stored, digest: bytes, number: int | None = None) -> int:
        body = searchable(stored.text)
        row = (number, digest, *stored, None if body == stored.text else body)
        number = self._db.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", row).lastrowid
        self._db.execute("INSERT INTO words(rowid, body) VALUES (?, ?)", (number, body))
        assert number is not None
        return number

    def _delete(self, number: int) -> None:
        query = "SELECT coalesce(searchable, text) FROM documents WHERE number = ?"
        (body,) = self._db.execute(query, (number,)).fetchone()
        self._db.execute(
            "INSERT INTO words(words, rowid, body) VALUES ('delete', ?, ?)", (number, body)
        )
        self._db.execute("DELETE FROM documents WHERE number = ?", (number,))

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield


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
