"""Finds the slots of a template: the places whose texts are data.

A slot is first known by the path to its text. Where a path occurs several times on a page, the
template's text before it tells its occurrences apart, as in ExAlg (Arasu and Garcia-Molina, 2003).
What is still repeated is a list, or several slots that the mined template tells apart.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import ceil
from statistics import fmean
from typing import NamedTuple

from orepipe.miners.trees import Tree, frequent_subtrees, locate_subtrees
from orepipe.miners.wrappers.suggest.units import INNER_LABEL, Layout, Path, Unit

# A text is the template's own if this share of the pages have it at the same path.
CONSTANT_SHARE = 0.9
# The mined template is in this share of the pages.
TEMPLATE_SHARE = 0.7
# Of so many repeats or fewer, each may be a field of its own.
FEW_REPEATS = 6
_DIGITS = re.compile(r"\d+")


class Part(NamedTuple):
    """A page, or the item of a list that starts at the node `root`."""

    page: Layout
    units: Sequence[Unit]
    root: int = 0


@dataclass
class Slot:
    """`values` has the slot's units for each part that has any, by the part's number."""

    path: Path
    label: str = ""
    hint: str = ""
    values: dict[int, list[Unit]] = field(default_factory=dict)
    is_list: bool = False


class _Occurrence(NamedTuple):
    part: int
    unit: Unit
    label: str  # the text that introduces it
    context: str  # the last text of the template before it
    hint: str  # that text, if it stands right before it


class SlotFinder:
    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts
        texts = [Counter((unit.path, unit.text) for unit in part.units) for part in parts]
        holders = Counter(key for own in texts for key in own)
        least = max(2, ceil(CONSTANT_SHARE * len(parts)))
        self.constants = {key for key, count in holders.items() if count >= least}
        self._shared = {key for key, count in holders.items() if count >= min(2, len(parts))}
        self._repeated = {key for own in texts for key, count in own.items() if count > 1}
        labels = Counter(
            key for part in parts for key in {(u.path, u.inner_label) for u in part.units}
        )
        self._inner_labels = {key for key, count in labels.items() if 2 * count > len(parts)}

    def slots(self) -> Iterator[Slot]:
        occurrences = [each for part in range(len(self._parts)) for each in self._occurrences(part)]
        fixed = []
        for by_path in _grouped((each, self._place(each)) for each in occurrences):
            if _most(by_path) == 1:
                yield _slot(by_path)
            if _most(by_path) == 1 or by_path[0].unit.is_piece:
                continue
            for found in _grouped((each, each.context) for each in by_path):
                most, parts = _most(found), len({each.part for each in found})
                is_fixed = len(found) > CONSTANT_SHARE * most * parts and len(self._parts) > 1
                if most == 1 or most > FEW_REPEATS or not is_fixed or found[0].label:
                    yield _slot(found)
                if most > 1 and not is_fixed:
                    yield from self._numbers(found)
                if 1 < most <= FEW_REPEATS and is_fixed:
                    fixed.append(found)
        places = self._places(list(chain(*fixed))) if fixed else {}
        for found in fixed:
            keyed = ((each, places.get((each.part, each.unit.node))) for each in found)
            yield from map(_slot, _grouped(each for each in keyed if each[1] is not None))

    def _place(self, each: _Occurrence) -> Hashable:
        page, unit = self._parts[each.part].page, each.unit
        return unit.path, each.label, unit.is_piece, page.columns.get(page.blocks[unit.node])

    def _numbers(self, found: list[_Occurrence]) -> Iterator[Slot]:
        """Among mixed texts, numbers of one shape, such as a telephone's, belong together."""
        for alike in _grouped((each, _DIGITS.sub("9", each.unit.text)) for each in found):
            is_usual = len({each.part for each in alike}) >= TEMPLATE_SHARE * len(self._parts)
            if (
                is_usual
                and len(alike) < len(found)
                and not any(map(str.isalpha, alike[0].unit.text))
            ):
                yield _slot(alike)

    def _occurrences(self, part: int) -> Iterator[_Occurrence]:
        page, units, _ = self._parts[part]
        label = context = hint = ""
        labelled: Unit | None = None  # the label's first value
        for unit in units:
            key = unit.path, unit.text
            if unit.is_piece:
                yield _Occurrence(part, unit, "", "", "")
                continue
            is_next = bool(label) and labelled is None
            is_label = unit.is_label or (key in self._shared and page.is_header(unit.node))
            if is_label or (key in self.constants and not is_next):
                label, labelled = unit.text if is_label else "", None
                context = unit.text if key not in self._repeated else context
                hint = "" if unit.path[0].partition(".")[0] == "a" else unit.text
                continue
            if unit.inner_label and (unit.path, unit.inner_label) in self._inner_labels:
                value = unit._replace(text=unit.text[len(unit.inner_label) :])
                yield _Occurrence(part, value, unit.inner_label.strip(" :："), context, "")
                label = hint = ""
                continue
            # A label also covers further values like its first, up to the next cell.
            if labelled and (unit.path != labelled.path or page.in_two_cells(labelled, unit)):
                label = ""
            labelled = labelled or unit
            yield _Occurrence(part, unit, label, context, hint)
            hint = ""

    def _places(self, wanted: list[_Occurrence]) -> dict[tuple[int, int], int]:
        """For a part's unit, the node of the mined template that it matches."""
        units: list[list[Unit]] = [[] for _ in self._parts]
        for each in wanted:
            units[each.part].append(each.unit)
        trees, nodes = zip(*map(self._outline, self._parts, units), strict=True)
        mined = frequent_subtrees(
            trees, min_support=TEMPLATE_SHARE, greedy=1, induced=True, by_root=True, jobs=1
        )
        return {
            (place.tree, nodes[place.tree][image]): position
            for places in locate_subtrees(trees, [each.tree for each in mined], jobs=1)
            for place in places
            for position, image in enumerate(place.nodes)
        }

    def _outline(self, part: Part, wanted: list[Unit]) -> tuple[Tree, list[int]]:
        """The wanted units, the template's own texts as landmarks, and what lies above them.

        All the units of a page with a thousand comments would take minutes to mine.
        """
        page, root = part.page, part.root
        top = page.tree.parents[root] if root else 0
        labels = {top: ""}
        unique = self.constants - self._repeated
        landmarks = (each for each in part.units if (each.path, each.text) in unique)
        for unit in (each for each in chain(wanted, landmarks) if not each.is_piece):
            node = unit.node
            labels[node] = unit.text if (unit.path, unit.text) in self.constants else ""
            while (node := page.tree.parents[node]) not in labels and node > top:
                labels[node] = page.names[node] if node != root else page.tree.labels[node]
        nodes = sorted(labels)
        position = {node: at for at, node in enumerate(nodes)}
        parents = [position.get(page.tree.parents[node], -1) for node in nodes]
        return Tree([labels[node] for node in nodes], parents), nodes


