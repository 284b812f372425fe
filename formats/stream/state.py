"""The state file of `streamcompress`.

It is the line `orepipe stream state 8`, a line of JSON, the little-endian arrays whose sizes that
line gives, and the CRC-32 of all that. It holds a summary, or the rows of a `window`.
Version 1 has only summaries, with no bounds for items, no scales, no options for reading and
less in each bookmark. Version 2 has no encoding and no bounds for pairs. In version 3, no scale
has a unit. Versions 4 and 5 keep no `headers`.
Before version 8, a bookmark has no `head`, `sample`, `first_lines`, `passages` or `repeats`.
Each reads its logs by rules of its own. Later releases must open them all.
"""

from __future__ import annotations

import fcntl
import json
import os
import sys
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from math import comb
from operator import le
from typing import Any
from zlib import crc32

from orepipe.formats.io.atomic import atomic_file, discard_abandoned_drafts
from orepipe.formats.io.source import Source
from orepipe.formats.stream.bookmarks import Bookmark
from orepipe.formats.stream.first_bytes import Starts
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.stream.item_bounds import ItemBounds
from orepipe.miners.stream.pair_bounds import PairBounds
from orepipe.miners.stream.patterns import Patterns
from orepipe.miners.stream.recent import RecentRows, Span
from orepipe.miners.stream.settings import Settings
from orepipe.miners.stream.summary import Summary
from orepipe.miners.tables.reading import LATEST_RULES

_MAGIC = b"orepipe stream state "
_VERSION = 8
# Tracked items, their offsets, the three bounds; then the waiting rows' items and offsets.
_SUMMARY_ARRAYS = "iqqqqiq"
# The rows' items, offsets and times.
_WINDOW_ARRAYS = "iqd"
_FIGURES = ("ceiling", "merged", "seen", "put_off", "compressed")
_READING = ("fitted", "tables_are_nominal", "reading", "encoding", "begun_in", "starts", "headers")
_KEEP = "it was left as it is: restore a copy, or name a new state file"

Kept = Summary | RecentRows


@dataclass
class State:
    """`fitted` has the scales of a table's columns. Version 1 read every column as nominal.

    `reading` has the options that the rows were read with, or None if they are not known, and
    likewise `encoding`. Its logs are read by the rules of the version that it was `begun_in`.
    While a table has few rows, `starts` stands for the files that hold them all.
    `headers` serve the later CSV files that have none, or too few rows to show their layout.
    """

    summary: Kept
    bookmarks: list[Bookmark] = field(default_factory=list)
    fitted: dict[str, str] = field(default_factory=dict)
    tables_are_nominal: bool = False
    reading: dict[str, list[str]] | None = None
    encoding: str | None = None
    begun_in: int = LATEST_RULES
    starts: Starts | None = None
    headers: dict[str, list[str]] = field(default_factory=dict)


def lock_of(path: str) -> str:
    """The state is replaced at each save, so the lock is on a file of its own, which stays."""
    return f"{os.path.realpath(path)}.lock"


@contextmanager
def locked(path: str) -> Iterator[None]:
    try:
        lock = os.open(lock_of(path), os.O_RDWR | os.O_CREAT, 0o666)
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


def save(path: str, summary: Kept, bookmarks: Sequence[Bookmark] = ()) -> None:
    write(path, State(summary, list(bookmarks)))


def load(path: str) -> tuple[Kept, list[Bookmark]]:
    state = read(path)
    return state.summary, state.bookmarks


