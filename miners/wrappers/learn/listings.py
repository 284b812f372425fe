"""Learns a list page's wrapper: a rule for its items, then the fields as if each were a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.apply.items import item_at
from orepipe.miners.wrappers.features.feature_types import OF_ITEMS
from orepipe.miners.wrappers.learn.example_page import ExamplePage, Fields, Place
from orepipe.miners.wrappers.learn.fields import learn_fields
from orepipe.miners.wrappers.learn.records import ListItems, find_items
from orepipe.miners.wrappers.learn.spans import ValueSpan
from orepipe.miners.wrappers.learn.training import RuleTrainer
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Field, Rule

# How many items of a page shape the rules, spread evenly over it.
MAX_ITEMS = 20
_NO_VALUE = ValueSpan("", 0, 0, ())
_Found = Mapping[ExamplePage, ListItems]


def learn_items(
    records: Mapping[ExamplePage, Sequence[Fields]],
) -> tuple[list[Rule], dict[str, Field]]:
    """From the pages of one template: the rules for its items, and their fields."""
    found = {page: find_items(page, each) for page, each in records.items() if each}
    by_label: dict[str, dict[ExamplePage, ListItems]] = {}
    for page, items in found.items():
        by_label.setdefault(page.tree.labels[items.starts[0]], {})[page] = items
    rules = [_item_rule(own, found, list(records)) for own in by_label.values()]
    pages = [each for page in found for each in _item_pages(page, found[page], records[page])]
    for page in pages:
        page.cluster = pages
    return rules, learn_fields([page for page in pages if page.is_example])


def _item_rule(own: _Found, found: _Found, pages: Sequence[ExamplePage]) -> Rule:
    places = []
    for page, items in own.items():
        source = TEXT_NODE if page.tree.labels[items.starts[0]] == TEXT else ELEMENT
        places += [Place(page, node, source, _NO_VALUE) for node in _sample(items.starts)]
    label = places[0].page.tree.labels[places[0].node]
    starts = {page: set(items.starts) for page, items in found.items()}

    def is_value(page: ExamplePage, node: int) -> bool | None:
        is_negative = page.tree.labels[node] == label and node not in starts.get(page, ())
        return False if is_negative else None

    most = max(map(len, starts.values()))
    rule = RuleTrainer(places, pages, is_value, OF_ITEMS).rule_for_many(most)
    return replace(rule, siblings=max(items.siblings for items in own.values()))


def _item_pages(
    page: ExamplePage, items: ListItems, records: Sequence[Fields]
) -> list[ExamplePage]:
    given = dict(zip(items.examples, records, strict=True))
    return [
        ExamplePage(
            item_at(page.index, start, items.siblings, items.starts, page.spellings),
            page.spellings,
            given.get(start, {}),
        )
        for start in dict.fromkeys((*given, *_sample(items.starts)))
    ]


def _sample(nodes: Sequence[int]) -> list[int]:
    # An odd step, so that rows of either stripe are among them.
    return [*nodes[: -1 : len(nodes) // MAX_ITEMS | 1], nodes[-1]]
