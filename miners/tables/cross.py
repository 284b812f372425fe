"""Recognises a cross table, whose columns are items, and the columns beside its marks."""

from __future__ import annotations

from itertools import pairwise

from orepipe.miners.tables.cells import TICKS, TOTALS, is_mark, is_number, readings, truth
from orepipe.miners.tables.column_names import (
    is_id_name,
)
from orepipe.miners.tables.plan import SAMPLE_ROWS, Plan, left_to_us
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.scales import MISSING
from orepipe.miners.tables.table import Column, Table, quoted


def is_cross(plan: Plan, sample: Table, reading: Reading) -> bool:
    """All cells are marks, but for those of some first columns that name the rows."""
    if None in plan.scales:
        return plan.scales[None].kind == "flag"
    columns = left_to_us(plan, sample)
    if reading.split or any(column.offsets is not None for column in columns):
        return False
    if reading.is_old and any(reading.fitted.get(it.name) == "nominal" for it in columns):
        return False
    for place, column in enumerate(columns):
        is_first = not place and not plan.ids
        is_words = len(column.values) >= 0.9 * len(sample) and is_text(column)
        is_id = is_id_name(column.name) and not all(map(is_mark, column.values))
        is_name = _holds_names(column, len(sample)) and (
            is_text(column) or _is_serial(column, len(sample))
        )
        if not (is_words or (is_first and (is_id or is_name))):
            values = [each.values for each in columns[place:]]
            return all(all(map(is_mark, each)) for each in values) and any(
                any(map(truth, each)) for each in values
            )
    return False


def is_quantities(plan: Plan, sample: Table, reading: Reading) -> bool:
    """Beside perhaps a first column of names, there are only quantities, and most are none."""
    columns = left_to_us(plan, sample)[1:]
    rows, present = min(len(sample), SAMPLE_ROWS), 0
    for column in columns:
        numbers = (readings(it)[0] if it not in MISSING else 0 for it in column.values)
        if column.offsets is not None or any(it is None or it < 0 or it % 1 for it in numbers):
            return False
        present += sum(bool(truth(column.text(row))) for row in range(rows))
    counted = [column for column in columns if not all(map(is_mark, column.values))]
    # Products are mostly bought singly, whereas a count among flags is seldom 0 or 1.
    marks = (sum(is_mark(it.text(row)) for row in range(rows)) for it in counted)
    are_mostly_marks = (
        reading.begun_in >= 6 and bool(counted) and all(2 * it > rows for it in marks)
    )
    is_counted = 2 * len(counted) > len(columns) or are_mostly_marks
    return is_counted and len(columns) > 1 and present < 0.6 * rows * len(columns)


def as_cross(plan: Plan, sample: Table) -> Plan:
    """Of the first columns that name the rows, one is the id and the others are left out."""
    plan, rows = plan._replace(layout="cross"), len(sample)
    columns = left_to_us(plan, sample)
    if columns and not plan.ids and _is_id_of_cross(columns, sample):
        plan = plan._replace(ids=(columns.pop(0).name,))
    for column in columns:
        if rows < 2 or len(column.values) < 0.9 * rows or any(map(is_mark, column.values)):
            break
        if is_text(column):
            plan = plan._replace(ignored=plan.ignored | {column.name})
    return plan


def _is_id_of_cross(columns: list[Column], sample: Table) -> bool:
    first, *others = columns
    if folded(first.name) in ("", "id"):
        return True
    if not _holds_names(first, len(sample)):
        return is_id_name(first.name) and is_text(first)
    values = {value for column in others for value in column.values}
    if is_id_name(first.name) or is_text(first) or all(map(is_mark, values)):
        return True
    # Beside other quantities, these numbers may be one more.
    numbers = [readings(value)[0] or 0 for value in first.values]
    if len(numbers) < len(sample):
        return False
    largest = max(readings(value)[0] or 0 for value in values)
    counts_up = len(numbers) > 3 and all(a + 1 == b for a, b in pairwise(numbers))
    if counts_up or len(numbers) > 20 or min(numbers) > 5 * largest:
        return True
    if min(numbers) <= 0:
        return False
    raise sample.origin.error(
        f"the numbers under {quoted([first.name])} could be ids or quantities",
        f"name the column with `id_key`, or give `scale` {first.name}=flag",
    )


def without_totals(plan: Plan, sample: Table) -> Plan:
    """A pivot table ends in a column with the sum of each row."""
    columns = left_to_us(plan, sample)
    name = columns[-1].name if len(columns) > 2 and not plan.only else ""
    if name.lower().removeprefix("grand ") not in {*TOTALS, "all"}:
        return plan
    if " " not in name and all(map(is_mark, columns[-1].values)):
        return plan  # such sums may be chance
    for row in range(min(len(sample), SAMPLE_ROWS)):
        cells = (column.text(row) for column in columns)
        *parts, total = (readings(it)[0] or bool(truth(it)) for it in cells)
        if total not in (sum(parts), sum(parts[1:])):
            return plan
    return plan._replace(ignored=plan.ignored | {name})


def without_last_names(plan: Plan, sample: Table) -> Plan:
    """The column that names the rows of a cross table may stand last."""
    columns = left_to_us(plan, sample)
    if plan.ids or len(columns) < 3 or len(columns[-1].values) < max(6, 0.9 * len(sample)):
        return plan
    first, *_, last = columns
    is_names = all(map(is_mark, first.values)) and not any(map(is_number, last.values))
    return plan._replace(ids=(last.name,)) if is_names and last.offsets is None else plan


def refuse_crosses_beside_ticks(plan: Plan, sample: Table, reading: Reading) -> None:
    columns = left_to_us(plan, sample)
    values = {value for column in columns for value in column.values}
    crosses, ticks = values & {"x", "X", "×"}, values & {*TICKS, "○"}
    has_no = not all(map(truth, values)) or any(-1 in it.codes[:SAMPLE_ROWS] for it in columns)
    if not has_no and reading.begun_in >= 4:  # then any other mark for yes is like a tick
        ticks = values - crosses
    if crosses and ticks:
        raise sample.origin.error(
            f"{quoted([min(crosses)])} means yes, but beside {quoted([min(ticks)])} it may mean no",
            "write 0 or ✗ for no and one mark for yes, or choose `layout` table",
        )


def _holds_names(column: Column, rows: int) -> bool:
    return 2 * len(column.values) > rows and not all(map(is_mark, column.values))


def _is_serial(column: Column, rows: int) -> bool:
    """Whole numbers that rise from row to row, unlike a measure such as an age."""
    numbers = [readings(value)[0] or 0 for value in column.values]
    is_whole = len(numbers) == rows and not any(number % 1 for number in numbers)
    return is_whole and all(a < b for a, b in pairwise(numbers))


def is_text(column: Column) -> bool:
    return any(truth(value) is None for value in column.values)