def write(path: str, state: State) -> None:
    kept = state.summary
    header, arrays = _window_parts(kept) if isinstance(kept, RecentRows) else _summary_parts(kept)
    header |= {
        "sizes": [len(each) for each in arrays],
        "files": [mark.to_json() for mark in state.bookmarks],
        **{key: getattr(state, key) for key in _READING},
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


def read(path: str) -> State:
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
        return _parsed(data, int(version))
    except (ValueError, LookupError, TypeError, ArithmeticError):
        raise DataError("the state file is damaged", _KEEP, file=path) from None


def _summary_parts(summary: Summary) -> tuple[dict[str, Any], list[Any]]:
    settings, tracked, waiting = summary.settings, summary.tracked, summary.waiting_rows()
    header = {
        "min_support": str(settings.threshold.share),
        "delta": str(settings.delta),
        "block_size": settings.block_size,
        "budget": settings.budget,
        **{figure: getattr(summary, figure) for figure in _FIGURES},
        "item_bounds": vars(summary.item_bounds),
        "pair_bounds": list(map(list, summary.pair_bounds)),
        "tracked_names": list(tracked.names),
        "waiting_names": list(waiting.names),
    }
    arrays = [tracked.items.values, tracked.items.offsets, tracked.lower, tracked.upper]
    return header, [*arrays, tracked.reach, waiting.rows.values, waiting.rows.offsets]


def _window_parts(recent: RecentRows) -> tuple[dict[str, Any], list[Any]]:
    rows = recent.both_windows()
    header = {"window": recent.span._asdict(), "seen": recent.seen, "names": list(rows.names)}
    return header, [rows.rows.values, rows.rows.offsets, rows.times or array("d")]


def _parsed(data: bytes, version: int) -> State:
    body = memoryview(data)[:-4]
    _require(crc32(body) == int.from_bytes(data[-4:], "little"))
    start = data.index(b"\n") + 1
    at = data.index(b"\n", start) + 1
    header = json.loads(data[start:at])
    is_window = "window" in header
    arrays = []
    typecodes = _WINDOW_ARRAYS if is_window else _SUMMARY_ARRAYS
    for typecode, size in zip(typecodes, header["sizes"], strict=True):
        each: array[Any] = array(typecode)
        each.frombytes(body[at : (at := at + size * each.itemsize)])
        arrays.append(_little_endian(each))
    _require(at == len(body))
    kept = _window(header, arrays) if is_window else _summary(header, arrays)
    bookmarks = [Bookmark.from_json(mark, version) for mark in header["files"]]
    if version == 1:
        return State(kept, bookmarks, tables_are_nominal=True, begun_in=1)
    if version == 2:
        header["encoding"] = None
    if version < 4:
        has_begun = header["fitted"] or kept.seen
        header["begun_in"] = 2 if header.get("is_old") else version if has_begun else LATEST_RULES
    header["starts"] = header.get("starts") and list(map(tuple, header["starts"]))
    header.setdefault("headers", {})
    return State(kept, bookmarks, **{key: header[key] for key in _READING})


def _window(header: dict[str, Any], arrays: list[Any]) -> RecentRows:
    items, offsets, times = arrays
    span, names = Span(**header["window"]), header["names"]
    rows = Transactions(names, _ragged(items, offsets, names), times=times or None)
    _require(len(times) == (len(rows) if span.seconds else 0))
    return RecentRows.of(span, rows, header["seen"])


def _summary(header: dict[str, Any], arrays: list[Any]) -> Summary:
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
    figures["pair_bounds"] = pairs = PairBounds(*header.get("pair_bounds", ()))
    _require(len(pairs.bounds) == comb(len(pairs.names), 2))
    summary = Summary(settings, tracked, waiting=(waiting,), item_bounds=item_bounds, **figures)
    _require(len(tracked) == len(lower) == len(upper) == len(reach))
    _require(summary.seen == summary.merged + len(waiting))
    return summary


def _ragged(items: array[int], offsets: array[int], names: Sequence[str]) -> Ragged:
    """The kernels trust their indexes."""
    _require(offsets[0] == 0 and offsets[-1] == len(items) and all(map(le, offsets, offsets[1:])))
    _require(not items or (min(items) >= 0 and max(items) < len(names)))
    return Ragged(items, offsets)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _little_endian(values: array[Any]) -> Any:
    if sys.byteorder == "big":
        values = values[:]
        values.byteswap()
    return values
