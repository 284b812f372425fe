"""Sorts the rows of a table of links by a column of numbers or times."""

from collections.abc import Callable, Sequence

from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.miners.tables.cells import readings
from orepipe.miners.tables.times import seconds

_WAYS: tuple[Callable[[str], float | None], ...] = (
    lambda cell: int(cell) if cell.isdecimal() and len(cell) < 30 else None,  # exact nanoseconds
    lambda cell: readings(cell)[0],
    lambda cell: readings(cell)[1],
    seconds,
)


def ascending(source: Source, cells: list[str], lines: Sequence[int], rows: list[int]) -> list[int]:
    """All cells are read in one way. Other text is refused, since 1.2.2027 is after 31.1.2027."""
    furthest = 0
    for way in _WAYS:
        keys = {}
        for row in rows:
            if (key := way(cells[row])) is None:
                break
            keys[row] = key, cells[row]  # the text parts times within a microsecond
        else:
            return sorted(rows, key=keys.__getitem__)
        furthest = max(furthest, len(keys))
    raise source.error(
        f"siblings cannot be sorted by {brief(cells[rows[furthest]])}",
        "--order-key needs the labels, numbers, or times such as 2027-01-31T09:00:00",
        lines[rows[furthest]],
    )
