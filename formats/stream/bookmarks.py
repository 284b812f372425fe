"""How much of each file a saved stream has counted."""

from __future__ import annotations

import sys
from array import array
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

from orepipe.formats.io.source import Source
from orepipe.formats.stream.row_digests import row_hashes, running_digests
from orepipe.miners.core.transactions import Transactions

END_ROWS = 64
SAMPLED_ROWS = 256
_HEAD_ROWS_OF_VERSION_1 = 20
_AS_HEX = ("tail", "head", "sample")


@dataclass(frozen=True)
class Fingerprint:
    """The first `rows` of a file.

    `checkpoints` has the digests of the first 1, 2, 4, ... of them, and `head` and `tail` a byte
    for each of the first and last ones. `sample` has one for rows at even steps through them all.
    """

    rows: int = 0
    digest: int = 0
    checkpoints: dict[int, int] = field(default_factory=dict)
    tail: bytes = b""
    head: bytes = b""
    sample: bytes = b""

    def after(self, batch: Transactions) -> Fingerprint:
        if not batch:
            return self
        hashes = row_hashes(batch)
        digests, rows = running_digests(hashes, self.digest), self.rows + len(batch)
        lengths = (1 << power for power in range(self.rows.bit_length(), rows.bit_length()))
        passed = {length: digests[length - self.rows - 1] for length in lengths}
        low, step = low_bytes(hashes), _step(rows)
        return Fingerprint(
            rows,
            digests[-1],
            self.checkpoints | passed,
            tail=(self.tail + low[-END_ROWS:])[-END_ROWS:],
            head=(self.head + low[:END_ROWS])[:END_ROWS],
            sample=self.sample[:: step // _step(self.rows)] + low[-self.rows % step :: step],
        )

    def known_rows(self) -> dict[int, int]:
        """The bytes by the numbers of their rows."""
        tail = enumerate(self.tail, self.rows - len(self.tail))
        return dict(chain(enumerate(self.head), zip(count(0, _step(self.rows)), self.sample), tail))


def _step(rows: int) -> int:
    """A power of two, so that the sample can be thinned as the file grows."""
    return 1 << (rows // SAMPLED_ROWS).bit_length()


def low_bytes(hashes: array[int]) -> bytes:
    return hashes.tobytes()[7 * (sys.byteorder == "big") :: 8]


@dataclass(eq=False)
class Bookmark:
    """The rows that were `counted` of the file that was last seen at `path`.

    A last row that may still grow is the `open_row`: part of every result, but not of what is
    saved as counted, and read again when the file has changed. Once it has been counted as it
    stands, it is passed over when it is read again.
    """

    path: str
    format: str
    inode: int = 0
    generation: int = 0
    counted: Fingerprint = field(default_factory=Fingerprint)
    open_row: list[str] | None = None
    open_time: float | None = None
    open_row_is_counted: bool = False
    last_reported_line: int = 0
    # The size and time of change of a file that was read to its end.
    stamp: list[int] = field(default_factory=list)
    # Another file has taken the path, and this one has not been seen since.
    is_replaced: bool = False
    # The checksums of its first dated lines, and of those in its first and its last passage.
    first_lines: list[int] = field(default_factory=list)
    passages: list[list[int]] = field(default_factory=list)
    # The start and stop of each run of rows that was counted from another file, in order.
    repeats: list[list[int]] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.counted.rows + (self.open_row is not None)

    @property
    def name(self) -> str:
        return Source(self.path).name

    def without_repeats(self, batch: Transactions) -> list[Transactions]:
        """The parts of the file's next rows that have not been counted in any way."""
        parts, first, at = [], self.counted.rows, int(self.open_row_is_counted)
        for start, stop in self.repeats:
            parts.append(batch.slice(at, max(at, start - first)))
            at = max(at, stop - first)
        return [*parts, batch.slice(at)] if at or parts else [batch]

    def to_json(self) -> dict[str, Any]:
        counted = vars(self.counted) | {key: getattr(self.counted, key).hex() for key in _AS_HEX}
        return vars(self) | {"counted": counted}

    @classmethod
    def from_json(cls, saved: dict[str, Any], version: int) -> Bookmark:
        if version == 1:
            rows, digest, head = saved.pop("rows"), saved.pop("digest"), saved.pop("head")
            checkpoints = {min(rows, _HEAD_ROWS_OF_VERSION_1): head} if rows else {}
            return cls(**saved, counted=Fingerprint(rows, digest, checkpoints))
        counted = saved.pop("counted")
        counted["checkpoints"] = {int(rows): each for rows, each in counted["checkpoints"].items()}
        counted |= {key: bytes.fromhex(counted.get(key, "")) for key in _AS_HEX}
        return cls(**saved, counted=Fingerprint(**counted))
