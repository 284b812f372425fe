"""The options with which every subcommand that takes tables reads its input."""

import os
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import click

from orepipe.cli.options import Function
from orepipe.cli.run import Run
from orepipe.cli.usage import only
from orepipe.formats.io.discovery import extension, walk
from orepipe.formats.io.rotation import unrotated
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.reader import look_ahead, read_all
from orepipe.miners.core.normal_forms import FEW_WORDS, two_spellings
from orepipe.miners.core.rows import read_together
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading

_TABLES = "jsonl|csv|long|cross|table|parquet|xlsx|access-log"

READING_USAGE = [
    only("--id-key", f"--from {_TABLES}|baskets"),
    only("--columns, --ignore, --scale, --split, --decimal", f"--from {_TABLES}"),
    only("--items-key", "--from jsonl|csv|long|parquet|xlsx|access-log"),
    only("--all-rows", "--from csv|baskets|long|cross|table|parquet|xlsx"),
    only("--sheet", "--from xlsx|baskets|long|cross|table"),
]

_OPTIONS = {
    "columns": ("A,B", "Use only these columns of a table."),
    "ignore": ("A,B", "Leave out these columns."),
    "id_key": ("KEY", "The key or column that names {row}. Repeatable.  [default: id]"),
    "items_key": ("KEY", "The key or column that holds {items}. Repeatable.  [default: items]"),
    "split": ("SEP", "A cell holds a list, with SEP between its items."),
    "scale": (
        "[COLUMN=]HOW",
        "How a column gives items: nominal, flag, split:SEP, bins:N, cuts:A,B, ordinal:A,B or "
        "interordinal:A,B. Repeatable.",
    ),
    "decimal": (".|,", "The sign before a fraction, where 1,500 could be read both ways."),
    "sheet": ("NAME", "The sheet to read, if a workbook has several."),
}


def reading_options(
    row: str = "a basket", items: str = "its items"
) -> Callable[[Function], Function]:
    """Hands the command one `reading`, which takes in its options for times too."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def invoke(run: Run, **options: Any) -> None:
            given = {name: options.pop(name) for name in (*_OPTIONS, "all_rows")}
            given |= {name: options.pop(name, None) for name in ("time_key", "date_order")}
            reading = Reading.of(**given)
            try:
                function(run, reading=reading, **options)
            finally:
                for line in list(reading.warnings.values()):
                    run.note(line)

        help = "Count the rows of a table that look like totals, units or notes."
        click.option("--all-rows", is_flag=True, help=help)(invoke)
        for name, (metavar, help) in reversed(_OPTIONS.items()):
            click.option(
                "--" + name.replace("_", "-"),
                metavar=metavar,
                multiple=name not in ("split", "decimal", "sheet"),
                help=help.format(row=row, items=items),
            )(invoke)
        return invoke

    return decorate


def read_input(run: Run, reading: Reading, *, ids: bool = False) -> Transactions:
    """All of the run's input."""
    return read_inputs([run], reading, ids=ids)[0]


def read_inputs(runs: list[Run], reading: Reading, *, ids: bool = False) -> list[Transactions]:
    inputs = list(map(_files, runs))
    with reading.of_several(sum(map(len, inputs))) as reading:
        look_ahead([file for files in inputs for file in files], reading)
        found = read_together([partial(read_all, files, ids=ids) for files in inputs], reading)
    report_columns(runs[0], reading)
    ItemSpelling(reading).check(*found)
    return found


class ItemSpelling:
    """Warns of listed items that differ only in spelling. Tables have a check of their own."""

    def __init__(self, reading: Reading) -> None:
        self._warnings, self._met = reading.warnings, dict[str, None]()

    def check(self, *batches: Transactions) -> None:
        met, before = self._met, len(self._met)
        for batch in batches:
            if batch.columns is None and len(met) <= FEW_WORDS:
                met.update(dict.fromkeys(batch.names[: FEW_WORDS + 1]))
        if len(met) > before and (both := two_spellings(met)):
            said = f"{', '.join(map(brief, both))} count as two items; spell them alike"
            self._warnings.setdefault("items", said)


def _files(run: Run) -> list[Source]:
    """`a.csv.1` may be a log's older rows or a copy of `a.csv`, so the user has to name it."""
    sources = list(run.sources())
    taken = {source.path for source in sources}
    kinds = set(map(extension, taken))
    for folder in filter(os.path.isdir, run.paths):
        others = (it for it in walk(folder) if it not in taken and extension(it) not in kinds)
        if rotated := [it for it in others if extension(unrotated(it)) in kinds]:
            run.note(
                f"{folder}: rotated files such as {os.path.basename(rotated[0])} are left out, "
                f"{len(rotated):,} in all; to count them, name the files themselves"
            )
    return sources


def report_columns(run: Run, reading: Reading) -> None:
    """Say on a terminal what was done to each column."""
    if reading.fitted and run.progress.is_shown:
        from orepipe.miners.tables.fitted import summary

        for line in [*summary(dict(reading.fitted)), *reading.notes.values()]:
            run.note(line)
