"""Which column of a table plays which part."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from orepipe.miners.tables.scales import Scale
from orepipe.miners.tables.table import Column, Table

SAMPLE_ROWS = 200
# A stream's scales are fitted to this many rows, which are held back until then.
FITTED_ROWS = 100_000


class Plan(NamedTuple):
    """Columns by the names that the table has. With `only` None, every other column is scaled.

    In `only` and `ignored`, a name that ends in `.*` stands for all columns of a nested object.
    """

    layout: str
    ids: tuple[str, ...]
    items: tuple[str, ...]
    time: str | None
    only: frozenset[str] | None
    ignored: frozenset[str]
    scales: dict[str | None, Scale]
    is_guessed: bool
    may_be_long: bool = False
    goes_on: bool = False  # with the rows of the file before

    def is_scaled(self, name: str) -> bool:
        if not self.ignored and self.only is None:
            return True
        return not _is_among(name, self.ignored) and (
            self.only is None or _is_among(name, self.only)
        )

    def uses(self, name: str) -> bool:
        return self.is_scaled(name) or name in (*self.ids, *self.items, self.time)

    def giving(self, table: Table) -> Iterator[Column]:
        """The columns that hold items or are scaled. Of two with one name, the first is the id."""
        taken = {*self.ids, self.time}
        for column in table.columns:
            if column.name in self.items:
                yield column
            elif column.name in taken:
                taken.remove(column.name)
            elif self.is_scaled(column.name):
                yield column


def _is_among(name: str, names: frozenset[str]) -> bool:
    parents = (name[:at] for at, letter in enumerate(name) if letter == ".")
    return name in names or ("." in name and any(f"{each}.*" in names for each in parents))


# What a reader yields, beside None for a pipe that has fallen silent.
Part = tuple[Table, Plan]


def left_to_us(plan: Plan, sample: Table) -> list[Column]:
    """The columns that the options leave to us."""
    taken = {*plan.ids, plan.time, *plan.scales}
    return [each for each in sample.columns if plan.is_scaled(each.name) and each.name not in taken]
