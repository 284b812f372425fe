"""Occurrences (Zhang et al., section 4): two typed mentions near each other in a sentence.

The sentences' symbols lie end to end in one array, with `EDGE` around each sentence. An occurrence
is two positions in it, so its prefix, middle and suffix are slices and take no room of their own.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.extraction.mentions import TYPE_MARK, Name, Sentence
from orepipe.miners.extraction.records import Pair

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

# The most symbols that may stand between the two mentions.
MAX_MIDDLE = 30
EDGE = 0
# So many edges part the sentences that a look to either side never reaches the next one.
MARGIN = 3


class Place(NamedTuple):
    """A mention: in the symbols, then in the text its sentence, its full name's, and itself."""

    position: int
    name: int
    form: int
    document: int
    start: int
    end: int
    named_start: int
    named_end: int
    at: int
    until: int


_MENTION = np.dtype([(column, np.int32) for column in Place._fields])


def numbering() -> defaultdict[str, int]:
    """Numbers strings as they are first looked up."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    numbers[""]  # EDGE
    return numbers


@dataclass
class Occurrences:
    """`pairs` holds the two mentions of each occurrence, in the order of a record's sides."""

    vocabulary: list[str]
    symbols: Integers
    mentions: NDArray[np.void]
    pairs: Integers
    # For each name: its spelling, and its keys with its own one first.
    spellings: list[str]
    keys: list[tuple[str, ...]]

    @classmethod
    def find(cls, sentences: Iterable[tuple[int, Sentence]], types: Pair) -> "Occurrences":
        """Each sentence comes with the number of its document."""
        margin = [""] * MARGIN
        symbols = margin.copy()
        names: dict[Name, int] = {}
        mentions: list[tuple[int, ...]] = []
        pairs: list[int] = []
        for document, sentence in sentences:
            pairs += _typed_pairs(sentence, types, len(mentions))
            for position, name, form, named_in, span in sentence.mentions:
                number, place = names.setdefault(name, len(names)), len(symbols) + position
                mentions.append((place, number, form, document, *sentence.span, *named_in, *span))
            symbols += sentence.symbols
            symbols += margin
        numbers = numbering()
        coded = np.fromiter(map(numbers.__getitem__, symbols), np.int32, len(symbols))
        return cls(
            list(numbers),
            coded,
            np.array(mentions, _MENTION),
            np.array(pairs, np.int32).reshape(-1, 2),
            [name.spelling for name in names],
            [(name.key, *sorted(name.aliases - {name.key})) for name in names],
        )

    @classmethod
    def joined(cls, parts: Iterable["Occurrences"]) -> "Occurrences":
        numbers = numbering()
        symbols, mentions, pairs = [], [], []
        spellings: list[str] = []
        keys: list[tuple[str, ...]] = []
        symbol_count = mention_count = 0
        for part in parts:
            renumbered = np.fromiter(map(numbers.__getitem__, part.vocabulary), np.int32)
            symbols.append(renumbered[part.symbols])
            mentions.append(part.mentions.copy())
            mentions[-1]["position"] += symbol_count
            mentions[-1]["name"] += len(keys)
            pairs.append(part.pairs + mention_count)
            spellings += part.spellings
            keys += part.keys
            symbol_count += len(part.symbols)
            mention_count += len(part.mentions)
        return cls(
            list(numbers),
            np.concatenate(symbols),
            np.concatenate(mentions),
            np.concatenate(pairs),
            spellings,
            keys,
        )

    def __len__(self) -> int:
        return len(self.pairs)

    def without(self, banned: Set[str]) -> "Occurrences":
        """Those in which neither name has one of these keys."""
        if not banned:
            return self
        is_banned = np.fromiter((keys[0] in banned for keys in self.keys), bool)
        return replace(self, pairs=self.pairs[~is_banned[self.column("name")].any(axis=1)])

    def column(self, name: str) -> Integers:
        """A field of both mentions of each occurrence."""
        return self.mentions[name][self.pairs]

    @cached_property
    def documents(self) -> Integers:
        return self.column("document")[:, 0]

    @cached_property
    def first(self) -> Integers:
        return self.column("position").min(axis=1)

    @cached_property
    def last(self) -> Integers:
        return self.column("position").max(axis=1)

    @cached_property
    def reversed(self) -> Mask:
        """Whether the record's second side comes first in the text."""
        return self.pairs[:, 0] > self.pairs[:, 1]

    @cached_property
    def twins(self) -> Integers:
        """Two names of one type also occur the other way round. Any other is its own twin."""
        twins = np.arange(len(self))
        firsts = np.flatnonzero((self.pairs[:-1] == self.pairs[1:, ::-1]).all(axis=1))
        twins[firsts], twins[firsts + 1] = firsts + 1, firsts
        return twins

    @cached_property
    def sides(self) -> Integers:
        """The two names of each occurrence, numbered alike in all documents."""
        numbers = numbering()
        return np.fromiter((numbers[keys[0]] for keys in self.keys), np.int64)[self.column("name")]

    @cached_property
    def records(self) -> Integers:
        """The record that each occurrence states, numbered from 0 with no gaps."""
        return np.unique(self.sides[:, 0] << 32 | self.sides[:, 1], return_inverse=True)[1]

    @cached_property
    def record_count(self) -> int:
        return int(self.records.max(initial=-1)) + 1

    def middles(self, symbols: Integers) -> Integers:
        """Numbers the occurrences by their order and by what `symbols` holds between them."""
        data, size = symbols.tobytes(), symbols.itemsize
        spans = (self.first + 1) * size, self.last * size, self.reversed
        numbers: defaultdict[tuple[bytes, bool], int] = defaultdict(count().__next__)
        middles = zip(*(each.tolist() for each in spans), strict=True)
        return np.fromiter((numbers[data[a:b], order] for a, b, order in middles), np.int64)

    def pattern(self, occurrence: int, before: int = 0, after: int = 0) -> str:
        """An occurrence's middle and some of its context, as in `<1> , based in <2>`."""
        first, last = self.first[occurrence], self.last[occurrence]
        words = [self.vocabulary[s] for s in self.symbols[first - before : last + after + 1]]
        words = [
            f"<{word.partition(TYPE_MARK)[0]}>" if TYPE_MARK in word else word for word in words
        ]
        tags = ("<2>", "<1>") if self.reversed[occurrence] else ("<1>", "<2>")
        words[before], words[-1 - after] = tags
        return " ".join(words)

    def stating(self, pairs: Set[Pair]) -> Mask:
        """The occurrences of the records that have these keys, under any of their aliases."""
        stated = np.zeros(self.record_count, bool)
        if pairs:
            sides = {key for pair in pairs for key in pair}
            known = np.fromiter((not sides.isdisjoint(keys) for keys in self.keys), bool)
            names = self.column("name")
            for occurrence in np.flatnonzero(known[names].all(axis=1)):
                if not pairs.isdisjoint(product(*(self.keys[name] for name in names[occurrence]))):
                    stated[self.records[occurrence]] = True
        return stated[self.records]


