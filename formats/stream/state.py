"""The state file of `streamcompress`.

Version 1 is the line `orepipe stream state 1`, a line of JSON, the little-endian arrays whose sizes
that line gives, and the CRC-32 of all that. Every later release must go on reading it.
"""

from __future__ import annotations

import fcntl
import json
import os
import sys
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from fractions import Fraction
from operator import le
from typing import Any
from zlib import crc32

from orepipe.formats.io.atomic import atomic_file, discard_abandoned_drafts
from orepipe.formats.io.source import Source
from orepipe.formats.stream.bookmarks import Bookmark
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.settings import Settings
from orepipe.miners.stream.summary import Summary

_MAGIC = b"orepipe stream state "
_VERSION = 1
# Tracked items, their offsets, the three bounds; then the waiting rows' items and offsets.
_TYPECODES = "iqqqqiq"
_FIGURES = ("ceiling", "merged", "seen", "put_off", "compressed")
_KEEP = "it was left as it is: restore a copy, or name a new state file"


@contextmanager
def locked(path: str) -> Iterator[None]:
    """The state is replaced at each save, so the lock is on a file of its own, which stays."""
    try:
        lock = os.open(f"{os.path.realpath(path)}.lock", os.O_RDWR | os.O_CREAT, 0o666)
    except OSError as error:
        raise OrepipeError(f"cannot be written: {error.strerror}", file=path) from None
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise OrepipeError(
                "the state is locked by another run", "wait for it to end", file=path
            ) from None
        discard_abandoned_drafts(path)
        yield
    finally:
        os.close(lock)


def save(path: str, summary: Summary, bookmarks: Sequence[Bookmark] = ()) -> None:
    settings, tracked, waiting = summary.settings, summary.tracked, summary.waiting_rows()
    arrays = [tracked.items.values, tracked.items.offsets, tracked.lower, tracked.upper]
    arrays += [tracked.reach, waiting.rows.values, waiting.rows.offsets]
    header = {
        "min_support": str(settings.threshold.share),
        "delta": str(settings.delta),
        "block_size": settings.block_size,
        "budget": settings.budget,
        **{figure: getattr(summary, figure) for figure in _FIGURES},
        "item_bounds": vars(summary.item_bounds),
        "files": [asdict(mark) for mark in bookmarks],
        "sizes": [len(each) for each in arrays],
        "tracked_names": list(tracked.names),
        "waiting_names": list(waiting.names),
    }
    # The standard library's JSON keeps a path that is not valid Unicode.
    lines = b"%s%d\n%s\n" % (_MAGIC, _VERSION, json.dumps(header, separators=(",", ":")).encode())
    checksum = 0
    try:
        with atomic_file(path, durable=True) as file:
            for part in (lines, *map(_little_endian, arrays)):
                file.write(part)
                checksum = crc32(part, checksum)
            file.write(checksum.to_bytes(4, "little"))
    except OSError as error:
        raise OrepipeError(f"cannot be written: {error.strerror}", file=path) from None


def load(path: str) -> tuple[Summary, list[Bookmark]]:
    data = Source(path).read_bytes(sys.maxsize)
    if not data.startswith(_MAGIC):
        raise DataError("this is not a state file, or a damaged one", _KEEP, file=path)
    version = data[len(_MAGIC) : len(_MAGIC) + 10].partition(b"\n")[0]
    if version.isdigit() and int(version) > _VERSION:
        raise DataError(
            f"the state has version {int(version)}, from a later release",
            "upgrade orepipe",
            file=path,
        )
    try:
        return _parsed(data)
    except (ValueError, LookupError, TypeError, ArithmeticError):
        raise DataError("the state file is damaged", _KEEP, file=path) from None


def _parsed(data: bytes) -> tuple[Summary, list[Bookmark]]:
    body = memoryview(data)[:-4]
    _require(crc32(body) == int.from_bytes(data[-4:], "little"))
    start = data.index(b"\n") + 1
    at = data.index(b"\n", start) + 1
    header = json.loads(data[start:at])
    arrays = []
    for typecode, size in zip(_TYPECODES, header["sizes"], strict=True):
        each: array[int] = array(typecode)
        each.frombytes(body[at : (at := at + size * each.itemsize)])
        arrays.append(_little_endian(each))
    items, offsets, lower, upper, reach, row_items, row_offsets = arrays
    tracked_names, waiting_names = header["tracked_names"], header["waiting_names"]
    tracked = Patterns(tracked_names, _ragged(items, offsets, tracked_names), lower, upper, reach)
    waiting = Transactions(waiting_names, _ragged(row_items, row_offsets, waiting_names))
    threshold, delta = Threshold.of(header["min_support"]), Fraction(header["delta"])
    settings = Settings(threshold, delta, header["block_size"], header["budget"])
    figures = {figure: header[figure] for figure in _FIGURES}
    if "item_bounds" in header:
        item_bounds = ItemBounds(**header["item_bounds"])
    else:  # version 1 kept none
        item_bounds = ItemBounds.implied_by(tracked, header["ceiling"])
    summary = Summary(settings, tracked, waiting=(waiting,), item_bounds=item_bounds, **figures)
    _require(len(tracked) == len(lower) == len(upper) == len(reach))
    _require(at == len(body) and summary.seen == summary.merged + len(waiting))
    return summary, [Bookmark(**mark) for mark in header["files"]]


def _ragged(items: array[int], offsets: array[int], names: Sequence[str]) -> Ragged:
    """The kernels trust their indexes."""
    _require(offsets[0] == 0 and offsets[-1] == len(items) and all(map(le, offsets, offsets[1:])))
    _require(not items or (min(items) >= 0 and max(items) < len(names)))
    return Ragged(items, offsets)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _little_endian(values: array[int]) -> Any:
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    return values
