"""What the loop asks of the paper's document repository. `formats/extraction/index.py` is one."""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import NamedTuple, Protocol

import orjson

from orepipe.miners.text.document import Document, Entity
from orepipe.miners.text.searchable import phrase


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


class Repository(Protocol):
    """Distinct documents, known by their places from 0, and the tags of those that were read.

    A copy of a document is no further evidence, so it only adds its id to the first one's.
    """

    total: int  # of the documents, with their copies

    def __len__(self) -> int: ...

    def search(self, query: str) -> dict[int, float]:
        """The documents that match a query from `all_of`, each with its BM25 score."""

    def matches(self, query: str) -> list[int]:
        """The same without scores, which take most of the time."""

    def stored(self, place: int) -> Stored: ...

    def ids(self, place: int) -> list[str]:
        """Of the document and its copies."""

    def lengths(self) -> list[int]:
        """Of each document's text."""

    def tags(self, stored: Stored, tagger: str) -> bytes | None: ...

    def save_tags(self, tags: Mapping[bytes, bytes], tagger: str) -> None:
        """`tags` maps the digests of documents to their packed entities."""

    def checks(self, digests: Iterable[bytes]) -> dict[bytes, float]:
        """An entailment model's log odds for those of the questions that it has answered."""

    def save_checks(self, checks: Mapping[bytes, float]) -> None: ...


def packed(entities: Sequence[Entity]) -> bytes:
    return orjson.dumps(entities, default=tuple)


def unpacked(entities: bytes) -> list[Entity]:
    return _entities(orjson.loads(entities))


def _entities(rows: list[tuple[int, int, str]]) -> list[Entity]:
    return list(map(Entity._make, rows))
