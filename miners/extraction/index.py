"""The document repository: an SQLite FTS5 index, and the tags of those documents that were read.

Documents are numbered by their place in the latest input, so that no result depends on what the
index held before.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import blake2b
from typing import NamedTuple

import orjson

from orepipe.miners.text.document import Document, Entity
from orepipe.miners.text.searchable import FTS5_TOKENIZER, phrase, searchable

VERSION = 1
APPLICATION_ID = int.from_bytes(b"oreX")

# `words` keeps no text, so a deletion must repeat what was indexed: `searchable`, or else `text`.
# Tags are keyed by a document's content, and outlast a run that leaves their document out.
_SCHEMA = f"""
    CREATE TABLE documents(
        number INTEGER PRIMARY KEY, digest BLOB, id TEXT, notes BLOB, text TEXT, searchable TEXT);
    CREATE TABLE places(place INTEGER PRIMARY KEY, number INTEGER);
    CREATE TABLE tags(digest BLOB, tagger TEXT, entities BLOB, PRIMARY KEY (digest, tagger));
    CREATE VIRTUAL TABLE words USING fts5(body, content='', tokenize='{FTS5_TOKENIZER}');
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {VERSION}
"""


class Stored(NamedTuple):
    """A document as the index holds it, which is cheap to send to a worker."""

    id: str
    notes: bytes
    text: str

    @classmethod
    def of(cls, document: Document) -> "Stored":
        notes = orjson.dumps((document.entities, document.sentences), default=tuple)
        return cls(document.id, notes, document.text)

    @property
    def has_entities(self) -> bool:
        return not self.notes.startswith(b"[null")

    @property
    def digest(self) -> bytes:
        """Of the content, without the id."""
        return blake2b(self.notes + self.text.encode(), digest_size=16).digest()

    def document(self) -> Document:
        entities, sentences = orjson.loads(self.notes)
        return Document(self.id, self.text, entities and _entities(entities), sentences)


def all_of(terms: Iterable[str]) -> str | None:
    """The query for documents that hold every term. None if no term has a letter or a digit.

    >>> all_of(["AND", 'a"b*', "*"])
    '"AND" AND "a""b*"'
    """
    return " AND ".join(filter(None, map(phrase, terms))) or None


class Index:
    """With no connection, the index is a temporary one that SQLite spills to disk and removes."""

    def __init__(self, connection: sqlite3.Connection | None = None) -> None:
        self._db = connection or sqlite3.connect("", isolation_level=None)
        if not self._db.execute("PRAGMA user_version").fetchone()[0]:
            with self._transaction():
                for statement in _SCHEMA.split(";"):
                    self._db.execute(statement)
        places = self._db.execute("SELECT number FROM places ORDER BY place")
        self._arrange([number for (number,) in places])

    def __len__(self) -> int:
        return len(self._numbers)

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
        self._arrange(numbers)

    def search(self, query: str) -> dict[int, float]:
        """The matching documents, each with its BM25 score."""
        found = self._db.execute("SELECT rowid, -rank FROM words WHERE words MATCH ?", (query,))
        return {self._places[number]: score for number, score in found}

    def stored(self, place: int) -> Stored:
        query = "SELECT id, notes, text FROM documents WHERE number = ?"
        return Stored(*self._db.execute(query, (self._numbers[place],)).fetchone())

    def lengths(self) -> list[int]:
        """Of each document's text."""
        query = "SELECT length(text) FROM places JOIN documents USING (number) ORDER BY place"
        return [length for (length,) in self._db.execute(query)]

    def tags(self, stored: Stored, tagger: str) -> bytes | None:
        query = "SELECT entities FROM tags WHERE digest = ? AND tagger = ?"
        row = self._db.execute(query, (stored.digest, tagger)).fetchone()
        return row and row[0]

    def save_tags(self, tags: Mapping[bytes, bytes], tagger: str) -> None:
        """`tags` maps the digests of documents to their packed entities."""
        with self._transaction():
            self._db.executemany(
                "INSERT OR REPLACE INTO tags VALUES (?, ?, ?)",
                ((digest, tagger, entities) for digest, entities in tags.items()),
            )

    def _arrange(self, numbers: list[int]) -> None:
        self._numbers = numbers
        self._places = {number: place for place, number in enumerate(numbers)}

    def _insert(self, stored: Stored, digest: bytes) -> int:
        body = searchable(stored.text)
        row = (digest, *stored, None if body == stored.text else body)
        number = self._db.execute(
            "INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?)", row
        ).lastrowid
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


def packed(entities: Sequence[Entity]) -> bytes:
    return orjson.dumps(entities, default=tuple)


def unpacked(entities: bytes) -> list[Entity]:
    return _entities(orjson.loads(entities))


def _entities(rows: list[tuple[int, int, str]]) -> list[Entity]:
    return list(map(Entity._make, rows))
