"""Finds the rows that hold each of a batch of itemsets."""

from orepipe.miners.stream.supersets import RowIndex as RowIndex
