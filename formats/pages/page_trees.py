"""Cuts a page into the subtrees that queries select, and writes their records."""

import json
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from orepipe.formats.json import jsonl
from orepipe.formats.pages import dom
from orepipe.formats.pages.reader import Page
from orepipe.miners.trees.tree import Tree

# Matches of --select that nest are each written whole, so together they can dwarf the page.
MAX_SELECTED_NODES = 20_000_000
_MANY_NODES = 50_000
_MANY_BYTES = 4 << 20


class Queries(NamedTuple):
    """CSS for HTML, XPath for XML, and labels for other trees."""

    select: Sequence[str]
    drop: Sequence[str]
    marks: Mapping[str, str]


class Part(NamedTuple):
    tree: Tree
    places: dict[str, list[int]]  # the nodes that each mark's query matches
    number: int | None = None  # if the page has several parts
    root: int = 0  # in the whole page


def parts_of(page: Page, parsed: dom.Dom, queries: Queries, used: set[str]) -> Iterator[Part]:
    """The options that match something, such as "--drop nav", are added to `used`."""
    if not any(queries):
        yield Part(parsed.tree, {})
        return

    def matching(option: str, given: Sequence[str]) -> list[int]:
        found = {query: parsed.find(query) for query in given}
        used.update(f"{option} {query}" for query in given if found[query])
        return sorted(set().union(*found.values()))

    roots = matching("--select", queries.select) if queries.select else [0]
    cuts = _cuts(page, parsed.tree, roots, matching("--drop", queries.drop))
    matches = {name: set(parsed.find(query)) for name, query in queries.marks.items()}
    for number, nodes in enumerate(cuts, 1):
        tree = parsed.tree.restricted(nodes) if len(nodes) < len(parsed.tree) else parsed.tree
        if len(cuts) > 1:
            tree.id = f"{page.id}#{number}"
        places = {
            name: [index for index, node in enumerate(nodes) if node in matched]
            for name, matched in matches.items()
        }
        yield Part(tree, places, number if len(cuts) > 1 else None, nodes[0])


def record_line(record: dict[str, Any], page: Page, nodes: int) -> bytes:
    """orjson crashes if its buffer cannot grow, so it is not given the record of a huge page."""
    if nodes < _MANY_NODES and len(page.content) < _MANY_BYTES:
        return jsonl.line(record)
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def _cuts(page: Page, tree: Tree, roots: list[int], dropped: list[int]) -> list[list[int]]:
    """The nodes of each selected subtree, without the dropped ones."""
    ends = tree.ends()
    kept: list[int] = []
    start = 0
    for node in dropped:
        kept += range(start, node)
        start = max(start, ends[node])
    kept += range(start, len(ends))
    spans = [(bisect_left(kept, root), bisect_left(kept, ends[root])) for root in roots]
    if sum(end - start for start, end in spans) > MAX_SELECTED_NODES:
        raise page.error(
            f"the selected subtrees exceed the limit of {MAX_SELECTED_NODES:,} nodes",
            "select elements that do not nest",
        )
    return [kept[start:end] for start, end in spans if start < end]
