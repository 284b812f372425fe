"""The one way from tables to sets, for files and frames, whole or in batches.

Python code runs for each distinct value of a column. The kernels in `gather` do the rest.
"""

from __future__ import annotations

import sys
from array import array
from bisect import bisect_right
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, compress, count
from math import inf, nan
from time import time as now
from typing import Any, NamedTuple

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.renumber import count_up, numbered, renumbered
from orepipe.miners.core.reshape import picked
from orepipe.miners.core.transactions import Cells, Transactions
from orepipe.miners.tables import cells, former
from orepipe.miners.tables.fitting import Fitter
from orepipe.miners.tables.gather import gathered, grouped, value_counts
from orepipe.miners.tables.numbers import ranks
from orepipe.miners.tables.plan import FITTED_ROWS, Part, Plan
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scales import NAME, NOMINAL, SPLIT_AT, WITH_NA, Scale, spelt
from orepipe.miners.tables.table import Column, Nested, Table, Value, quoted
from orepipe.miners.tables.times import (
    is_spread_over_days,
    may_end_in_year,
    seconds,
    spelt_out,
    with_first_times,
)

YEARS_AHEAD = 10
# If a column holds truth values or times, one is among so many of its values.
FIRST_VALUES = 20

# The cause and the fix, by the code of a value. The code -1 is an empty cell.
Faults = dict[int, tuple[str, str]]


class Scaled(NamedTuple):
    """`held` has the items of each of the column's values, as indexes into `names`."""

    column: Column
    names: list[str]
    held: Ragged
    faults: Faults
    keeps_empty: bool = False


