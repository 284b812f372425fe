# cython: language_level=3, infer_types=True
"""Copies a page with some of its elements replaced. The copy shares no memory with the page."""

from collections.abc import Mapping, Sequence

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.orepipe.miners.trees.packed import PackedTree
from cython.cimports.orepipe.miners.wrappers.features.page_index import PageIndex

from orepipe.miners.core.errors import DataError

# Repeated cells may make a page this many nodes larger. Spans within spans grow exponentially.
MAX_ADDED_NODES = 5_000_000
TOO_LARGE = f"repeating its shared cells would add more than {MAX_ADDED_NODES:,} nodes"


def elements_with(page: PackedTree, attribute: str) -> list[int]:
    name: cython.int = page.numbers_of_names.get(attribute, -1)
    found = []
    for node in range(page.nodes.size() if name >= 0 else 0):
        for at in range(page.nodes[node].first_attribute, page.nodes[node].end_attribute):
            if page.attributes[at].name == name:
                found.append(node)
    return found


def rearranged(
    index: PageIndex, replaced: Mapping[int, Sequence[Sequence[int]]]
) -> tuple[PackedTree, list[int]]:
    """A `replaced` element gives way to one copy of itself for each of its new lists of children.

    Also returns, for each node of the result, the node of the page that it is a copy of.
    """
    page: PackedTree = index.packed
    result: PackedTree = PackedTree(page.id)
    result.letters, result.attributes = page.letters, page.attributes
    result.names, result.numbers_of_names = list(page.names), dict(page.numbers_of_names)
    result.name_spans = page.name_spans
    origins = cython.declare(vector[cython.int])
    most: cython.size_t = page.nodes.size() + MAX_ADDED_NODES
    # Each entry is a node to copy, its parent in the result, and its new children if it has any.
    stack: list[tuple[int, int, Sequence[int] | None]] = [(0, -1, None)]
    node: cython.int
    while stack:
        node, parent, children = stack.pop()
        if children is None and node and node in replaced:
            stack += [(node, parent, each) for each in reversed(replaced[node])]
            continue
        if origins.size() >= most:
            raise DataError(TOO_LARGE, file=page.id)
        copy: cython.int = origins.size()
        origins.push_back(node)
        result.nodes.push_back(page.nodes[node])
        result.nodes[copy].parent = parent
        if children is None:
            children = []
            child: cython.int = node + 1
            while child < index.nodes[node].end:
                children.append(child)
                child = index.nodes[child].end
        stack += [(each, copy, None) for each in reversed(children)]
    return result, origins
