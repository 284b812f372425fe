"""JSON Lines: one value on each line."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import orjson

from orepipe.formats.io.discovery import NAME_THE_FORMAT
from orepipe.formats.io.source import Chunk, Scan, Source
from orepipe.miners.core.errors import DataError

Record = TypeVar("Record")

# orjson reads a whole number from here on as a float, which would merge it with its neighbours.
_FIRST_INEXACT = 2.0**63
_NOT_LINES = re.compile(rb"\s*(?:\[\s*[\[{]|\{[ \t]*\n)")


def chunks(source: Source, pauses: bool = False) -> Iterator[Chunk]:
    """The source's lines. An array of records, or indented records, become one on each line."""
    rest = source.chunks(pauses)
    first = next((chunk for chunk in rest if chunk.data.strip()), None)
    if first is None:
        return
    while first.data.strip() == b"[" and (more := next(rest, None)):
        first = first._replace(data=first.data + more.data)
    # A growing log is followed line by line, so there the last line must be one record.
    if _NOT_LINES.match(first.data) and not source.on_unfinished_line:
        from orepipe.formats.json.values import as_lines

        yield from as_lines(source, first, rest)
    else:
        yield from chain([first], rest)


def lines(source: Source) -> Iterator[tuple[int, bytes]]:
    return chain.from_iterable(map(Chunk.lines, chunks(source)))


def read(source: Source, parse: Callable[[Any, int], Record]) -> Iterator[Record]:
    """`parse(value, line)` of each line. A DataError that it raises gets the file and the line."""
    return parse_lines(source, lines(source), parse)


def parse_lines(
    source: Source, lines: Iterable[tuple[int, bytes]], parse: Callable[[Any, int], Record]
) -> Iterator[Record]:
    for number, line in lines:
        if not line or line.isspace():
            continue
        try:
            record = parse(loads(line), number)
        except DataError as error:
            source.reject(error.cause, error.fix, number)
        else:
            yield record


def unusual_lines(chunk: Chunk, scan: Scan) -> Iterator[tuple[int, bytes]]:
    from orepipe.formats.json.letters import with_plain_letters

    return chunk._replace(data=with_plain_letters(chunk.data)).lines_left_by(scan)


def loads(line: bytes) -> Any:
    try:
        # Files joined with `cat` keep their byte-order marks.
        return orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise DataError(
            f"not valid JSON ({error.msg}, at column {error.colno})", _advice(line.strip())
        ) from None


def _advice(line: bytes) -> str:
    if line.startswith(b"[") and line.endswith((b"[", b"{", b",")):
        return "turn an array into one record per line with jq -c '.[]'"
    if line.endswith((b"{", b"[", b",")):
        return "if a record spans several lines, join them with jq -c ."
    if line.startswith((b"{", b"[")):
        return "mend the line (is it cut short?), or pass over it with --skip-bad"
    return NAME_THE_FORMAT


def as_text(value: Any, what: str) -> str:
    """Ids, items and labels are text, so 7 and "7" are one.

    >>> as_text(7, "an item"), as_text(True, "an item")
    ('7', 'true')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, float) and abs(value) >= _FIRST_INEXACT:
        raise DataError(f"{what} is a number too large to keep exactly", "put it in quotes")
    if isinstance(value, int | float):
        return orjson.dumps(value).decode()
    raise DataError(f"{what} is {brief(value)}", "it must be a string or a number")


def id_of(record: dict[str, Any], key: str, line: int) -> str:
    """The line stands in for a missing `id`, but not for a key that the user has named."""
    if key != "id" and key not in record:
        raise no_key(record, key, "--id-key")
    return as_text(line if record.get(key) is None else record[key], "the id")


def no_key(record: dict[str, Any], key: str, option: str) -> DataError:
    return DataError(f"no key {brief(key)} among {brief(list(record))}", f"check {option}")


def brief(value: Any) -> str:
    """A value as short JSON, for a message."""
    try:
        text = orjson.dumps(value).decode()
    except orjson.JSONEncodeError:
        return "a deeply nested value"
    return text if len(text) <= 60 else text[:57] + "..."


def line(record: Any) -> bytes:
    # A copy, since each result of orjson's keeps 4 KiB at least.
    return orjson.dumps(record) + b"\n"
