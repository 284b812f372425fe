"""A second row of a header, which gives units, or the names under cells that were merged."""

import re
from collections import Counter
from collections.abc import Sequence

from orepipe.formats.csv.csv_input import columns_of, filled_width
from orepipe.miners.tables.cells import UNKNOWN, is_number

_UNIT = re.compile(
    r"[(\[].*[)\]]|in \S+|[%‰$€£¥]|°[CF]?|EUR|USD|GBP|CHF|JPY|pcs|units?|years?|days?|min|ppm"
    r"|[kcmµMG]?(?:[mgslLtWVAJNBh]|Pa|Hz|Wh|mol|cal|bar)[23²³]?(?:/\w{1,3})?"
)


def joined_header(names: list[str], body: Sequence[list[str]]) -> list[str] | None:
    """The columns' names if the first row of the body is part of the header, or else None.

    >>> joined_header(["boat", "size", ""], [["", "long", "wide"], ["Ada", "6", "2"]])
    ['boat', 'long', 'wide']
    >>> joined_header(["boat", "size"], [["", "m"], ["Ada", "6"]])
    ['boat', 'size']
    """
    if len(body) < 2:
        return None
    if not "".join(body[0]).strip("-=") and not any(
        set(body[0]) & set(row) - {""} for row in body[1:]
    ):
        return names  # a rule under the header, or dashes for no unit
    if any(map(is_number, body[0])):
        return None
    upper, second = zip(*columns_of([names, body[0]]), strict=True)
    lower = ["" if it in UNKNOWN or it == upper[at] else it for at, it in enumerate(second)]
    filled = [at for at, cell in enumerate(lower) if cell]
    columns = columns_of(body[1:], len(lower))
    if any(lower[at] in columns[at] for at in filled):
        return None
    over_numbers = [lower[at] for at in filled if _holds_numbers(columns[at])]
    if any(map(_UNIT.fullmatch, over_numbers)) and all(upper[at] for at in filled if at):
        return names
    is_grouped = any(at and upper[at] in ("", upper[at - 1]) for at in filled)
    repetitive = sum(2 * len(set(columns[at]) - {""}) <= len(body) for at in filled)
    is_inside = filled_width(body[0]) <= max(map(filled_width, body[1:]))
    if is_grouped and is_inside and (over_numbers or (repetitive > 1 and len(names) == len(lower))):
        return _merged(upper, lower, over_numbers)
    # One word among numbers, in a row that has other text, is an answer such as "unknown".
    is_units = len(set(over_numbers)) > 1 or 0 < len(over_numbers) == len(filled) < len(lower)
    return names if is_units else None


def _holds_numbers(column: Sequence[str]) -> bool:
    values = [cell for cell in column if cell not in UNKNOWN]
    return 10 * sum(map(is_number, values)) > 9 * len(values)


def _merged(upper: Sequence[str], lower: list[str], over_numbers: list[str]) -> list[str]:
    """A unit, or a name that stands twice, follows the name of its group."""
    names, group = [], ""
    vague = {name for name, count in Counter(lower).items() if name and count > 1}
    vague.update(filter(_UNIT.fullmatch, over_numbers))
    for above, name in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} {name}".strip() if name in vague else name or above)
    return names
