"""Two inputs that write one thing in two ways would seem to show a change."""

from __future__ import annotations

from collections.abc import Sequence
from math import isnan

from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.numbers import Numbers
from orepipe.miners.tables.plan import SAMPLE_ROWS, Part
from orepipe.miners.tables.scales import scale_with
from orepipe.miners.tables.table import Origin, Value, quoted


def check_alike(one: Sequence[Part], other: Sequence[Part], warnings: dict[str, str]) -> None:
    ours, theirs = _first_values(one), _first_values(other)
    for name in (name for name in ours if name in theirs):
        if one[0][1].scales.keys() & {name, None}:
            continue
        _refuse_fractions(name, ours[name], theirs[name], other[0][0].origin)
        _refuse_fractions(name, theirs[name], ours[name], one[0][0].origin)
    lone = [name for name in ours if name not in theirs], [it for it in theirs if it not in ours]
    if all(lone):
        warnings["renamed"] = (
            f"only one side has {quoted(lone[0], 3)}, and only the other has {quoted(lone[1], 3)}; "
            "if a column was renamed, its items only seem to have changed"
        )


def _first_values(parts: Sequence[Part]) -> dict[str, Sequence[Value]]:
    tables = (part for part in reversed(parts) if part[1].layout == "table")
    columns = (column for table, plan in tables for column in plan.giving(table))
    return {column.name: column.values[:SAMPLE_ROWS] for column in columns}


def _refuse_fractions(
    name: str, percents: Sequence[Value], plain: Sequence[Value], origin: Origin
) -> None:
    """A workbook holds 0.2 where it shows, and saves as CSV, 20%."""
    if _has_percents(percents) and not _has_percents(plain):
        shown, held = (
            [abs(it) for it in Numbers(values).under(".") if not isnan(it)]
            for values in (percents, plain)
        )
        if any(it % 1 for it in held) and 10 * max(held) < max(shown, default=0):
            raise origin.error(
                f"{quoted([name])} holds fractions here, but percentages on the other side",
                "save both sides in one format, or `ignore` the column",
            )


def _has_percents(values: Sequence[Value]) -> bool:
    return any(isinstance(value, str) and value.endswith("%") for value in values)


def check_bins(one: Transactions, other: Transactions) -> None:
    """Of tables that were each read by themselves."""
    items = (it for sets in (one, other) for it in zip(sets.names, sets.columns or (), strict=True))
    for name in sorted({column for item, column in items if item.startswith(column + ">=")}):
        ours, theirs = (scale_with(sets.names, name) for sets in (one, other))
        if ours and theirs and ours.cuts != theirs.cuts:
            raise ArgumentError(
                f"{quoted([name])} has other bins in `against`; give both as data frames, or read "
                f"both with one `scale`, such as {name}=cuts:A,B"
            )
