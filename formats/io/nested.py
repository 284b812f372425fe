"""Cuts a text into the nested values that follow each other in it, as they arrive."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import TypeVar

from orepipe.formats.io.source import MAX_RECORD_BYTES, MIB, Chunk, Source
from orepipe.miners.core.errors import LimitError

Value = TypeVar("Value")


class Malformed(Exception):
    """At the end of the text, it only means that more is needed."""

    def __init__(self, cause: str, position: int) -> None:
        self.cause, self.position = cause, position


@contextmanager
def recursion_limit(calls: int = 1_000_000) -> Iterator[None]:
    """Raises the limit. The default is for Python's own functions, which use no C stack."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(max(usual, calls))
    try:
        yield
    finally:
        sys.setrecursionlimit(usual)


def read_values(
    source: Source,
    chunks: Iterable[Chunk],
    gap: re.Pattern[str],
    parse: Callable[[str, int], tuple[Value, int]],
) -> Iterator[tuple[Value, int]]:
    """Each value with its line. `parse(text, start)` gives a value and its end.

    After a bad value, reading goes on at the next line that starts with a bracket and is
    indented no further.
    """
    parts: list[str] = []
    line, size, awaited = 1, 0, 0
    for chunk in chain(chunks, [None]):
        if chunk is not None:
            line = line if size else chunk.first_line
            parts.append(chunk.data.decode())
            size += len(parts[-1])
            if size < awaited:
                continue
        text, start = "".join(parts), 0
        while True:
            begin = skipped.end() if (skipped := gap.match(text, start)) else start
            line, start = line + text.count("\n", start, begin), begin
            if start == len(text):
                break
            try:
                value, end = parse(text, start)
            except Malformed as fault:
                if fault.position == len(text) and chunk is not None:
                    break
                end = _next_value(text, start)
                at = start if fault.position >= end else fault.position
                source.reject(
                    fault.cause, "mend it, or use --skip-bad", line + text.count("\n", start, at)
                )
            else:
                yield value, line
            line, start = line + text.count("\n", start, end), end
        start -= _indent(text, start)
        parts, size = [text[start:]], len(text) - start
        if size > MAX_RECORD_BYTES:
            cause = f"a value is longer than the limit of {MAX_RECORD_BYTES // MIB} MiB"
            raise LimitError(cause, "is a bracket left open?", file=source.name, line=line)
        # An unfinished value is parsed again only when the text has doubled.
        awaited = min(2 * size, MAX_RECORD_BYTES + 1)


def _indent(text: str, start: int) -> int:
    before = text[text.rfind("\n", 0, start) + 1 : start]
    return len(before) if before.isspace() else 0


def _next_value(text: str, start: int) -> int:
    opening = re.compile(rf"^[ \t]{{0,{_indent(text, start)}}}[(\[{{]", re.MULTILINE)
    return found.start() if (found := opening.search(text, start + 1)) else len(text)