def _typed_pairs(sentence: Sentence, types: Pair, base: int) -> list[int]:
    found: list[int] = []
    mentions = sentence.mentions
    for earlier, (position, name, _, _, _) in enumerate(mentions):
        for later in range(earlier + 1, len(mentions)):
            other = mentions[later]
            if other.position - position > MAX_MIDDLE + 1:
                break
            if name.key != other.name.key:
                if (name.type, other.name.type) == types:
                    found += base + earlier, base + later
                if (other.name.type, name.type) == types:
                    found += base + later, base + earlier
    return found


def spread(starts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """The number of each range, and each place in it.

    >>> [each.tolist() for each in spread(np.array([5, 2]), np.array([7, 3]))]
    [[0, 0, 1], [5, 6, 2]]
    """
    sizes = stops - starts
    rows = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return rows, np.arange(len(rows)) + (stops - sizes.cumsum())[rows]


def largest_by(groups: Integers, values: Floats) -> Floats:
    """The largest value in each group, and at least 0."""
    largest = np.zeros(int(groups.max(initial=-1)) + 1, values.dtype)
    np.maximum.at(largest, groups, values)
    return largest


def best_by(groups: Integers, values: Floats) -> Integers:
    """Where each group first has its largest value. No value is below 0."""
    at_best = np.flatnonzero(values == largest_by(groups, values)[groups])
    return at_best[np.unique(groups[at_best], return_index=True)[1]]


def group_sizes(groups: Integers) -> Integers:
    """For each member, the size of its group."""
    return np.bincount(groups)[groups]


def distinct_by(groups: Integers, values: Integers, among: Mask | slice = slice(None)) -> Integers:
    """For each member, how many different values its group has `among` these members.

    >>> distinct_by(np.array([0, 0, 0, 1]), np.array([7, 7, 8, 7])).tolist()
    [2, 2, 2, 1]
    """
    pairs = np.unique((groups.astype(np.int64) << 32 | values)[among])
    return np.bincount(pairs >> 32, minlength=groups.max() + 1)[groups]