class Scaler:
    """With `ids`, sets have their names and cells. The unnamed are numbered on from `rows`."""

    def __init__(self, reading: Reading, ids: bool = False, rows: int = 0) -> None:
        self.reading, self.rows = reading, rows
        self._keeps_ids = ids
        self._fitter = Fitter(reading)
        self._spellings: dict[tuple[str, str], str] | None = None  # by column and meaning

    def whole(self, parts: Iterable[Part | None]) -> Iterator[Transactions]:
        """With scales that are fitted to all rows."""
        if self.reading.set_aside is not None:
            self.reading.set_aside.extend(filter(None, parts))
            return iter(())
        # A stream could not do so, since it knows its rows by their items in every later run.
        if self._spellings is None and not (self.reading.is_stream or self.reading.is_literal):
            counted = (item.partition("=") for item in self.reading.counted)
            self._spellings = {(name, cells.meaning(it) or it): it for name, _, it in counted}
        return self._held_back(parts, sys.maxsize, True)

    def together(self, inputs: Sequence[Sequence[Part]]) -> list[list[Transactions]]:
        """The sets of each of two inputs, with scales that are fitted to the rows of both."""
        from orepipe.miners.tables.comparing import check_alike

        check_alike(inputs[0], inputs[1], self.reading.warnings)
        alone = replace(self.reading, fitted={}, warnings={})
        longest = max(inputs, key=lambda parts: sum(len(table) for table, _ in parts))
        Fitter(alone).fit(longest, sys.maxsize, True)
        self.reading.fitted.update(alone.namers())
        self._fitter.fit([part for parts in inputs for part in parts], sys.maxsize, True)
        return [list(self.whole(parts)) for parts in inputs]

    def streamed(self, parts: Iterable[Part | None], may_grow: bool) -> Iterator[Transactions]:
        """The rows before a bad one come before its error."""
        return self._held_back(parts, FITTED_ROWS, not may_grow)

    def _held_back(
        self, parts: Iterable[Part | None], rows: int, is_whole: bool
    ) -> Iterator[Transactions]:
        held: list[Part] = []
        waits_for = rows
        parts = iter(parts)
        while True:
            try:
                part = next(parts)
            except Exception as error:
                yield from self._release(held, rows, is_whole)
                if isinstance(error, StopIteration):
                    return
                raise
            if part is not None:
                held.append(part)
                waits_for -= len(part[0])
            if part is None or waits_for <= 0 or not self._fitter.lacks(*held[0]):
                yield from self._release(held, rows, is_whole and part is not None)
                held = []

    def _release(self, parts: list[Part], rows: int, is_whole: bool) -> Iterator[Transactions]:
        self._fitter.fit(parts, rows, is_whole)
        for table, plan in parts:
            yield from self._sets(table, plan)

    def _sets(self, table: Table, plan: Plan) -> Iterator[Transactions]:
        by_name = {column.name: column for column in reversed(table.columns)}

        def named(name: str) -> Column:
            return by_name.get(name) or Column(name, [], array("i", [-1]) * len(table))

        ids = list(map(named, plan.ids))
        if table.marks:
            names = [name or "1" for name in table.marks[0]]
            row_ids = self._ids(ids, range(len(table))) if self._keeps_ids else None
            self.rows += len(table)
            yield Transactions(names, table.marks[1], row_ids, columns=table.marks[0])
            return
        scaled, namers = self._scaled(table, plan)
        faults = [(each.column, each.faults) for each in scaled]
        for column in ids:
            if column.offsets is not None or column.has_nested_cells():
                raise table.origin.error(f"{quoted([column.name])} holds lists", "check `id_key`")
            if plan.layout == "long":
                faults.append((column, self._gaps(column)))
                self._fitter.warn_of_case(column.name, column.values, "baskets; spell them alike")
        keys = [each.codes for each in ids if plan.layout == "long"]
        if plan.time:
            clock, times = self._timed(named(plan.time), keys, plan)
            faults.append((clock, self._bad_times(clock, times, table)))

        kept, failure = _kept_rows(table, faults)
        owners, firsts = grouped(kept, keys)
        if plan.layout == "long" and len(firsts) == len(table) and not self.reading.split:
            _refuse_lists(table, [each.column for each in scaled])
        names, columns, rows = _joined(scaled, owners, len(firsts), plan, is_all=0 not in kept)
        sets = Transactions(
            names,
            rows,
            self._ids(ids or namers[:1], firsts) if self._keeps_ids else None,
            times=array("d", [times[clock.codes[row]] or 0 for row in firsts])
            if plan.time
            else None,
            columns=columns,
            cells=_cells(table, plan, firsts) if self._keeps_ids else None,
        )
        self.rows += len(sets)
        yield sets
        if failure:
            raise failure

    def _scaled(self, table: Table, plan: Plan) -> tuple[list[Scaled], list[Column]]:
        """The columns that give items, and those that name the rows."""
        scaled, namers = [], []
        for column in plan.giving(table):
            scale = self._fitter.scale(column.name, plan)
            if scale == NAME:
                namers.append(column)
            elif scale and scale.kind == "flag":
                refused = former.refused_flags(column.values, self.reading.begun_in)
                scaled.append(_flag(column, plan, refused))
            elif scale and scale.cuts:
                scaled.append(self._cut(column, scale, table, plan))
            else:
                scaled.append(self._nominal(column, scale or NOMINAL, table, plan))
        for each in scaled:
            if each.column.has_nested_cells():
                cause = f"{quoted([each.column.name])} is nested"
                fault = cause, "flatten it, or leave it out with `ignore`"
                values = enumerate(each.column.values)
                each.faults.update((code, fault) for code, it in values if type(it) is Nested)
        return scaled, namers

    def _nominal(self, column: Column, scale: Scale, table: Table, plan: Plan) -> Scaled:
        is_bare = column.name in plan.items and column.name not in plan.scales
        prefix = "" if is_bare else f"{column.name or 1}="
        spell = spelt if float in set(map(type, column.values)) else str
        texts, gaps = list(map(spell, column.values)), self.reading.gaps
        if scale == WITH_NA or (
            plan.scales.get(column.name) == NOMINAL and not self.reading.is_old
        ):
            gaps = gaps - {"NA"}
        elif "NA" in gaps and "NA" in texts:
            note = f"{column.name}: NA gives no item, unless the column's scale is named as nominal"
            self.reading.notes.setdefault("NA", note)
        if not is_bare and self._fitter.has_decimal_commas(column, table):
            texts = [text if "." in text else text.replace(",", ".") for text in texts]
        if not (is_bare or self.reading.is_literal or column.name in plan.scales):
            sign = "" if self.reading.is_old else "-"
            texts = [
                it[:-2] if it.endswith(".0") and it[:-2].removeprefix(sign).isdecimal() else it
                for it in texts
            ]
        if self._spellings is not None and any(map(cells.meaning, texts[:FIRST_VALUES])):
            first, counted = self._spellings.setdefault, set(self.reading.counted)
            texts = [
                it if prefix + it in counted else first((column.name, cells.meaning(it) or it), it)
                for it in texts
            ]
        if is_bare and self._spellings is not None:
            self._fitter.warn_of_case(column.name, texts, "items; spell them alike")
        if split := scale.kind.partition(SPLIT_AT)[2] or self.reading.split:
            index: dict[str, int] = {}
            lists = (cells.listed(text, split, gaps, self.reading.begun_in) for text in texts)
            held = Ragged.from_rows(
                [index.setdefault(each, len(index)) for each in members] for members in lists
            )
            return Scaled(column, [prefix + each for each in index], held, {})
        is_item = [text not in gaps for text in texts]
        names = [prefix + text for text in compress(texts, is_item)]
        return Scaled(column, names, _one_each(is_item, count_up(len(names))), {})

    def _cut(self, column: Column, scale: Scale, table: Table, plan: Plan) -> Scaled:
        names, of_rank = scale.items(column.name)
        faults: Faults = {}
        numbers = self._fitter.numbers(column.name, column.values, scale.unit, table)
        words = former.words(column.values, self.reading.begun_in, scale.unit)
        for code in compress(count(), map(words.__contains__, column.values if words else ())):
            numbers[code] = nan
        places, others = ranks(numbers, scale.cuts)
        for code in others:
            value, places[code] = column.values[code], len(of_rank)
            of_rank.append([])
            if value in cells.UNKNOWN and value not in words:
                continue
            if column.name in plan.scales:
                faults[code] = cells.not_a_number(value, column.name)
            else:
                of_rank[-1].append(len(names))
                names.append(f"{column.name}={value}")
        held = picked(Ragged.from_rows(of_rank), places)
        return Scaled(column, names, held, faults, keeps_empty=True)

    def _gaps(self, column: Column) -> Faults:
        fault = (
            f"the row has no {quoted([column.name])}",
            "fill it in, or if it belongs nowhere, leave the row out",
        )
        is_text = isinstance(next(iter(column.values), None), str)
        has_gaps = is_text and not self.reading.gaps.isdisjoint(column.values)
        is_gap = map(self.reading.gaps.__contains__, column.values if has_gaps else ())
        return dict.fromkeys([-1, *compress(count(), is_gap)], fault)

    def _timed(
        self, clock: Column, keys: list[Any], plan: Plan
    ) -> tuple[Column, list[float | None]]:
        """The column, and the seconds of its values. `keys` tie the lines of a basket together."""
        in_full = partial(spelt_out, orders=self._fitter.date_orders(clock.name))
        values = clock.values if self.reading.is_old else map(in_full, clock.values)
        times = list(map(seconds, values))
        if keys and clock.offsets is None and self.reading.begun_in >= 7:
            clock = with_first_times(clock, keys)
            if is_spread_over_days(clock, times, keys):
                self.reading.warnings["days"] = (
                    f"some rows with one {quoted(plan.ids[:1])} are days apart, but count at the "
                    f"first one's time; to part them, make {quoted([clock.name])} an id key too"
                )
        return clock, times

    def _bad_times(self, column: Column, times: list[float | None], table: Table) -> Faults:
        if column.offsets is not None:
            raise table.origin.error(f"{quoted([column.name])} holds lists", "check `time_key`")
        fix = "write it as 2027-01-31T09:00:00Z, or as seconds since 1970"
        # One such time would end every later window.
        too_late = inf if self.reading.is_old else now() + YEARS_AHEAD * 365 * 86_400
        causes = "is not a time", f"is more than {YEARS_AHEAD} years from now"
        faults = {
            code: (f"{quoted([column.values[code]])} {causes[time is not None]}", fix)
            for code, time in enumerate(times)
            if time is None or time > too_late
        }
        if not self.reading.date_order:
            ask = "if it ends in the year, give `date_order` dmy or `date_order` mdy"
            unclear = (code for code in faults if may_end_in_year(column.values[code]))
            faults |= {code: (faults[code][0], ask) for code in unclear}
        return faults | self._gaps(column)

    def _ids(self, columns: list[Column], firsts: Sequence[int]) -> list[str]:
        texts = [column.texts(firsts) for column in columns]
        ids = map(" ".join, zip(*texts, strict=True)) if texts else [""] * len(firsts)
        return [id.strip() or str(number) for number, id in enumerate(ids, self.rows + 1)]