def list_slots(parts: Sequence[Part]) -> Iterable[Slot]:
    """The whole items of alike lists, whatever headings stand between them or markup in them."""
    slots: dict[tuple[Path, str], Slot] = {}
    for number, (page, units, root) in enumerate(parts):
        items = dict.fromkeys(page.items[unit.node] for unit in units)
        outer = {page.items[page.tree.parents[each]] for each in items if each}
        # One with a heading is a card, whose texts are several values.
        outer |= {page.items[unit.node] for unit in units if page.is_heading(unit.node)}
        for item in (each for each in items if each > root and each not in outer):
            holder = page.tree.parents[item]
            while holder > root and "." not in page.names[holder]:
                holder = page.tree.parents[holder]
            path = page.path(item, root)
            slot = slots.setdefault((path, page.names[holder]), Slot(path, is_list=True))
            slot.values.setdefault(number, []).append(Unit(item, path, page.text(item), False, ""))
    # Items such as "Weight: 85 g" are fields of their own.
    return (
        slot
        for slot in slots.values()
        if fmean(bool(INNER_LABEL.match(e.text)) for e in chain(*slot.values.values())) < 0.5
    )


def _grouped(keyed: Iterable[tuple[_Occurrence, Hashable]]) -> Iterable[list[_Occurrence]]:
    groups = defaultdict(list)
    for occurrence, key in keyed:
        groups[key].append(occurrence)
    return groups.values()


def _most(occurrences: list[_Occurrence]) -> int:
    return max(Counter(each.part for each in occurrences).values())


def _slot(occurrences: list[_Occurrence]) -> Slot:
    slot = Slot(occurrences[0].unit.path, occurrences[0].label, occurrences[0].hint)
    for each in occurrences:
        slot.values.setdefault(each.part, []).append(each.unit)
    return slot
