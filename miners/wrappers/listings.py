"""Learns a list page's wrapper: a rule for its items, then the fields as if each were a page."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.fields import learn_fields
from orepipe.miners.wrappers.items import item_at
from orepipe.miners.wrappers.kinds import OF_ITEMS
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Field, Rule
from orepipe.miners.wrappers.records import Items, find_items
from orepipe.miners.wrappers.sheets import Fields, Place, Sheet
from orepipe.miners.wrappers.spans import Span
from orepipe.miners.wrappers.weighing import Weighing

# How many items of a page shape the rules, spread evenly over it.
MAX_ITEMS = 20


def learn_items(records: Mapping[Sheet, Sequence[Fields]]) -> tuple[list[Rule], dict[str, Field]]:
    """From the pages of one template: the rules for its items, and their fields."""
    found = {page: find_items(page, each) for page, each in records.items() if each}
    by_label: dict[str, dict[Sheet, Items]] = {}
    for page, items in found.items():
        by_label.setdefault(page.tree.labels[items.starts[0]], {})[page] = items
    rules = [_item_rule(own, found, list(records)) for own in by_label.values()]
    sheets = [each for page in found for each in _item_sheets(page, found[page], records[page])]
    for sheet in sheets:
        sheet.kin = sheets
    return rules, learn_fields([sheet for sheet in sheets if sheet.is_example])


def _item_rule(
    own: Mapping[Sheet, Items], found: Mapping[Sheet, Items], pages: Sequence[Sheet]
) -> Rule:
    places = []
    for page, items in own.items():
        source = TEXT_NODE if page.tree.labels[items.starts[0]] == TEXT else ELEMENT
        places += [Place(page, node, source, Span("", 0, 0, ())) for node in _sample(items.starts)]
    label = places[0].sheet.tree.labels[places[0].node]
    starts = {page: set(items.starts) for page, items in found.items()}

    def is_value(page: Sheet, node: int) -> bool | None:
        is_rival = page.tree.labels[node] == label and node not in starts.get(page, ())
        return False if is_rival else None

    rule = Weighing(places, pages, is_value, OF_ITEMS).rule_for_many(max(map(len, starts.values())))
    return replace(rule, siblings=max(items.siblings for items in own.values()))


def _item_sheets(page: Sheet, items: Items, records: Sequence[Fields]) -> list[Sheet]:
    given = dict(zip(items.examples, records, strict=True))
    return [
        Sheet(
            item_at(page.survey, start, items.siblings, items.starts, page.spellings),
            page.spellings,
            given.get(start, {}),
        )
        for start in dict.fromkeys((*given, *_sample(items.starts)))
    ]


def _sample(nodes: Sequence[int]) -> list[int]:
    # An odd step, so that rows of either stripe are among them.
    return [*nodes[: -1 : len(nodes) // MAX_ITEMS | 1], nodes[-1]]
