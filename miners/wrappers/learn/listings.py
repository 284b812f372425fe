"""Learns lists of records: a rule for their items, then the fields as if each item were a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.apply.items import item_at
from orepipe.miners.wrappers.features.feature_types import OF_ITEMS
from orepipe.miners.wrappers.learn.arrangement import (
    Arrangement,
    arranged,
    arrangement_of,
    in_layout,
)
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Place
from orepipe.miners.wrappers.learn.examples import Wanted
from orepipe.miners.wrappers.learn.headings import Headings, find_headings, told_apart
from orepipe.miners.wrappers.learn.objects import Records, learn_record
from orepipe.miners.wrappers.learn.records import ListItems
from orepipe.miners.wrappers.learn.schema import Schema
from orepipe.miners.wrappers.learn.spans import ValueSpan
from orepipe.miners.wrappers.learn.training import RuleTrainer
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Groups, Listing, Rule

# How many items of a page shape the rules, spread evenly over it.
MAX_ITEMS = 20
MAX_RECORDS = 20
MAX_TERMS = 100  # that an item such as `dt dt dd` may have beyond those of the examples
_NO_VALUE = ValueSpan("", 0, 0, ())
_Found = Mapping[ExamplePage, ListItems]


def learn_listing(given: Records, schema: Schema) -> Listing:
    """From the pages of one template, or the items of one list, with their first records."""
    records = {page: _telling(each) for page, each in given.items()}
    if not (found := _arranged_alike({page: each for page, each in records.items() if each})):
        return Listing()
    layout, shared, *_ = next(iter(found.values()))
    empty = [in_layout(page, [], layout) for page in records if page not in found]
    headings: dict[str, dict[ExamplePage, Headings]] = {name: {} for name in shared}
    items, own = {}, {}
    for page, each in found.items():
        items[each.page] = each.items
        own[each.page] = [record.without(shared) for record in records[page]]
        for name in shared:
            if not (heads := find_headings(each, records[page], name)):
                continue
            if not heads.is_inline:
                items[each.page] = told_apart(each, items[each.page], heads.items.examples)
                heads = heads._replace(items=told_apart(each, heads.items, each.items.examples))
            headings[name][each.page] = heads
    listing = replace(_listing(items, own, empty, schema), layout=layout)
    for name in sorted(shared, key=lambda name: next(iter(headings[name].values())).items.windows):
        if not schema[name].css:
            listing.groups[name] = _groups(headings[name], schema)
    return listing


def _arranged_alike(records: Records) -> dict[ExamplePage, Arrangement]:
    """One page may show what the others leave open, as where only it has a shared value."""
    found = {page: arrangement_of(page, each) for page, each in records.items()}
    if not found:
        return found
    layouts = (each.layout for each in found.values())
    layout = max(layouts, key=lambda each: (each.transposed, each.width, each.spans))
    shared = list(dict.fromkeys(name for each in found.values() for name in each.shared))
    return {
        page: each
        if (each.layout, [*each.shared]) == (layout, shared)
        else arranged(page, records[page], layout, shared)
        for page, each in found.items()
    }


def _groups(headings: Mapping[ExamplePage, Headings], schema: Schema) -> Groups:
    items = {page: each.items for page, each in headings.items()}
    listing = _listing(items, {page: each.records for page, each in headings.items()}, [], schema)
    return Groups(
        reach=max(each.reach for each in headings.values()),
        is_below=all(each.is_below for each in headings.values()),
        is_inline=any(each.is_inline for each in headings.values()),
        items=listing.items,
        item_fields=listing.item_fields,
    )


def _listing(
    found: _Found, records: Records, empty: Sequence[ExamplePage], schema: Schema
) -> Listing:
    by_label: dict[str, dict[ExamplePage, ListItems]] = {}
    for page, items in found.items():
        by_label.setdefault(page.tree.labels[items.starts[0]], {})[page] = items
    rules = [_item_rule(own, found, [*found, *empty]) for own in by_label.values()]
    pages = dict(each for page in found for each in item_pages(page, found[page], records[page]))
    cluster = list(pages)
    for page in pages:
        page.cluster = cluster
    fields, objects = learn_record({p: each for p, each in pages.items() if each}, schema)
    return Listing(items=rules, item_fields=fields, item_objects=objects)


def _item_rule(own: _Found, found: _Found, pages: Sequence[ExamplePage]) -> Rule:
    places = []
    for page, items in own.items():
        source = TEXT_NODE if page.tree.labels[items.starts[0]] == TEXT else ELEMENT
        # The rule has to pass the rare shapes of item too, such as a row without its link.
        shapes = {frozenset(page.paths[n : page.index.end_of(n)]): n for n in items.starts}
        sample = dict.fromkeys([*_sample(items.starts), *_sample([*shapes.values()])])
        places += [Place(page, node, source, _NO_VALUE) for node in sample]
    label = places[0].page.tree.labels[places[0].node]
    starts = {page: {*items.starts, *items.joined} for page, items in found.items()}

    def is_value(page: ExamplePage, node: int) -> bool | None:
        is_negative = page.tree.labels[node] == label and node not in starts.get(page, ())
        return False if is_negative else None

    most = max(map(len, starts.values()))
    rule = RuleTrainer(places, pages, is_value, OF_ITEMS).rule_for_many(most)
    rule.joins = any(items.joined for items in own.values())
    siblings = max(items.siblings for items in own.values()) + rule.joins * MAX_TERMS
    return replace(rule, siblings=siblings)


def item_pages(
    page: ExamplePage, items: ListItems, records: Sequence[Wanted]
) -> list[tuple[ExamplePage, Wanted | None]]:
    given = dict(zip(items.examples, records, strict=True))
    pages = []
    for start in dict.fromkeys((*given, *_sample(items.starts))):
        index = item_at(page.index, start, items.siblings, items.starts, page.spellings)
        fields = given[start].as_fields() if start in given else {}
        pages.append((ExamplePage(index, page.spellings, fields), given.get(start)))
    return pages


def _telling(records: Sequence[Wanted]) -> list[Wanted]:
    """The first few, and each later one that is the first to have a field."""
    kept: list[Wanted] = []
    seen: set[str] = set()
    for record in records:
        names = {name for name, _ in record.leaves()}
        if names and (len(kept) < MAX_RECORDS or not names <= seen):
            kept.append(record)
            seen |= names
    return kept


def _sample(nodes: Sequence[int]) -> list[int]:
    # An odd step, so that rows of either stripe are among them.
    return [*nodes[: -1 : len(nodes) // MAX_ITEMS | 1], nodes[-1]]
