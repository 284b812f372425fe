"""A text, with the entities and sentences that came with it. Offsets are code points."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel.tasks import grouped
from orepipe.miners.text.entity_types import entity_type

# Large enough that handing a batch to a worker costs little beside tokenising it.
BATCH_CHARACTERS = 256 << 10

# An entity as Snowball and BREDS have it. The tags of old HTML are in capitals too.
_MARKED = re.compile(
    r"""<(?!(?:BIG|BODY|CENTER|CITE|CODE|DIV|FONT|HEAD|HTML|PRE|SMALL|SPAN|STRONG|SU[BP]|TEXT
        |TITLE)>)([A-Z][A-Z_]{2,30})>\s?([^<>\s](?:[^<>]{0,200}[^<>\s])?)\s?</\1>""",
    re.VERBOSE,
)
_OFFSETS = "offsets count characters (code points) from 0, and the end is exclusive"


class Entity(NamedTuple):
    start: int
    end: int
    type: str


@dataclass(frozen=True)
class Document:
    id: str
    text: str
    entities: Sequence[Entity] | None = None
    sentences: Sequence[tuple[int, int]] | None = None


def batches(
    documents: Iterable[Document], characters: int = BATCH_CHARACTERS
) -> Iterator[list[Document]]:
    return grouped(documents, lambda document: len(document.text) + 1, characters)


def unmarked(document: Document) -> Document:
    """Takes the entities of a document that has no offsets from tags in its text.

    >>> unmarked(Document("1", "In <LOC>Oslo</LOC>."))
    Document(id='1', text='In Oslo.', entities=[Entity(start=3, end=7, type='LOC')], sentences=None)
    """
    if "</" not in document.text or document.entities is not None or document.sentences:
        return document
    parts = _MARKED.split(document.text)
    length, entities = 0, []
    for before, type, name in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        length += len(before) + len(name)
        entities.append(Entity(length - len(name), length, entity_type(type)))
    del parts[1::3]
    return Document(document.id, "".join(parts), entities or None)


def entity_at(start: Any, end: Any, type: str, text: str, shown: Callable[[], str]) -> Entity:
    """`shown` gives the entity as its author wrote it, for an error."""
    if fault := _fault(start, end, text) or (start == end and "is empty"):
        raise DataError(f"the entity {shown()} {fault}", _OFFSETS)
    return Entity(int(start), int(end), entity_type(type))


def sentences_at(
    spans: Sequence[Any], text: str, show: Callable[[Any], str] = repr
) -> list[tuple[int, int]]:
    for span in spans:
        if not isinstance(span, list | tuple) or len(span) != 2:
            raise DataError(f"a sentence is {show(span)}", "write it as [start,end]")
        if fault := _fault(span[0], span[1], text):
            raise DataError(f"the sentence {show(span)} {fault}", _OFFSETS)
    ordered = sorted({(int(start), int(end)) for start, end in spans})
    for one, other in pairwise(ordered):
        if other[0] < one[1]:
            raise DataError(f"the sentences {list(one)} and {list(other)} overlap", _OFFSETS)
    return ordered


def _fault(start: Any, end: Any, text: str) -> str:
    # Data frames write 6 as 6.0.
    if not (checks.is_number(start) and checks.is_number(end)) or start % 1 or end % 1:
        return "has an offset that is not a whole number"
    if start > end:
        return "ends before it starts"
    if start < 0 or end > len(text):
        return f"lies outside the text, which has {len(text):,} characters"
    return ""


def as_documents(given: Any, name: str) -> Iterator[Document]:
    """A Python caller's texts, `Document`s or records. A text's id is its number from 1."""
    for at, each in enumerate(checks.collection(given, name, "texts")):
        if isinstance(each, str):
            yield unmarked(Document(str(at + 1), str(each)))
        elif isinstance(each, Document):
            yield _checked(vars(each), f"{name}[{at}]")
        elif isinstance(each, Mapping) and "text" in each:
            yield _checked({"id": at + 1, **each}, f"{name}[{at}]")
        else:
            raise checks.wrong(f"{name}[{at}]", 'a text, a Document or {"id", "text"}', each)


def _checked(record: Mapping[str, Any], name: str) -> Document:
    text = checks.string(record["text"], f"{name}.text")

    def entity(value: Any, place: str) -> Entity:
        match value:
            case (start, end, str(type)) | {"start": start, "end": end, "type": str(type)}:
                if type.strip():
                    return entity_at(start, end, type, text, value.__repr__)
        raise checks.wrong(place, "a start, an end and a type", value)

    entities, sentences = record.get("entities"), record.get("sentences")
    if entities is not None:
        entities = sorted(set(checks.each(entities, f"{name}.entities", "entities", entity)))
    if sentences is not None:
        spans = list(checks.collection(sentences, f"{name}.sentences", "offsets"))
        sentences = sentences_at(spans, text) or None
    return unmarked(Document(checks.text(record["id"], f"{name}.id"), text, entities, sentences))
