# cython: language_level=3
"""A running fingerprint of rows, which tells a file that has grown from one that was replaced.

It depends on the rows' order and their items' text, and on nothing else. Saved states hold it, so
it must never change.
"""

from array import array
from typing import Any
from zlib import crc32

import cython
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.core.hashing import MIXER

from orepipe.miners.core.transactions import Transactions


def running_digests(batch: Transactions, before: cython.longlong) -> Any:
    """The fingerprint after each row, given the one before the first.

    >>> running_digests(Transactions.from_sets([["a", "b"], []]), 0).tolist()
    [7004203395194834550, 8307668073300532497]
    """
    checksums = array("q", [crc32(name.encode()) for name in batch.names])
    checksum: cython.p_longlong = longs(checksums)
    items: cython.p_int = ints(batch.rows.values)
    offsets: cython.p_longlong = longs(batch.rows.offsets)
    digests = array("q", [0]) * len(batch)
    after: cython.p_longlong = longs(digests)
    digest: cython.ulonglong = before
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(len(digests)):
        for at in range(offsets[row], offsets[row + 1]):
            digest += mixed(checksum[items[at]])
        digest = mixed(digest)
        after[row] = digest
    return digests


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def mixed(value: cython.ulonglong) -> cython.ulonglong:
    value = (value + 1) * MIXER
    value = (value ^ value >> 32) * MIXER
    return value ^ value >> 29
