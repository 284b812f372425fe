"""Tells whether two files have rows in common, and not merely rows with the same items.

A round of checks gives the same items every time, but its lines differ in their dates.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from zlib import crc32

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.rotation import unrotated
from orepipe.formats.io.source import Source
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.tables.reading import Reading

# A passage has so many lines, and is sought among so many at each end of a file.
PASSAGE, _SEEN = 16, 64
_DATE = re.compile(
    rb"\d{4}[-/.]\d\d?[-/.]\d"  # 2027-01-31
    rb"|\d[-/](?:\d\d?|[A-Za-z]{3})[-/]\d\d|\d\.\d\d?\.20\d\d"  # 1/31/27, 31-Jan-27, 31.01.2027
    rb"|[a-z] \d\d?, 20\d\d"  # Jan 31, 2027
    rb"|\b(?:20\d\d[01]\d[0-3]\d|1[2-9]\d{8}(?:\d{3})*)\b"  # 20270131, and since 1970
)


def scan(source: Source, reading: Reading, wants_all: bool) -> tuple[list[list[int]], array[int]]:
    """The checksums of its first and last passage of dated lines, and perhaps of all lines."""
    first: list[bytes] = []
    last: list[bytes] = []
    checksums = array("I")
    with suppress(OrepipeError):  # its reader says why
        for text in _texts(source, reading):
            first = first or text.split(b"\n", _SEEN)[:-1]
            last = (last + text.rsplit(b"\n", _SEEN + 1)[-_SEEN - 1 : -1])[-_SEEN:]
            if wants_all:
                checksums.extend(map(crc32, text.split(b"\n")[:-1]))
    passages = [_passage(first), _passage(last[::-1])[::-1]]
    return passages if any(passages) else [], checksums


def first_lines(source: Source) -> list[int]:
    """The checksums of a log's first two dated lines. One alone among many would be a title."""
    unfinished: list[int] = []
    with suppress(OrepipeError):
        text = next(_texts(replace(source, on_unfinished_line=unfinished.append), None), b"")
        lines = [] if unfinished else text.split(b"\n", _SEEN)[:-1]
        checksums = list(map(crc32, islice(filter(_DATE.search, lines), 2)))
        return checksums if checksums[1:] or len(lines) <= 2 else []
    return []


def _passage(lines: list[bytes]) -> list[int]:
    """The outermost dated line is left out, since it may be a title, or not be finished."""
    at = bytes(bool(_DATE.search(line)) for line in lines).find(b"\1" * (PASSAGE + 1)) + 1
    return list(map(crc32, lines[at : at + PASSAGE])) if at else []


def _texts(source: Source, reading: Reading | None) -> Iterator[bytes]:
    """A workbook has lines only if there is a `reading` to choose its sheet."""
    kinds = {source.format, extension(unrotated(source.path))[1:]}
    source = replace(source, skip=lambda error: None)
    if "xlsx" in kinds and reading:
        from orepipe.formats.tables.xlsx import sheet_as_csv

        source = sheet_as_csv(source, reading)[0]
    elif kinds & {"xlsx", "parquet"}:
        return
    yield from (chunk.data for chunk in source.chunks())
