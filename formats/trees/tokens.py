# cython: language_level=3, infer_types=True
"""Turns a batch of trees into the tokens of their string encodings, or of their drawings."""

from array import array

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.core.arrays import int_array, ints, long_array, longs

from orepipe.miners.core.ragged import Ragged

# A branch and an indent are each followed by its form for a last child.
STROKES = ("\n", "├── ", "└── ", "│   ", "    ")
BRANCH = cython.declare(cython.int, 1)
INDENT = cython.declare(cython.int, 3)


def encoded(labels: Ragged, parents: array[int], step_up: cython.int) -> Ragged:
    """Each tree's labels, with `step_up` after every subtree but the root's.

    >>> list(encoded(Ragged.from_rows([[5, 6, 7]]), array("i", [-1, 0, 0]), -1))
    [[5, 6, -1, 7, -1]]
    """
    label: cython.p_int = ints(labels.values)
    parent: cython.p_int = ints(parents)
    starts: cython.p_longlong = longs(labels.offsets)
    count: cython.Py_ssize_t = len(labels)
    tokens = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong])
    offsets.push_back(0)
    with cython.nogil:
        for tree in range(count):
            first: cython.longlong = starts[tree]
            for node in range(first, starts[tree + 1]):
                tokens.push_back(label[node])
                next_parent: cython.int = parent[node + 1] if node + 1 < starts[tree + 1] else 0
                current: cython.int = node - first
                while current != next_parent:
                    tokens.push_back(step_up)
                    current = parent[first + current]
            offsets.push_back(tokens.size())
    return Ragged(int_array(tokens), long_array(offsets))


def drawn(labels: Ragged, parents: array[int], first_stroke: cython.int) -> Ragged:
    """The lines below each root. The `STROKES` are numbered from `first_stroke` on.

    >>> [tokens] = drawn(Ragged.from_rows([[0, 1, 2, 3]]), array("i", [-1, 0, 1, 0]), 4)
    >>> print("td" + "".join([("td", "b", "i", "br", *STROKES)[token] for token in tokens]))
    td
    ├── b
    │   └── i
    └── br
    """
    label: cython.p_int = ints(labels.values)
    starts: cython.p_longlong = longs(labels.offsets)
    all_parents: cython.p_int = ints(parents)
    count: cython.Py_ssize_t = len(labels)
    last_child = cython.declare(vector[cython.int])
    path = cython.declare(vector[cython.int])  # from the root to the node before
    tokens = cython.declare(vector[cython.int])
    offsets = cython.declare(vector[cython.longlong], [0])
    with cython.nogil:
        for tree in range(count):
            parent: cython.p_int = all_parents + starts[tree]
            size: cython.int = starts[tree + 1] - starts[tree]
            last_child.resize(size)
            for node in range(1, size):
                last_child[parent[node]] = node
            path.assign(1, 0)
            for node in range(1, size):
                while path.back() != parent[node]:
                    path.pop_back()
                path.push_back(node)
                tokens.push_back(first_stroke)
                for depth in range(1, path.size()):
                    stroke: cython.int = BRANCH if path[depth] == node else INDENT
                    is_last: cython.bint = last_child[path[depth - 1]] == path[depth]
                    tokens.push_back(first_stroke + stroke + is_last)
                tokens.push_back(label[starts[tree] + node])
            offsets.push_back(tokens.size())
    return Ragged(int_array(tokens), long_array(offsets))
