"""How much of each file a saved stream has counted."""

from __future__ import annotations

import sys
from array import array
from dataclasses import dataclass, field
from typing import Any

from orepipe.formats.stream.row_digests import row_hashes, running_digests
from orepipe.miners.core.transactions import Transactions

TAIL_ROWS = 64
_HEAD_ROWS_OF_VERSION_1 = 20


@dataclass(frozen=True)
class Fingerprint:
    """The first `rows` of a file.

    `checkpoints` has the digests of the first 1, 2, 4, ... of them, and `tail` a byte for each of
    the last ones.
    """

    rows: int = 0
    digest: int = 0
    checkpoints: dict[int, int] = field(default_factory=dict)
    tail: bytes = b""

    def after(self, batch: Transactions) -> Fingerprint:
        if not batch:
            return self
        hashes = row_hashes(batch)
        digests, rows = running_digests(hashes, self.digest), self.rows + len(batch)
        lengths = (1 << power for power in range(self.rows.bit_length(), rows.bit_length()))
        passed = {length: digests[length - self.rows - 1] for length in lengths}
        tail = self.tail + low_bytes(hashes[-TAIL_ROWS:])
        return Fingerprint(rows, digests[-1], self.checkpoints | passed, tail[-TAIL_ROWS:])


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

    @property
    def rows(self) -> int:
        return self.counted.rows + (self.open_row is not None)

    def to_json(self) -> dict[str, Any]:
        counted = vars(self.counted) | {"tail": self.counted.tail.hex()}
        return vars(self) | {"counted": counted}

    @classmethod
    def from_json(cls, saved: dict[str, Any], version: int) -> Bookmark:
        if version == 1:
            rows, digest, head = saved.pop("rows"), saved.pop("digest"), saved.pop("head")
            checkpoints = {min(rows, _HEAD_ROWS_OF_VERSION_1): head} if rows else {}
            return cls(**saved, counted=Fingerprint(rows, digest, checkpoints))
        counted = saved.pop("counted")
        counted["checkpoints"] = {int(rows): each for rows, each in counted["checkpoints"].items()}
        counted["tail"] = bytes.fromhex(counted["tail"])
        return cls(**saved, counted=Fingerprint(**counted))
