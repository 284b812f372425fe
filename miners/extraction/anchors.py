"""Finds a seed's names in a document, also where the tagger missed or mistyped them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from orepipe.miners.extraction.records import Pair, name_key
from orepipe.miners.text.document import Entity
from orepipe.miners.text.tokens import Tokens

# An entity that is exactly a seed's name outvotes those that only overlap it.
EXACT_VOTES = 10
# The type of a name where the tagger saw nothing.
UNTAGGED = ""
_DEEPEST_NESTING = 8


class Anchors:
    """`seeds` are those whose two names the index finds in this document."""

    def __init__(
        self, text: str, tokens: Tokens, entities: Sequence[Entity], seeds: Iterable[Pair]
    ) -> None:
        self._text = text
        self._tokens = tokens
        self._entities = entities
        self._starts = [entity.start for entity in entities]
        self._joined = "".join(tokens.words)
        self._offsets = [0, *accumulate(map(len, tokens.words))]
        self._names = sorted({(side, name) for seed in seeds for side, name in enumerate(seed)})

    def types(self) -> dict[tuple[int, str], Counter[str]]:
        """For each side and name that stands here, the types of the entities that it touches."""
        found: dict[tuple[int, str], Counter[str]] = {}
        for side, name in self._names:
            key = name_key(name)
            for start, end in self._spans(key):
                votes = found.setdefault((side, name), Counter())
                touched = self._overlapping(start, end)
                covered = sum(min(end, each.end) - max(start, each.start) for each in touched)
                if 2 * covered <= end - start and self._is_name(name, start):
                    votes[UNTAGGED] += EXACT_VOTES
                for entity in touched:
                    votes[entity.type] += EXACT_VOTES if self._key(entity) == key else 1
        return found

    def entities(self, types: Pair) -> dict[Entity, set[str]]:
        """The entities that stand for a seed's name, each with the keys of those names."""
        anchored: dict[Entity, set[str]] = {}
        for side, name in self._names:
            for entity in self._mentions(name, types[side]):
                anchored.setdefault(entity, set()).add(name_key(name))
        return anchored

    def _mentions(self, name: str, type: str) -> Iterator[Entity]:
        key = name_key(name)
        for start, end in self._spans(key):
            touched = self._overlapping(start, end)
            around = [each for each in touched if each.start <= start and each.end >= end]
            same = [each for each in touched if self._key(each) == key]
            if found := same or [each for each in around if each.type == type]:
                yield Entity(found[0].start, found[0].end, type)
            elif not around and self._is_name(name, start):
                yield Entity(start, end, type)

    def _is_name(self, name: str, start: int) -> bool:
        """An untagged word in lower case is a plain one, unless the seed is spelt so: US and us."""
        return name[0].islower() or not self._text[start].islower()

    def _spans(self, key: str) -> Iterator[tuple[int, int]]:
        tokens, offsets = self._tokens, self._offsets
        for match in re.finditer(re.escape(key), self._joined):
            first = bisect_right(offsets, match.start()) - 1
            stop = bisect_left(offsets, match.end())
            whole = self._joined[offsets[first] : offsets[stop]].rstrip(".") == key
            if whole or (tokens.japanese and not key.isascii()):
                yield tokens.starts[first], tokens.ends[stop - 1]

    def _overlapping(self, start: int, end: int) -> list[Entity]:
        stop = bisect_left(self._starts, end)
        return [
            each
            for each in self._entities[max(0, stop - _DEEPEST_NESTING) : stop]
            if each.end > start
        ]

    def _key(self, entity: Entity) -> str:
        return name_key(self._text[entity.start : entity.end])
