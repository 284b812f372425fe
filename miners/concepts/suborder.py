# cython: language_level=3
"""The cover edges within any family of concepts, such as the AOC-poset.

The family's intents are taken as the rows of a context, each before those that hold it. The
concepts below C are then the extent of C's intent, and the first of them is a cover of C. Once
all that is below that one is struck out, the first that remains is the next cover.
"""

import cython
from cython.cimports.libcpp.bit import countr_zero
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.concepts.extent_stack import ExtentStack
from cython.cimports.orepipe.miners.concepts.matrix import Block, Extent, Matrix
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.core.bits import Word

from orepipe.miners.core.ragged import Ragged


def lower_covers_within(family: tuple[Ragged, Matrix], members: range) -> Ragged:
    """The covers of some members of a family: its intents, and the matrix that has them as rows."""
    intents = family[0]
    matrix: Matrix = family[1]
    stack: ExtentStack = ExtentStack(matrix)
    attributes: cython.p_int = ints(intents.values)
    starts: cython.p_longlong = longs(intents.offsets)
    covers = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    first: cython.int = members.start
    stop: cython.int = members.stop
    member: cython.int
    with cython.nogil:
        offsets.push_back(0)
        for member in range(first, stop):
            below: cython.pointer[Extent] = stack.push(
                attributes + starts[member], starts[member + 1] - starts[member]
            )
            block: cython.pointer[Block] = below.blocks.data()
            end: cython.pointer[Block] = block + below.block_count
            block.rows &= block.rows - 1  # the member itself
            while block < end:
                if not block.rows:
                    block += 1
                    continue
                cover: cython.int = block.index * 64 + countr_zero(block.rows)
                covers.push_back(cover)
                strike(
                    matrix,
                    attributes + starts[cover],
                    starts[cover + 1] - starts[cover],
                    block,
                    end,
                )
            stack.pop()
            offsets.push_back(covers.size())
    return Ragged(int_array(covers), long_array(offsets))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def strike(
    matrix: Matrix,
    intent: cython.p_int,
    size: cython.Py_ssize_t,
    block: cython.pointer[Block],
    end: cython.pointer[Block],
) -> cython.void:
    """Strike out the rows that hold an intent."""
    while block < end:
        holders: Word = block.rows
        at: cython.Py_ssize_t = 0
        while holders and at < size:
            holders &= matrix.rows_with(intent[at], block.index)
            at += 1
        block.rows ^= holders
        block += 1
