# cython: language_level=3, infer_types=True
"""A reduced forest as the kernels see it. It is valid for as long as the forest lives."""

from __future__ import annotations

from typing import TYPE_CHECKING

import cython
from cython.cimports.orepipe.miners.core.arrays import ints, longs
from cython.cimports.orepipe.miners.trees.nodes import Nodes

if TYPE_CHECKING:
    from orepipe.miners.trees.forest import Reduced


def nodes_of(reduced: Reduced) -> Nodes:
    nodes = cython.declare(Nodes)
    nodes.offsets = longs(reduced.offsets)
    nodes.weights = ints(reduced.weights)
    nodes.labels = ints(reduced.labels)
    nodes.parents = ints(reduced.parents)
    nodes.ends = ints(reduced.ends)
    nodes.next_mark = ints(reduced.next_mark)
    nodes.next_alike = ints(reduced.next_alike)
    nodes.can_root = ints(reduced.can_root)
    nodes.label_count = len(reduced.names)
    nodes.plain_labels = reduced.plain_labels
    nodes.min_count = reduced.min_count
    nodes.induced = reduced.induced
    nodes.anchored = reduced.anchored
    return nodes
