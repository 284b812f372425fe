# cython: language_level=3
"""Hashes of rows, which tell a file that has grown from one that was replaced.

They depend on the rows' order and their items' text, and on nothing else. Saved states hold them,
so they must never change.
"""

from array import array
from typing import Any
from zlib import crc32

import cython
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.hashing import MIXER

from orepipe.miners.core.transactions import Transactions


def row_hashes(batch: Transactions) -> Any:
    checksums = array("q", [crc32(name.encode()) for name in batch.names])
    checksum: cython.p_longlong = longs(checksums)
    items: cython.p_int = ints(batch.rows.values)
    offsets: cython.p_longlong = longs(batch.rows.offsets)
    hashes = array("q", [0]) * len(batch)
    of_row: cython.p_longlong = longs(hashes)
    total: cython.ulonglong
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(len(hashes)):
        total = 0
        for at in range(offsets[row], offsets[row + 1]):
            total += mixed(checksum[items[at]])
        of_row[row] = total
    return hashes


def running_digests(hashes: Any, before: cython.longlong) -> Any:
    """The digest of all rows up to each one, given that of the rows before the first.

    >>> running_digests(row_hashes(Transactions.from_sets([["a", "b"], []])), 0).tolist()
    [7004203395194834550, 8307668073300532497]
    """
    digests = hashes[:]
    after: cython.p_longlong = longs(digests)
    digest: cython.ulonglong = before
    row: cython.Py_ssize_t
    for row in range(len(digests)):
        digest = mixed(digest + after[row])
        after[row] = digest
    return digests


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def mixed(value: cython.ulonglong) -> cython.ulonglong:
    value = (value + 1) * MIXER
    value = (value ^ value >> 32) * MIXER
    return value ^ value >> 29
