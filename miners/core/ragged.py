"""Rows of integers of differing length, held in two flat arrays."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import sub

from orepipe.miners.core.renumber import shifted


@dataclass
class Ragged:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`. Values are `array("i")`, offsets `"q"`.

    >>> list(Ragged.from_rows([[1, 2], [], [3]]))
    [[1, 2], [], [3]]
    """

    values: array[int]
    offsets: array[int]

    @classmethod
    def from_rows(cls, rows: Iterable[Iterable[int]]) -> Ragged:
        values, offsets = array("i"), array("q", [0])
        for row in rows:
            values.extend(row)
            offsets.append(len(values))
        return cls(values, offsets)

    @classmethod
    def concat(cls, parts: Iterable[Ragged]) -> Ragged:
        whole = cls.from_rows(())
        for part in parts:
            whole.extend(part)
        return whole

    def extend(self, rows: Ragged) -> None:
        self.offsets.extend(shifted(rows.offsets[1:], len(self.values)))
        self.values.extend(rows.values)

    def slice(self, start: int, stop: int) -> Ragged:
        offsets = self.offsets[start : stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], shifted(offsets, -offsets[0]))

    def sizes(self) -> Iterator[int]:
        return map(sub, self.offsets[1:], self.offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> list[int]:
        return self.values[self.offsets[row] : self.offsets[row + 1]].tolist()

    def __iter__(self) -> Iterator[list[int]]:
        return map(self.__getitem__, range(len(self)))


class Cubes:
    """Rows like a `Ragged`'s, of which each stands for many sets.

    An item with its sign bit set is optional, and a row has at least one that is not. The sets take
    each choice of the optional items, in the order of binary counting with the first as the lowest
    bit. There are `sets` of them, with `items` items in all.
    """

    def __init__(self, values: array[int], offsets: array[int], sets: int, items: int) -> None:
        self.values, self.offsets, self.sets, self.items = values, offsets, sets, items

    def __len__(self) -> int:
        return self.sets
