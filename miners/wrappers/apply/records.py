"""Reads records: a page's or an item's own fields, those that it shares, and its objects."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.choosing import Found
from orepipe.miners.wrappers.apply.field_reader import FieldReader, Reading
from orepipe.miners.wrappers.apply.items import ItemFinder
from orepipe.miners.wrappers.apply.links import absolute, reads_links
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.apply.reading import text_at
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import Field, FieldSpec, Groups, Layout, Listing, Rule

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.pins import SelectablePage


Schema = Mapping[str, FieldSpec]


class Scope(PageView):
    """A page, or a copy of a part of it. Its nodes from 1 on are `origins` of the `outer` scope."""

    outer: "Scope | None" = None
    origins: Sequence[int] = ()

    def inner(self, index: PageIndex, origins: Sequence[int]) -> "Scope":
        scope = Scope(index, self.styled, self.base_url)
        scope.outer, scope.origins = self, origins
        return scope

    @property
    def page(self) -> "Scope":
        return self.outer.page if self.outer else self

    def on_page(self, node: int) -> int:
        if self.outer is None:
            return node
        parent = self.outer.index.packed.parent
        return self.outer.on_page(self.origins[node - 1] if node else parent(self.origins[0]))

    @cached_property
    def selectable(self) -> "SelectablePage":
        from orepipe.miners.wrappers.apply.pins import SelectablePage

        return SelectablePage(self.index)


class Trace(NamedTuple):
    """Where a field was read. One whose values are objects has traces for each of them."""

    found: Found
    scope: Scope
    css: str = ""
    objects: Sequence["Item"] | None = None


class Item(NamedTuple):
    """A record as it was read. `traces` is empty unless they were asked for."""

    reading: Reading
    scope: Scope
    traces: dict[str, Trace]


class RecordReader:
    """`schema` describes the fields of this level, and `pinned` names those that it selects."""

    def __init__(
        self,
        fields: Mapping[str, Field],
        objects: Mapping[str, Listing],
        schema: Schema,
        pinned: Sequence[str],
    ) -> None:
        self._fields = FieldReader(fields)
        self._count = len(fields)
        self._pins = {name: schema[name].css for name in pinned}
        self._objects = {}
        for name, listing in objects.items():
            inner = schema[name].fields if name in schema else {}
            self._objects[name] = ListReader(listing, inner, [n for n in inner if inner[n].css])

    def read(self, scope: Scope, is_traced: bool) -> Item:
        located: dict[str, Found] = {}
        reading = self._fields.read(scope, located if is_traced else None)
        traces = {name: Trace(found, scope) for name, found in located.items()}
        if self._pins or self._objects:
            more = {name: _pinned(css, scope) for name, css in self._pins.items()}
            more |= {n: _objects(each, scope, is_traced) for n, each in self._objects.items()}
            # A list of objects is often empty, and that says nothing against its record.
            scores = [t.found.score for t in more.values() if t.css or t.found.values]
            score = (reading.score * self._count + sum(scores)) / (self._count + len(scores) or 1)
            values = reading.values | {name: each.found.values for name, each in more.items()}
            reading = reading._replace(
                values=values, score=score, total=reading.total + sum(scores)
            )
            traces |= more if is_traced else {}
        return Item(reading, scope, traces)


class ListReader:
    def __init__(self, listing: Listing, schema: Schema, pinned: Sequence[str] = ()) -> None:
        self._layout = None if listing.layout == Layout() else listing.layout
        self._finder = ItemFinder(listing.items) if listing.items else None
        self._records = RecordReader(listing.item_fields, listing.item_objects, schema, pinned)
        self._groups = {name: (each, ListReader(each, {})) for name, each in listing.groups.items()}

    def read(self, scope: Scope, is_traced: bool) -> list[Item]:
        if self._layout:
            from orepipe.miners.wrappers.apply.layouts import laid_out

            index, origins = laid_out(scope.index, self._layout)
            scope = scope if index is scope.index else scope.inner(index, origins[1:])
        items = (self._records.read(each, is_traced) for each in self._scopes(scope))
        kept = [item for item in items if not is_stray(item.reading)]
        if not (self._groups and self._finder):
            return kept
        headings = {
            name: _Headings(scope.index, name, groups, reader.read(scope, is_traced))
            for name, (groups, reader) in self._groups.items()
        }
        apart = {start for each in headings.values() for start in each.apart}
        return [_shared(item, headings) for item in kept if item.scope.origins[0] not in apart]

    def _scopes(self, scope: Scope) -> Iterator[Scope]:
        if self._finder is None:
            yield scope
            return
        for start, index in self._finder.items(scope):
            yield scope.inner(index, range(start, start + len(index.packed) - 1))


def is_stray(reading: Reading) -> bool:
    return reading.total < tuned.STRAY_TOTAL and reading.score < tuned.STRAY_SCORE


class _Headings:
    def __init__(self, index: PageIndex, name: str, groups: Groups, items: Sequence[Item]) -> None:
        self.is_below = groups.is_below
        self._parent = index.packed.parent
        self.items = {
            each.scope.origins[0]: each
            for each in items
            if each.scope.index is not index and each.reading.values.get(name)
        }
        # Those that cannot be records themselves.
        self.apart = () if groups.is_inline else self.items.keys()
        self._by_container: dict[int, list[int]] = {}
        for start in self.items:
            container = start
            for _ in range(groups.reach):
                if not (container := self._parent(container)):
                    break
            self._by_container.setdefault(container, []).append(start)

    def of(self, item: int) -> int | None:
        """Where its heading starts: the nearest in the lowest element that holds both."""
        node = item
        while node >= 0:
            starts = self._by_container.get(node, ())
            at = bisect_left(starts, item) if self.is_below else bisect_right(starts, item) - 1
            if 0 <= at < len(starts):
                return starts[at]
            node = self._parent(node)
        return None


def _shared(item: Item, headings: Mapping[str, _Headings]) -> Item:
    """Outer headings come first. A new one ends the inner heading that stands before it."""
    outer = 0
    for name, each in headings.items():
        start = each.of(item.scope.origins[0])
        if start is None or start < outer:
            continue
        outer = outer if each.is_below else start
        item.reading.values[name] = list(each.items[start].reading.values[name])
        item.traces.update(each.items[start].traces)
    return item


def _pinned(css: str, scope: Scope) -> Trace:
    """An item has those of the page's matches that lie within it."""
    page = scope.page
    matches = page.selectable.matches(css)
    nodes = matches if scope is page else map(scope.on_page, range(1, len(scope.index.packed)))
    values, places = [], []
    for node in nodes:
        for source in matches.get(node, ()):
            if value := text_at(page.index, node, source):
                rule = Rule(source, {}, 0.0)
                is_link = page.base_url and reads_links(rule)
                values.append(absolute(page.base_url or "", value) if is_link else value)
                places.append((node, rule))
    return Trace(Found(values, float(bool(values)), Field([]), places), page, css)


def _objects(reader: ListReader, scope: Scope, is_traced: bool) -> Trace:
    items = reader.read(scope, is_traced)
    values: list[Any] = [item.reading.values for item in items]
    score = sum(item.reading.score for item in items) / max(1, len(items))
    return Trace(Found(values, score, Field([])), scope, objects=items)
