"""Finds the records of a list page: alike siblings that hold most of its data.

After Liu, Grossman and Zhai, "Mining Data Records in Web Pages", KDD 2003.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from orepipe.miners.wrappers.suggest import tuned
from orepipe.miners.wrappers.suggest.slots import Part
from orepipe.miners.wrappers.suggest.units import Layout, Path, Unit

LEAST_RECORDS = 3
_CELLS = ("td", "th")


class Item(NamedTuple):
    page_number: int
    part: Part
    end: int


def find_records(pages: Sequence[Part], constants: Container[tuple[Path, str]]) -> list[Item]:
    """The items of the list that holds the most data, or none if the pages are no lists."""
    lists: dict[tuple[Path, str], list[tuple[int, int, int]]] = defaultdict(list)
    nodes, weights = [], []
    for number, (page, units, _) in enumerate(pages):
        nodes.append([unit.node for unit in units])
        own = (_weight(page, unit) * ((unit.path, unit.text) not in constants) for unit in units)
        weights.append(list(accumulate(own, initial=0.0)))
        for parent in range(len(page.tree)):
            for start, end in _siblings(page, parent, nodes[-1]):
                lists[page.path(parent), page.tree.labels[start]].append((number, start, end))

    def span(number: int, start: int, end: int) -> slice:
        return slice(bisect_left(nodes[number], start), bisect_left(nodes[number], end))

    def weight(places: list[tuple[int, int, int]]) -> float:
        spans = ((weights[place[0]], span(*place)) for place in places)
        return sum(own[units.stop] - own[units.start] for own, units in spans)

    share = tuned.LIST_SHARE if len(pages) > 1 else tuned.LIST_SHARE_OF_ONE
    least = share * sum(own[-1] for own in weights)
    for places in sorted(lists.values(), key=weight, reverse=True):
        if weight(places) <= least:
            break
        items = [
            Item(number, _item(pages[number], span(number, start, end), start), end)
            for number, start, end in places
        ]
        if _are_records(items):
            return items
    return []


def _weight(page: Layout, unit: Unit) -> float:
    return 0.0 if page.is_frame[unit.node] or unit.is_piece else len(unit.text) ** 0.5


def _siblings(page: Layout, parent: int, units: list[int]) -> Iterator[tuple[int, int]]:
    """Where each record among the children starts and ends. Two siblings can make one record."""
    labels, ends = page.tree.labels, page.ends
    children = [
        child
        for child in page.children(parent)
        if bisect_left(units, child) < bisect_left(units, ends[child]) and child not in page.texts
    ]
    shapes = [
        (labels[child], sum(labels[cell] == "td" for cell in page.children(child)))
        for child in (children if len(children) > 1 else ())
    ]
    counts = Counter(shapes)
    for shape, count in counts.items():
        heads = [at for at, own in enumerate(shapes) if own == shape]
        seconds = Counter(shapes[at + 1] for at in heads if at + 1 < len(shapes))
        second, pairs = max(seconds.items(), key=lambda each: each[1], default=(shape, 0))
        is_paired = second != shape and pairs >= tuned.PAIRED_SHARE * max(count, counts[second])
        if not is_paired and shape[1] == 1 < counts.most_common(1)[0][0][1]:
            continue  # a row of one cell, amid rows of several, heads a section
        for at in heads if count > 1 else ():
            has_second = is_paired and shapes[at + 1 : at + 2] == [second]
            yield children[at], ends[children[at + has_second]]
        if is_paired and 2 * pairs >= tuned.PAIRED_SHARE * len(shapes):
            break


def _item(whole: Part, units: slice, start: int) -> Part:
    """Within an item, paths start at the item, and a cell is known by its column."""
    page = whole.page
    parents, labels = page.tree.parents, page.tree.labels
    own = []
    for unit in whole.units[units]:
        above = [unit.node]
        while parents[above[-1]] != parents[start]:
            above.append(parents[above[-1]])
        place = "" if above[-1] == start else "+"
        if len(above) > 1 and labels[above[-2]] in _CELLS:
            place += str(
                sum(labels[c] in _CELLS for c in page.children(above[-1]) if c < above[-2])
            )
        path = [
            name
            for name, node in zip(unit.path, above[unit.node in page.texts :], strict=False)
            if node != above[-1]
        ]
        own.append(unit._replace(path=(*path, place)))
    return Part(page, own, start)


def _are_records(items: Sequence[Item]) -> bool:
    """Whether nearly all have two single values at the same places, unlike a page's sections."""
    if max(Counter(item.page_number for item in items).values()) < LEAST_RECORDS:
        return False
    paths = [
        Counter((unit.path, unit.text * unit.is_label) for unit in item.part.units)
        for item in items
    ]
    singles = Counter(path for own in paths for path, count in own.items() if count == 1)
    usual = [count for count in singles.values() if count >= tuned.USUAL_SHARE * len(items)]
    # A list of bare links has records too: a text and an address.
    is_links = all(own.total() == 1 for own in paths) and all(
        "a" in item.part.page.tree.labels[item.part.root : item.end] for item in items
    )
    return len(usual) + is_links >= 2
