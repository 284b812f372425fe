"""A text, with the entities and sentences that came with it. Offsets are code points."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from orepipe.miners.tasks import grouped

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
    return grouped(documents, lambda document: len(document.text) + 1, characters)
