"""A text, with the entities and sentences that came with it. Offsets are code points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orepipe.miners.errors import OrepipeError

# Large enough that handing a batch to a worker costs little beside tokenising it.
BATCH_CHARACTERS = 256 << 10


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
    batch: list[Document] = []
    size = 0
    try:
        for document in documents:
            batch.append(document)
            size += len(document.text) + 1
            if size >= characters:
                yield batch
                batch, size = [], 0
    except OrepipeError:
        yield batch  # the documents before a bad one are not lost
        raise
    if batch:
        yield batch
