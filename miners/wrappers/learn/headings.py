"""Finds the headings with a value that several records share. They are a list of their own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.wrappers.apply.layouts import cells_of
from orepipe.miners.wrappers.learn.arrangement import Arrangement
from orepipe.miners.wrappers.learn.examples import Wanted
from orepipe.miners.wrappers.learn.records import ListItems, ListPage, value_nodes


class Headings(NamedTuple):
    """`records` has the value of each of the example `items`. The rest is as in `Groups`."""

    items: ListItems
    records: list[Wanted]
    reach: int
    is_below: bool
    is_inline: bool


def find_headings(found: Arrangement, records: Sequence[Wanted], name: str) -> Headings | None:
    page, layout = found.page, ListPage(found.page)
    tree = page.tree
    given = {
        start: record.only([name])
        for start, record in zip(found.items.examples, records, strict=True)
        if record.has(name)
    }
    if not given:
        return None
    nodes = {}
    for start, record in given.items():
        end = page.index.end_of(start)
        nodes[start] = max(
            value_nodes(page.places(name, record.texts[name])),
            key=lambda node: (common_ancestor(tree, [node, start]), node < end, -abs(node - start)),
        )
    wanted = {nodes[start]: given[start] for start in given}
    items = layout.items_at([[node] for node in wanted])
    heading_of = dict(zip(wanted, items.examples, strict=True))
    pairs = [(heading_of[nodes[start]], start) for start in given]
    reach = max(
        layout.depths[one] - layout.depths[common_ancestor(tree, [one, item])]
        for one, item in pairs
    )
    is_below = all(heading > item for heading, item in pairs)
    if is_inline := any(heading == item for heading, item in pairs):
        # The other items show what one looks like that leaves the value out.
        blank = [item for heading, item in pairs if heading != item]
        spreads = [*items.spreads, *((item, item) for item in blank)]
        items = replace(items, spreads=spreads, starts=sorted({*items.starts, *found.items.starts}))
        wanted |= {item: Wanted({name: []}, {}) for item in blank}
    return Headings(items, list(wanted.values()), reach, is_below, is_inline)


def told_apart(found: Arrangement, items: ListItems, others: Sequence[int]) -> ListItems:
    """Without the starts that look more like one of the `others` than like the examples.

    Headings and items may have one tag, as the rows of a table do.
    """
    layout, index = ListPage(found.page), found.page.index
    attributes = found.page.tree.attrs or []

    def shape(node: int) -> set[object]:
        cells = cells_of(index, node)
        names = (name for each in (node, *cells) for name in attributes[each] or ())
        return {*layout.parts(node), len(cells), *names}

    own, other = ([shape(node) for node in nodes] for nodes in (items.examples, others))

    def is_own(node: int) -> bool:
        ours, theirs = (min(map(len, map(shape(node).__xor__, each))) for each in (own, other))
        return node not in others and ours <= theirs

    return replace(
        items, starts=[each for each in items.starts if each in items.examples or is_own(each)]
    )