def _one_each(has_item: Sequence[bool], items: Iterable[int]) -> Ragged:
    return Ragged(array("i", items), array("q", [0, *accumulate(has_item)]))


def _flag(column: Column, plan: Plan, refused: Container[Value]) -> Scaled:
    truths = list(map(cells.truth, column.values))
    has_only_marks = plan.is_guessed and column.name not in plan.scales
    faults = {
        code: (
            f"{quoted([value])} under {quoted([column.name])} is not a mark such as X, 1 or 0",
            "name an id column with `id_key`, or choose `layout` table for many-valued columns"
            + " or `layout` cross for quantities" * plan.is_guessed,
        )
        for code, value in enumerate(column.values)
        if truths[code] is None or (has_only_marks and not cells.is_mark(value)) or value in refused
    }
    is_set = list(map(bool, truths))
    held = _one_each(is_set, [0] * sum(is_set))
    return Scaled(column, [column.name or "1"], held, faults, keeps_empty=True)


def _kept_rows(table: Table, faults: list[tuple[Column, Faults]]) -> tuple[bytes, Exception | None]:
    """A byte for each row. If a row may not be skipped, it and all later ones are left out."""
    bad: dict[int, tuple[str, str]] = {}
    for column, by_code in faults:
        if not by_code:
            continue
        counts = value_counts(column, len(table))
        if any(counts[code] if code >= 0 else sum(counts) < len(table) for code in by_code):
            for cell in compress(count(), map(by_code.__contains__, column.codes)):
                row = cell if column.offsets is None else bisect_right(column.offsets, cell) - 1
                bad.setdefault(row, by_code[column.codes[cell]])
    kept = bytearray(b"\1") * len(table)
    for row in sorted(bad):
        kept[row] = 0
        try:
            table.origin.reject(*bad[row], table.lines[row])
        except Exception as error:
            return bytes(kept[:row]).ljust(len(table), b"\0"), error
    return bytes(kept), None


