"""Applies a wrapper to pages."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.trees.packed import SCRIPTS, PackedTree
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.choosing import EVEN_CHANCE
from orepipe.miners.wrappers.apply.dead_fields import Gaps, StandIns, gaps_in
from orepipe.miners.wrappers.apply.links import absolute, base_of
from orepipe.miners.wrappers.apply.reading import IMAGE_ATTRIBUTES
from orepipe.miners.wrappers.apply.records import (
    Item,
    ListReader,
    RecordReader,
    Schema,
    Scope,
    is_stray,
)
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.model import Layout, Template, Wrapper

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.explaining import Explainer
    from orepipe.miners.wrappers.apply.typed import Doubt


class Record(NamedTuple):
    """Each field has a list: of texts, or of objects that have such fields."""

    fields: dict[str, list[Any]]
    confidence: float
    index: int | None = None  # type: ignore[assignment]  # of an item on its page, from 0
    explain: dict[str, Any] | None = None


class Extraction(NamedTuple):
    """One record for a page, or one for each item of a list page, and what a `FieldWatch` needs."""

    records: list[Record]
    confidence: float
    gaps: Gaps
    stand_ins: StandIns


class PageReading(NamedTuple):
    """A page under one template. `own` is None for a page that is not of it."""

    template: Template
    confidence: float
    own: Item | None = None
    items: list[Item] | None = None  # of a list page
    scale: float = 0.0  # of their scores
    likeness: float = 0.0  # of the page to the template, counted in landmarks


class Extractor:
    """A page below `min_confidence` gets empty fields. `base_url` makes links absolute."""

    def __init__(
        self,
        wrapper: Wrapper,
        min_confidence: float | Fraction = 0.0,
        base_url: str | None = None,
        *,
        explain: bool = False,
    ) -> None:
        self.wrapper = checks.instance(wrapper, "wrapper", Wrapper)
        self.min_confidence = float(checks.SHARE(min_confidence, "min_confidence"))
        self.base_url = checks.optional(checks.url)(base_url, "base_url")
        self.explain = checks.flag(explain, "explain")
        self._readers = [_TemplateReader(each, wrapper.schema) for each in wrapper.templates]
        classes = (own for each in wrapper.templates for own in each.example_classes)
        self._classes = {name: word_of(name) for own in classes for name in own}
        self._is_plain = not any(
            each.fields or each.type == "url" for each in wrapper.schema.values()
        )
        of_base = ["href"] if base_url or not self._is_plain else []
        self.attributes = sorted({"class", "id", *of_base, *_attributes_read_by(wrapper)})

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.wrapper, self.min_confidence, self.base_url
        return partial(Extractor, explain=self.explain), arguments

    def extract(self, page: PackedTree | Tree) -> Extraction:
        reading = self.read(page, self.explain)
        records = list(self._records(reading))
        # A page with no values at all is counted against the minimum, and not for each field.
        is_counted = not self.min_confidence or any(any(r.fields.values()) for r in records)
        required = reading.template.required if is_counted else ()
        gaps = gaps_in([record.fields for record in records], required)
        confidence = reading.confidence
        parts = reading.own, *(reading.items or ())
        if records and any(each and each.reading.is_suspect for each in parts):
            confidence = round(sum(each.confidence for each in records) / len(records), 2)
        if confidence < self.min_confidence:
            explain = records[0].explain if records else None
            records = [Record(self._padded({}, self.wrapper.schema), confidence, None, explain)]
        return Extraction(records, confidence, gaps, dict(_stand_ins(reading)))

    def flat(
        self, record: Record, on_doubt: Callable[["Doubt"], object] | None = None
    ) -> dict[str, Any]:
        """Typed values, with one or None for a field whose examples had one.

        A text with no one reading as its type gives None, and a warning or a call of `on_doubt`.
        """
        from orepipe.miners.wrappers.apply.typed import flattened, warn

        fields = checks.instance(record, "record", Record).fields
        return flattened(fields, self.wrapper.schema, on_doubt or warn)

    def read(self, page: PackedTree | Tree, is_traced: bool) -> PageReading:
        """Under the template that fits best, before the records are put together."""
        if not isinstance(page, PackedTree | Tree):
            raise checks.wrong("page", "a tree, as html_page gives", page)
        index = PageIndex(page)
        base_url = self.base_url and base_of(index.packed, self.base_url)
        readings = [reader.read(index, base_url, is_traced) for reader in self._readers]
        if any(e.template.example_classes and e.confidence and e.own for e in readings):
            count = index.count_landmarks
            classes = {name for name, word in self._classes.items() if any(count([], [word]))}
            return max(readings, key=partial(_nearness, classes))
        best = max(readings, key=attrgetter("confidence"))
        # A few cards on a detail page are read as surely as a list, so confidence cannot decide.
        rivals = [each for each in readings if (each.items is None) != (best.items is None)]
        rival = max(rivals, key=attrgetter("confidence"), default=best)
        return rival if rival.confidence and rival.likeness > best.likeness > 0 else best

    def _records(self, reading: PageReading) -> Iterator[Record]:
        schema, own = self.wrapper.schema, reading.own
        if own is None:
            yield Record(self._padded({}, schema), reading.confidence, None, self._explained({}))
            return
        base = "" if self._is_plain else own.scope.base_url or _own_base(own.scope.index.packed)
        for at, item in [(None, own)] if reading.items is None else enumerate(reading.items):
            # In a mean, the other fields would hide a suspect one.
            most = EVEN_CHANCE if own.reading.is_suspect or item.reading.is_suspect else 1.0
            yield Record(
                self._padded(own.reading.values | item.reading.values, schema, base),
                round(min(most, item.reading.score * reading.scale), 2),
                at,
                self._explained(own.traces | item.traces),
            )

    def _padded(self, values: Mapping[str, Any], schema: Schema, base: str = "") -> dict[str, Any]:
        """With every field, in the wrapper's order, and with addresses made absolute."""
        fields = {name: values.get(name, []) for name in schema}
        for name, spec in () if self._is_plain else schema.items():
            if spec.fields:
                fields[name] = [self._padded(each, spec.fields, base) for each in fields[name]]
            elif spec.type == "url":
                fields[name] = [absolute(base, each) for each in fields[name]]
        return fields

    def _explained(self, traces: Mapping[str, Any]) -> dict[str, Any] | None:
        return self._explainer.explained(traces, self.wrapper.schema) if self.explain else None

    @cached_property
    def _explainer(self) -> "Explainer":
        from orepipe.miners.wrappers.apply.explaining import Explainer

        return Explainer()


