"""Burmeister's format for a context: B, a name, two counts, the names, rows of X and dots."""

import re
from collections.abc import Sequence
from itertools import compress, count

from orepipe.formats.io.discovery import NAME_THE_FORMAT
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.scan import scan_marks
from orepipe.miners.core.errors import DataError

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
    errors = []
    for counts_at in _counts_places(source, lines, filled):
        try:
            objects, attributes, marks = _context(source, lines, filled, counts_at)
        except DataError as error:
            errors.append(error)
        else:
            scan_marks(builder, objects, builder.add_columns(attributes), marks)
            return
    raise errors[0]


def _context(
    source: Source, lines: list[str], filled: list[int], counts_at: int
) -> tuple[list[str], list[str], bytes]:
    """The objects, the attributes, and the marks of all rows."""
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
    return body[:objects], body[objects:names], "".join(body[names:]).encode()


def _counts_places(source: Source, lines: list[str], filled: list[int]) -> list[int]:
    """Where the two counts may stand among the filled lines, the likeliest place first.

    Of three numbers after the B, the first may be the context's name or the last an object's.
    """
    first = filled[0]
    if lines[first].upper() != "B":
        raise source.error(
            f"a .cxt file starts with B, not {brief(lines[first])}",
            NAME_THE_FORMAT,
            first,
        )
    is_count = [bool(_COUNT.fullmatch(lines[number])) for number in filled[:4]]
    places = [place for place in (1, 2) if is_count[place : place + 2] == [True, True]]
    if not places:
        raise source.error(
            "expected the numbers of objects and of attributes",
            "put each on a line of its own, after the B and the name",
            filled[: 4 if is_count[1:2] == [False] else 3][-1],
        )
    # The line after the B is the name's, and a blank line follows the counts.
    is_named = len(places) == 2 and filled[3] == first + 3
    return places[::-1] if is_named else places


def _faulty_row(rows: list[str], attributes: int) -> tuple[int, str] | None:
    if set(map(len, rows)) == {attributes} and not "".join(rows).encode().translate(None, b"Xx."):
        return None
    for index, row in enumerate(rows):
        if row.strip("Xx."):
            return index, f"{brief(row)} is not a row of X and dots"
        if len(row) != attributes:
            return index, f"this row has {len(row)} marks"
    return None
