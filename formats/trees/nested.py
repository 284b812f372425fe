"""Cuts a text into the nested values that follow each other in it, as they arrive."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

from orepipe.formats.io.source import MAX_RECORD_BYTES, MIB, Source
from orepipe.miners.core.errors import LimitError

Value = TypeVar("Value")

_NEXT_VALUE = re.compile(r"^[(\[{]", re.MULTILINE)


class Malformed(Exception):
    """At the end of the text, it only means that more is needed."""

    def __init__(self, cause: str, position: int) -> None:
        self.cause, self.position = cause, position


def read_values(
    source: Source, gap: re.Pattern[str], parse: Callable[[str, int], tuple[Value, int]]
) -> Iterator[tuple[Value, int]]:
    """Each value with its line. `parse(text, start)` gives a value and its end.

    After a bad value, reading goes on at the next line that starts with a bracket.
    """
    parts: list[str] = []
    line, size, awaited = 1, 0, 0
    for chunk in chain(source.chunks(), [None]):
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
                end = found.start() if (found := _NEXT_VALUE.search(text, start + 1)) else len(text)
                at = start if fault.position >= end else fault.position
                source.reject(
                    fault.cause, "mend it, or use --skip-bad", line + text.count("\n", start, at)
                )
            else:
                yield value, line
            line, start = line + text.count("\n", start, end), end
        parts, size = [text[start:]], len(text) - start
        if size > MAX_RECORD_BYTES:
            cause = f"a value is longer than the limit of {MAX_RECORD_BYTES // MIB} MiB"
            raise LimitError(cause, "is a bracket left open?", file=source.name, line=line)
        # An unfinished value is parsed again only when the text has doubled.
        awaited = min(2 * size, MAX_RECORD_BYTES + 1)
