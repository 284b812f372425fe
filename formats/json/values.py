"""JSON that is not in lines: an array of records, or values that are laid out for people."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from orepipe.formats.io.nested import Malformed, read_values, recursion_limit
from orepipe.formats.io.source import READ_SIZE, Chunk, Source
from orepipe.miners.parallel.tasks import grouped

MAX_DEPTH = 10_000

GAP = re.compile(r"[\s\x1e\ufeff]*")  # with the separator of RFC 7464
_AMONG_LISTS = re.compile(r"[\s,\]]*")
# Arrays of objects may follow each other, as the pages of an API's answer do.
_AMONG_OBJECTS = re.compile(r"[\s,\[\]\ufeff]*")
# An object becomes a tuple of pairs, which keeps a repeated key, and a number stays as it is spelt.
_DECODER = json.JSONDecoder(
    object_pairs_hook=tuple, parse_int=str, parse_float=str, parse_constant=str
)


def decoded(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends."""
    try:
        with recursion_limit(MAX_DEPTH + 100):  # Python's decoder is recursive
            return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise Malformed(f"not valid JSON ({error.msg})", error.pos) from None
    except RecursionError:
        raise Malformed(f"nested too deeply; the limit is {MAX_DEPTH:,} levels", start) from None


def as_lines(source: Source, first: Chunk, rest: Iterable[Chunk]) -> Iterator[Chunk]:
    """Each record goes on the line where it starts or, if that is taken, on the next free one."""
    start = first.data.lstrip()
    is_array = start.startswith(b"[")
    gap = GAP
    if is_array:
        gap = _AMONG_LISTS if start[1:].lstrip().startswith(b"[") else _AMONG_OBJECTS
        first = first._replace(data=first.data.replace(b"[", b" ", 1))
    last = first

    def chunks() -> Iterator[Chunk]:
        nonlocal last
        yield first
        for chunk in rest:
            last = chunk if chunk.data.strip() else last
            yield chunk

    free = 1
    records = read_values(source, chunks(), gap, _on_one_line)
    for batch in grouped(records, lambda record: len(record[0]), READ_SIZE):
        lines: list[str] = []
        first_line = free
        for text, line in batch:
            lines += ("\n" * (line - free), text)
            free = max(free, line) + 1
        yield Chunk("".join(lines).encode(), first_line)
    if is_array and not (end := last.data.rstrip()).endswith(b"]"):
        line = last.first_line + end.count(b"\n")
        source.reject("the array is not closed", "is the file cut short?", line)


def _on_one_line(text: str, start: int) -> tuple[str, int]:
    end = decoded(text, start)[1]
    return text[start:end].replace("\n", " ") + "\n", end
