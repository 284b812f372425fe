"""Rows that were read on behalf of a stream."""

from dataclasses import dataclass

from orepipe.miners.core.transactions import Transactions
from orepipe.miners.tables.reading import Reading


@dataclass
class ReadRows(Transactions):
    """`reading` has been applied, so a stream with those options takes the rows as they are."""

    reading: Reading | None = None
