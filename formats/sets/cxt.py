"""Burmeister's format for a context: B, a name, two counts, the names, rows of X and dots."""

import re
from collections.abc import Sequence
from itertools import compress, count

from orepipe.formats.jsonl import brief
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.scan import scan_marks
from orepipe.formats.source import Source

_COUNT = re.compile(r"[0-9]{1,10}")
_CHECK_COUNTS = "check the two counts at the top against the names and the rows"


def read_cxt(source: Source, builder: SetBuilder) -> None:
    text = b"".join(chunk.data for chunk in source.chunks()).decode()
    if text.lstrip().startswith("<"):
        from orepipe.formats.sets.cex import read_cex

        read_cex(source, builder, text.lstrip())
        return
    lines = ["", *map(str.strip, text.split("\n"))]  # indexed by line number
    filled = list(compress(count(), lines))
    if not filled:
        return
    counts_at = _counts_place(source, lines, filled)
    objects, attributes = (int(lines[number]) for number in filled[counts_at : counts_at + 2])
    names = objects + attributes
    wanted = names + (objects if attributes else 0)
    numbers: Sequence[int] = filled[counts_at + 2 :]
    # Blank lines mean nothing, unless the counts show that they stand for empty names.
    gap = filled[counts_at + 1] + 1
    if len(numbers) < wanted == filled[-1] - gap and not lines[gap]:
        numbers = range(gap + 1, filled[-1] + 1)
    body = list(map(lines.__getitem__, numbers))

    promise = f"the counts say {objects} objects and {attributes} attributes, but"
    if fault := _faulty_row(body[names:wanted], attributes):
        raise source.error(f"{promise} {fault[1]}", _CHECK_COUNTS, numbers[names + fault[0]])
    if len(body) > wanted:
        raise source.error(f"{promise} more lines follow", _CHECK_COUNTS, numbers[wanted])
    if len(body) < wanted:
        cause = f"{promise} the file is {wanted - len(body)} short of the lines for them"
        raise source.error(cause, _CHECK_COUNTS, filled[-1])
    marks = "".join(body[names:]).encode()
    scan_marks(builder, body[:objects], builder.add_columns(body[objects:names]), marks)


def _counts_place(source: Source, lines: list[str], filled: list[int]) -> int:
    """Where the two counts stand among the filled lines: after the B, and the name if any."""
    first = filled[0]
    if lines[first].upper() != "B":
        raise source.error(
            f"a .cxt file starts with B, not {brief(lines[first])}",
            "if this is another format, name it with --from",
            first,
        )
    is_count = [bool(_COUNT.fullmatch(lines[number])) for number in filled[:4]]
    # A name that is a number shows as three counts in a row between the B and the blank line.
    three_in_a_row = list(map(bool, lines[first + 1 : first + 5])) == [True, True, True, False]
    place = 2 if is_count[1:2] == [False] or (three_in_a_row and all(is_count[1:])) else 1
    if is_count[place : place + 2] != [True, True]:
        raise source.error(
            "expected the numbers of objects and of attributes",
            "put each on a line of its own, after the B and the name",
            filled[: place + 2][-1],
        )
    return place


def _faulty_row(rows: list[str], attributes: int) -> tuple[int, str] | None:
    if set(map(len, rows)) == {attributes} and not "".join(rows).encode().translate(None, b"Xx."):
        return None
    for index, row in enumerate(rows):
        if row.strip("Xx."):
            return index, f"{brief(row)} is not a row of X and dots"
        if len(row) != attributes:
            return index, f"this row has {len(row)} marks"
    return None
