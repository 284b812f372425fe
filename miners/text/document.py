"""A text, with the entities and sentences that came with it. Offsets are code points."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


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