class _TemplateReader:
    def __init__(self, template: Template, schema: Schema) -> None:
        self._template = template
        self._texts = [*{*map(word_of, template.texts)}]
        self._attributes = [*{*map(word_of, template.attributes)}]
        self._styles = len(template.attributes)
        self._landmarks = (
            tuned.TEXT_WEIGHT * len(template.texts) + self._styles + tuned.FIELDS_WEIGHT
        )
        pins = [name for name, spec in schema.items() if spec.css]
        of_items = [name for name in pins if template.items and schema[name].per_item]
        own = [name for name in pins if name not in of_items]
        self._own = RecordReader(template.fields, template.objects, schema, own)
        self._items = ListReader(template, schema, of_items) if template.items else None

    def read(self, index: PageIndex, base_url: str | None, is_traced: bool) -> PageReading:
        texts, kept = index.count_landmarks(self._texts, self._attributes)
        found = tuned.TEXT_WEIGHT * texts + kept
        if found + tuned.FIELDS_WEIGHT < tuned.FOREIGN * self._landmarks:
            return PageReading(self._template, 0.0)
        page = Scope(index, kept / self._styles if self._styles else 1.0, base_url)
        own = self._own.read(page, is_traced)
        items = self._items.read(page, is_traced) if self._items else None
        if items is None and is_stray(own.reading):
            return PageReading(self._template, 0.0)
        scores = [each.reading.score for each in ([own] if items is None else items)]
        score = sum(scores) / max(1, len(scores))
        familiarity = (found + tuned.FIELDS_WEIGHT * score) / self._landmarks
        scale = min(1.0, familiarity / tuned.FAMILIAR)
        if familiarity < tuned.FOREIGN:
            return PageReading(self._template, round(score * scale, 2))
        # The landmarks that it lacks count only as a share, since they may be an example's data.
        share = found / max(1.0, self._landmarks - tuned.FIELDS_WEIGHT)
        likeness = found + tuned.FIELDS_WEIGHT * (score + share)
        return PageReading(self._template, round(score * scale, 2), own, items, scale, likeness)


def _stand_ins(reading: PageReading) -> Iterator[tuple[str, tuple[str, int]]]:
    template, own = reading.template, [reading.own] if reading.own else []
    for fields, items in ((template.fields, own), (template.item_fields, reading.items or [])):
        for name in filter(fields.__contains__, template.required):
            if texts := _unlike_texts(name, items):
                is_stand_in = len(set(texts)) == 1 and texts[0] != fields[name].example
                yield name, (texts[0] * is_stand_in, len(texts))


def _unlike_texts(name: str, items: list[Item]) -> list[str]:
    """For each record that has the field, its values, or "" if they stand as in the examples."""
    readings = (item.reading for item in items if item.reading.values[name])
    return [" | ".join(each.values[name]) if name in each.unlike else "" for each in readings]


def _nearness(classes: set[str], reading: PageReading) -> tuple[bool, bool, float, float]:
    """A template with a few plain fields reads any page surely, so the nearest example decides.

    An optional block can outweigh the other classes, so the fields must be there first.
    """
    values = reading.own.reading.values if reading.own else {}
    found = [bool(values[name]) for name in reading.template.required if name in values]
    shares = (
        len(classes.intersection(own)) / max(1, len(classes.union(own)))
        for own in reading.template.example_classes
    )
    has_most = 2 * sum(found) > len(found) or not found
    return (
        bool(reading.confidence and reading.own),
        has_most,
        max(shares, default=0.0),
        reading.likeness,
    )


def _own_base(page: PackedTree) -> str:
    """A page from an archive has its address as its id."""
    return base_of(page, page.id if str(page.id).startswith(("http://", "https://")) else "")


def _selectors_in(schema: Schema) -> Iterator[str]:
    for spec in schema.values():
        yield from [spec.css] if spec.css else _selectors_in(spec.fields)


def _attributes_read_by(wrapper: Wrapper) -> Iterator[str]:
    for selector in _selectors_in(wrapper.schema):
        from orepipe.miners.wrappers.apply.pins import attributes_in

        yield from attributes_in(selector)
    for template in wrapper.templates:
        if any(each.layout != Layout() for each in template.listings):
            yield from ("rowspan", "colspan")
        words = list(template.attributes)
        for rule in template.rules:
            words += [feature.partition(": ")[2] for feature in rule.clues]
            yield from ["style"] * rule.shuns_former
            if rule.source.startswith("@"):
                yield from (
                    IMAGE_ATTRIBUTES if rule.source[1:] in IMAGE_ATTRIBUTES else [rule.source[1:]]
                )
        if any(each.json for field in template.all_fields for each in field.sources):
            yield from (SCRIPTS, "type")
        # A name can have "=" as its first letter only.
        yield from (word[: word.index("=", 1)] for word in words if "=" in word[1:])
