"""Tells whether two files have rows in common, and not merely rows with the same items.

A round of checks gives the same items every time, but its lines differ in their dates.
"""

import re
from collections.abc import Iterable, Iterator, Set
from contextlib import suppress
from dataclasses import replace
from zlib import crc32

from orepipe.formats.io.discovery import extension
from orepipe.formats.io.rotation import unrotated
from orepipe.formats.io.source import Source
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.tables.reading import Reading

# At each end of a file, so many lines are looked at, and so many of them are kept.
_SEEN, _KEPT = 64, 16
_DATE = re.compile(
    rb"\d{4}[-/.]\d\d?[-/.]\d"  # 2027-01-31
    rb"|\d[-/](?:\d\d?|[A-Za-z]{3})[-/]\d\d|\d\.\d\d?\.20\d\d"  # 1/31/27, 31-Jan-27, 31.01.2027
    rb"|[a-z] \d\d?, 20\d\d"  # Jan 31, 2027
    rb"|\b(?:20\d\d[01]\d[0-3]\d|1[2-9]\d{8}(?:\d{3})*)\b"  # 20270131, and since 1970
)


def scan(source: Source, reading: Reading, known: Set[int]) -> tuple[list[int], set[int]]:
    """The checksums of its first and last dated lines, and those of `known` that it has."""
    first: list[bytes] = []
    last: list[bytes] = []
    found: set[int] = set()
    with suppress(OrepipeError):  # its reader says why
        for text in _texts(source, reading):
            first = first or text.split(b"\n", _SEEN)[:-1]
            last = (last + text.rsplit(b"\n", _SEEN + 1)[-_SEEN - 1 : -1])[-_SEEN:]
            if known:
                found.update(filter(known.__contains__, map(crc32, text.split(b"\n"))))
    return sorted({*_checksums(first)[:_KEPT], *_checksums(last)[-_KEPT:]}), found


def _checksums(lines: Iterable[bytes]) -> list[int]:
    return [crc32(line) for line in lines if _DATE.search(line)]


def _texts(source: Source, reading: Reading) -> Iterator[bytes]:
    kinds = source.format, extension(unrotated(source.path))[1:]
    source = replace(source, skip=lambda error: None)
    if "xlsx" in kinds:
        from orepipe.formats.tables.xlsx import sheet_as_csv

        source = sheet_as_csv(source, reading)[0]
    if "parquet" not in kinds:
        yield from (chunk.data for chunk in source.chunks())
