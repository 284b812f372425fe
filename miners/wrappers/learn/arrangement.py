"""Finds how a page's records are arranged: the layout of its tables, and the fields they share."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.marking import common_ancestor
from orepipe.miners.wrappers.apply.layouts import cells_of, laid_out, row_name, spanned_rows
from orepipe.miners.wrappers.apply.reading import children, text_at
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.examples import Wanted
from orepipe.miners.wrappers.learn.records import ListItems, ListPage, find_items, value_nodes
from orepipe.miners.wrappers.model import ELEMENT, Layout


class Arrangement(NamedTuple):
    """`page` is in the `layout`, and its `items` hold the records without the `shared` fields."""

    layout: Layout
    shared: Collection[str]
    page: ExamplePage
    items: ListItems


def arrangement_of(page: ExamplePage, records: Sequence[Wanted]) -> Arrangement:
    """The plainest under which each record has an item of its own."""
    found = _by_rows(page, records, ())
    if not (found and _is_regular(found)):
        transposed = None if found else _tried(page, records, Layout(transposed=True), ())
        if transposed and _are_rows(transposed):
            return _without_labels(page, records, transposed)
        found = _with_shared(page, records) or found or _plain(page, records)
    if layout := _split_layout(found):
        for shared in ((), found.shared):
            if (split := _tried(page, records, layout, shared)) and split.items.siblings == 1:
                return split
    return found


def _plain(page: ExamplePage, records: Sequence[Wanted]) -> Arrangement:
    """Its error names a field that stands in the way."""
    try:
        return arranged(page, records, Layout(), ())
    except DataError as error:
        for name in dict.fromkeys(name for record in records for name in record.texts):
            if _tried(page, records, Layout(), [name]):
                fix = f"they fit without the field {name}, so check its values or leave it out"
                raise DataError(error.cause, fix, file=error.file) from None
        raise


def arranged(
    page: ExamplePage, records: Sequence[Wanted], layout: Layout, shared: Collection[str]
) -> Arrangement:
    page = in_layout(page, records, layout)
    own = [record.without(shared).as_fields() for record in records]
    if not all(any(fields.values()) for fields in own):
        cause = f"a record of the page {page.tree.id} has only values that others share"
        raise DataError(cause, file=page.tree.id)
    return Arrangement(layout, shared, page, find_items(page, own))


def in_layout(page: ExamplePage, records: Sequence[Wanted], layout: Layout) -> ExamplePage:
    index, _ = laid_out(page.index, layout, page.spellings)
    if index is page.index:
        return page
    laid = ExamplePage(index, page.spellings, page.fields, [each.as_fields() for each in records])
    laid.cluster = [laid if each is page else each for each in page.cluster]
    return laid


def _tried(
    page: ExamplePage, records: Sequence[Wanted], layout: Layout, shared: Collection[str]
) -> Arrangement | None:
    try:
        return arranged(page, records, layout, shared)
    except DataError:
        return None


def _by_rows(
    page: ExamplePage, records: Sequence[Wanted], shared: Collection[str]
) -> Arrangement | None:
    """A cell that spans rows is shared by them, unless those rows together are one item."""
    plain = _tried(page, records, Layout(), shared)
    if not (spanned := spanned_rows(page.index)):
        return plain and plain._replace(layout=Layout(spans=_are_rows(plain)))
    if plain and all(first != last for first, last in plain.items.spreads) and len(records) > 1:
        return plain
    filled = _tried(page, records, Layout(spans=True), shared)
    if not (filled and plain):
        return filled or plain
    rows = {_row_of(filled.page, window) for window in filled.items.windows}
    widths = {len(cells_of(filled.page.index, row)) for row in rows if row}
    own = [cells for row, cells in spanned.items() if _share_a_parent(plain, row)]
    is_like = not own or any(len(cells) in widths for cells in own)
    return filled if is_like and all(rows) else plain


def _share_a_parent(found: Arrangement, row: int) -> bool:
    parents = found.page.tree.parents
    return any(parents[start] == parents[row] for start in found.items.starts)


def _with_shared(page: ExamplePage, records: Sequence[Wanted]) -> Arrangement | None:
    """Of the fields with a value in several records, those that cannot be had in each item."""
    uses = Counter((name, each[0]) for one in records for name, each in one.texts.items() if each)
    supply: dict[str, float] = {}  # places on the page, for each record that needs one
    for (name, value), count in uses.items():
        if count > 1:
            places = len(value_nodes(page.places(name, [value])))
            supply[name] = min(places / count, supply.get(name, places))
    names = sorted(supply, key=supply.__getitem__)
    for count in range(1, len(names) + 1):
        if found := _by_rows(page, records, names[:count]):
            for name in names[: count - 1]:
                fewer = _by_rows(page, records, [each for each in found.shared if each != name])
                found = fewer if fewer and _is_regular(fewer) else found
            if _is_regular(found):
                return found
    return None


def _without_labels(
    page: ExamplePage, records: Sequence[Wanted], found: Arrangement
) -> Arrangement:
    """A column that stands before the first record holds the labels, even if it is not of `th`."""
    has_labels = found.items.starts.index(min(found.items.examples)) == 1
    return (has_labels and _tried(page, records, replace(found.layout, lead=1), ())) or found


def _is_regular(found: Arrangement) -> bool:
    """Whether the items are single elements, or runs that start alike."""
    layout, starts = ListPage(found.page), found.items.examples
    return found.items.siblings == 1 or len({layout.look(start) for start in starts}) == 1


def _are_rows(found: Arrangement) -> bool:
    return all(_row_of(found.page, window) for window in found.items.windows)


def _row_of(page: ExamplePage, nodes: Sequence[int]) -> int:
    """The lowest table row that holds them all and no other row between them, or 0."""
    node = common_ancestor(page.tree, nodes)
    while node > 0 and page.tree.labels[node] not in ("tr", "table"):
        node = page.tree.parents[node]
    return node if page.tree.labels[node] == "tr" else 0


def _split_layout(found: Arrangement) -> Layout | None:
    """Where records stand side by side, and only their places tell their cells apart."""
    page, index = found.page, found.page.index
    rows = [_row_of(page, window) for window in found.items.windows]
    if all(rows) and (width := _header_period(page, rows[0])):
        return _fitting(found, rows, "tr", width, [0])
    if found.items.siblings == 1 or found.items.joined:
        return None
    rows = [page.tree.parents[start] for start in found.items.examples]
    if page.tree.labels[rows[0]] != "tr" and not _cells_are_alike(found):
        return None
    columns = [
        _columns(page, row, [at])[0] for row, at in zip(rows, found.items.examples, strict=True)
    ]
    neighbours = pairwise(sorted(zip(rows, columns, strict=True)))
    if not (
        width := gcd(*(right[1] - left[1] for left, right in neighbours if left[0] == right[0]))
    ):
        return None
    spare = len(cells_of(index, rows[0])) % width
    leads = [min(columns)] * bool(found.shared) + [spare, 0, min(columns) % width]
    return _fitting(found, rows, row_name(index, rows[0]), width, leads)


def _fitting(
    found: Arrangement, rows: Sequence[int], name: str, width: int, leads: Sequence[int]
) -> Layout | None:
    """With the first lead under which no record is cut in two."""
    columns = [_columns(found.page, *each) for each in zip(rows, found.items.windows, strict=True)]
    for lead in leads:
        if all(
            own[0] >= lead and (own[0] - lead) // width == (own[-1] - lead) // width
            for own in columns
        ):
            return replace(found.layout, width=width, lead=lead, row=name)
    return None


def _columns(page: ExamplePage, row: int, nodes: Sequence[int]) -> list[int]:
    cells = cells_of(page.index, row)
    return [sum(cell <= node for cell in cells) - 1 for node in nodes]


def _cells_are_alike(found: Arrangement) -> bool:
    layout, (first, last) = (
        ListPage(found.page),
        max(found.items.spreads, key=lambda s: s[1] - s[0]),
    )
    run = [
        each
        for each in children(found.page.index, found.page.tree.parents[first], first)
        if each <= last
    ]
    return layout.parts(first) in map(layout.parts, run[1:])


def _header_period(page: ExamplePage, row: int) -> int:
    """After how many cells the first row of its table repeats itself, or 0."""
    tree, table = page.tree, row
    while table and tree.labels[table] != "table":
        table = tree.parents[table]
    rows = (node for node in range(table, row) if tree.labels[node] == "tr")
    cells = next((own for each in rows if len(own := cells_of(page.index, each)) > 1), [])
    texts = [text_at(page.index, cell, ELEMENT) for cell in cells]
    for width in range(2, len(texts) // 2 + 2):
        # A blank cell may stand between the blocks.
        is_whole = len(texts) > width and not any(texts[len(texts) % width or width : width])
        if is_whole and texts[width:] == texts[:-width] and len({*texts} - {""}) > 1:
            return width
    return 0
