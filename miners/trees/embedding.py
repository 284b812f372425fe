# cython: language_level=3, infer_types=True
"""Matches whole batches of patterns: which trees hold each, and at which nodes."""

from array import array
from typing import Any

import cython
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs
from cython.cimports.orepipe.miners.trees.matching import Matcher

from orepipe.miners.core.ragged import Ragged
from orepipe.miners.trees.forest import Embeddings, PatternBatch, Reduced


def holders(
    reduced: Reduced, labels: Ragged, parents: array[int], candidates: Ragged
) -> tuple[Ragged, array[int]]:
    """For each pattern, those of its candidate trees that hold it, and what they weigh."""
    matcher: Matcher = Matcher(reduced)
    label, parent, starts = ints(labels.values), ints(parents), longs(labels.offsets)
    candidate, candidate_starts = ints(candidates.values), longs(candidates.offsets)
    count: cython.Py_ssize_t = len(labels)
    trees = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    supports = cython.declare(vector[cython.int])
    with cython.nogil:
        supports.resize(count)
        offsets.push_back(0)
        for pattern in range(count):
            first = starts[pattern]
            matcher.load(label + first, parent + first, starts[pattern + 1] - first)
            for at in range(candidate_starts[pattern], candidate_starts[pattern + 1]):
                if matcher.holds(candidate[at]):
                    trees.push_back(candidate[at])
                    supports[pattern] += matcher.nodes.weights[candidate[at]]
            offsets.push_back(trees.size())
    return Ragged(int_array(trees), long_array(offsets)), int_array(supports)


def embeddings(group: Any, copies: Ragged, batch: PatternBatch) -> Embeddings:
    """One for each tree that holds a pattern. `copies` has the members of each distinct tree."""
    matcher: Matcher = Matcher(group.reduced)
    label, parent, starts = (
        ints(batch.labels.values),
        ints(batch.parents),
        longs(batch.labels.offsets),
    )
    holder, holder_starts = ints(batch.trees.values), longs(batch.trees.offsets)
    copy, copy_starts = ints(copies.values), longs(copies.offsets)
    origin, origin_starts = ints(group.origins.values), longs(group.origins.offsets)
    count: cython.Py_ssize_t = len(batch)
    # For the pattern in hand: the images in each distinct tree, and where each member's begin.
    images = cython.declare(vector[cython.int])
    sources = cython.declare(vector[pair[cython.int, cython.size_t]])
    members = cython.declare(vector[cython.int])
    nodes = cython.declare(vector[cython.int])
    member_offsets = cython.declare(vector[cython.longlong], [0])
    node_offsets = cython.declare(vector[cython.longlong], [0])
    with cython.nogil:
        for pattern in range(count):
            first = starts[pattern]
            size: cython.int = starts[pattern + 1] - first
            matcher.load(label + first, parent + first, size)
            images.clear()
            sources.clear()
            for at in range(holder_starts[pattern], holder_starts[pattern + 1]):
                for each in range(copy_starts[holder[at]], copy_starts[holder[at] + 1]):
                    sources.push_back(pair[cython.int, cython.size_t](copy[each], images.size()))
                images.resize(images.size() + size)
                matcher.embed(holder[at], images.data() + images.size() - size)
            sort(sources.begin(), sources.end())
            for source in sources:
                members.push_back(source.first)
                old_nodes: cython.p_int = origin + origin_starts[source.first]
                for part in range(size):
                    nodes.push_back(old_nodes[images[source.second + part]])
                node_offsets.push_back(nodes.size())
            member_offsets.push_back(members.size())
    return Embeddings(
        Ragged(int_array(members), long_array(member_offsets)),
        Ragged(int_array(nodes), long_array(node_offsets)),
    )
