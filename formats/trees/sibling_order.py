"""Sorts the rows of a table of links by a column of numbers or times."""

from collections.abc import Callable, Sequence

from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.miners.tables.cells import readings, seconds

_WAYS: tuple[Callable[[str], float | None], ...] = (
    lambda cell: int(cell) if cell.isdecimal() and len(cell) < 30 else None,  # exact nanoseconds
    lambda cell: readings(cell)[0],
    lambda cell: readings(cell)[1],
    seconds,
)


def sort_keys(source: Source, cells: Sequence[str], lines: Sequence[int]) -> list[float]:
    """All cells are read in one way. Other text is refused, since 1.2.2027 is after 31.1.2027."""
    furthest = 0
    for way in _WAYS:
        keys = []
        for cell in cells:
            if (key := way(cell)) is None:
                break
            keys.append(key)
        else:
            return keys
        furthest = max(furthest, len(keys))
    raise source.error(
        f"siblings cannot be sorted by {brief(cells[furthest])}",
        "--order-key needs the labels, numbers, or times such as 2027-01-31T09:00:00",
        lines[furthest],
    )
