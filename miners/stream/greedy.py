# cython: language_level=3
"""Greedy set cover. `options` lists, for each target, the candidates that would cover it.

A candidate's gain is the number of its targets that are not yet covered. Gains only fall, so a
heap entry is an upper bound, and one that is still right when it comes up is the best.
"""

from typing import Any

import cython
from cython.cimports.libcpp.queue import priority_queue
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, longs

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.reshape import transposed
from orepipe.miners.core.vectors import lengths, ranking


def pick(options: Ragged, candidates: cython.int, wanted: cython.Py_ssize_t) -> Any:
    """Candidates by gain, the earlier one in a tie, until `wanted` targets are covered."""
    covers = transposed(options, candidates)
    gains = lengths(covers)
    gain: cython.p_longlong = longs(gains)
    option: cython.p_int = ints(options.values)
    option_offsets: cython.p_longlong = longs(options.offsets)
    target: cython.p_int = ints(covers.values)
    target_offsets: cython.p_longlong = longs(covers.offsets)
    covered = cython.declare(vector[cython.char])
    covered.resize(len(options))
    heap = cython.declare(priority_queue[pair[cython.int, cython.int]])
    picked = cython.declare(vector[cython.int])
    candidate: cython.int
    at: cython.Py_ssize_t
    other: cython.Py_ssize_t
    with cython.nogil:
        for candidate in range(candidates):
            if gain[candidate]:
                heap.push(pair[cython.int, cython.int](gain[candidate], -candidate))
        while wanted > 0 and not heap.empty():
            promised: cython.int = heap.top().first
            candidate = -heap.top().second
            heap.pop()
            if gain[candidate] == promised:
                picked.push_back(candidate)
                wanted -= promised
                for at in range(target_offsets[candidate], target_offsets[candidate + 1]):
                    if not covered[target[at]]:
                        covered[target[at]] = True
                        span: cython.p_longlong = option_offsets + target[at]
                        for other in range(span[0], span[1]):
                            gain[option[other]] -= 1
            elif gain[candidate]:
                heap.push(pair[cython.int, cython.int](gain[candidate], -candidate))
    return int_array(picked)


def assign(options: Ragged, chosen: Any, defaults: Any) -> Any:
    """One of `chosen` for each target, after dropping those that the others make needless.

    `options` are places in `chosen`, and a target with none gets its default. Those that cover
    least are the first to be tried for dropping.
    """
    candidates: cython.int = len(chosen)
    choice: cython.p_int = ints(chosen)
    covers = transposed(options, candidates)
    remaining, smallest_first = lengths(options), ranking(lengths(covers), descending=False)
    left: cython.p_longlong = longs(remaining)
    order: cython.p_int = ints(smallest_first)
    target: cython.p_int = ints(covers.values)
    offsets: cython.p_longlong = longs(covers.offsets)
    result = defaults[:]
    assigned: cython.p_int = ints(result)
    turn: cython.int
    at: cython.Py_ssize_t
    with cython.nogil:
        for turn in range(candidates):
            span: cython.p_longlong = offsets + order[turn]
            needed: cython.bint = False
            for at in range(span[0], span[1]):
                needed |= left[target[at]] == 1
            for at in range(span[0], span[1]):
                if needed:
                    assigned[target[at]] = choice[order[turn]]
                else:
                    left[target[at]] -= 1
    return result