def _refuse_lists(table: Table, columns: list[Column]) -> None:
    """No basket has two rows, so cells with a separator in them are hardly single items."""
    for column in columns[: len(table) > 1]:
        texts = list(map(spelt, column.values))
        for separator in reversed(cells.LIST_SEPARATORS):  # an item may hold a comma
            lists = [it for it in texts if separator in ("," if it.startswith("['") else it)]
            if 3 * len(lists) > len(column.values) and column.offsets is None:
                raise table.origin.error(
                    f"no id stands twice, and cells such as {quoted(lists[:1])} look like lists",
                    f"give `split` {separator!r}; if each is one item, give `split` a sign "
                    "that no cell has",
                )


def _joined(
    scaled: list[Scaled], owners: Any, sets: int, plan: Plan, is_all: bool
) -> tuple[list[str], list[str], Ragged]:
    """The names, the column of each, and the rows. Flags that share a name stay apart."""
    names: list[str] = []
    columns: list[str] = []
    index: dict[str, int] = {}
    parts = []
    for each in scaled:
        if plan.layout == "cross":
            numbers = array("i", range(len(names), len(names) + len(each.names)))
            names += each.names
        else:
            numbers = numbered(each.names, index)[0]
        columns += [each.column.name] * (len(names or index) - len(columns))
        parts.append(
            (each.column, Ragged(renumbered(each.held.values, numbers), each.held.offsets))
        )
    names = names or list(index)
    rows = gathered(parts, owners, sets, len(names))
    if is_all:
        return names, columns, rows
    # A value that only skipped rows have is no attribute.
    lasting = {each.column.name for each in scaled if each.keeps_empty}
    met = set(rows.values)
    stays = [item in met or column in lasting for item, column in enumerate(columns)]
    numbers = array("i", _one_each(stays, ()).offsets)
    rows = Ragged(renumbered(rows.values, numbers), rows.offsets)
    return list(compress(names, stays)), list(compress(columns, stays)), rows


def _cells(table: Table, plan: Plan, firsts: Sequence[int]) -> list[Cells] | None:
    if plan.layout != "table":  # in the others, a set's items are all that there is to it
        return None
    return [partial(_texts, [it for it in table.columns if plan.uses(it.name)], firsts)]


def _texts(columns: list[Column], rows: Sequence[int]) -> dict[str, list[str]]:
    return {column.name: column.texts(rows) for column in columns}
