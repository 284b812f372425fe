"""Applies a wrapper to pages."""

from collections.abc import Iterator
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.trees.packed import SCRIPTS, PackedTree
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.field_reader import FieldReader, Reading
from orepipe.miners.wrappers.apply.items import ItemFinder
from orepipe.miners.wrappers.apply.links import base_of
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.apply.reading import IMAGE_ATTRIBUTES
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.features.word_hashes import word_of
from orepipe.miners.wrappers.model import Template, Values, Wrapper

_CONFIDENCE = attrgetter("confidence")


class Record(NamedTuple):
    fields: Values
    confidence: float
    index: int | None = None  # type: ignore[assignment]  # of an item on its page, from 0


class Extraction(NamedTuple):
    """One record for a page, or one for each item of a list page."""

    records: list[Record]
    confidence: float


class Extractor:
    """A page below `min_confidence` gets empty fields. `base_url` makes links absolute."""

    def __init__(
        self, wrapper: Wrapper, min_confidence: float | Fraction = 0.0, base_url: str | None = None
    ) -> None:
        self.wrapper = checks.instance(wrapper, "wrapper", Wrapper)
        self.min_confidence = float(checks.SHARE(min_confidence, "min_confidence"))
        self.base_url = checks.optional(checks.url)(base_url, "base_url")
        self.attributes = sorted(set(_attributes_read_by(wrapper)))
        self._readers = [_TemplateReader(template) for template in wrapper.templates]

    def __reduce__(self) -> tuple[type["Extractor"], tuple[Wrapper, float, str | None]]:
        return Extractor, (self.wrapper, self.min_confidence, self.base_url)

    def extract(self, page: PackedTree | Tree) -> Extraction:
        if not isinstance(page, PackedTree | Tree):
            raise checks.wrong("page", "a tree, as html_page gives", page)
        index = PageIndex(page)
        base_url = self.base_url and base_of(index.packed, self.base_url)
        readings = [reader.read(index, base_url) for reader in self._readers]
        records, confidence = max(readings, key=_CONFIDENCE)
        if confidence < self.min_confidence:
            records = _nothing(confidence).records
        names = self.wrapper.field_names
        padded = [
            Record({name: fields.get(name, []) for name in names}, own, at)
            for fields, own, at in records
        ]
        return Extraction(padded, confidence)


class _TemplateReader:
    def __init__(self, template: Template) -> None:
        self._texts = [*{*map(word_of, template.texts)}]
        self._attributes = [*{*map(word_of, template.attributes)}]
        self._styles = len(template.attributes)
        self._landmarks = (
            tuned.TEXT_WEIGHT * len(template.texts) + self._styles + tuned.FIELDS_WEIGHT
        )
        self._fields = FieldReader(template.fields)
        self._finder = ItemFinder(template.items) if template.items else None
        self._item_fields = FieldReader(template.item_fields)

    def read(self, index: PageIndex, base_url: str | None) -> Extraction:
        texts, kept = index.count_landmarks(self._texts, self._attributes)
        found = tuned.TEXT_WEIGHT * texts + kept
        if found + tuned.FIELDS_WEIGHT < tuned.FOREIGN * self._landmarks:
            return _nothing(0.0)
        styled = kept / self._styles if self._styles else 1.0
        records = list(self._records(PageView(index, styled, base_url)))
        score = sum(map(_CONFIDENCE, records)) / max(1, len(records))
        familiarity = (found + tuned.FIELDS_WEIGHT * score) / self._landmarks
        scale = min(1.0, familiarity / tuned.FAMILIAR)
        if familiarity < tuned.FOREIGN:
            return _nothing(round(score * scale, 2))
        scaled = [Record(fields, round(own * scale, 2), at) for fields, own, at in records]
        return Extraction(scaled, round(score * scale, 2))

    def _records(self, page: PageView) -> Iterator[Record]:
        own = self._fields.read(page)
        if self._finder is None:
            yield Record({}, 0.0) if _is_stray(own) else Record(own.values, own.score)
            return
        views = (PageView(item, page.styled, page.base_url) for item in self._finder.items(page))
        readings = (each for each in map(self._item_fields.read, views) if not _is_stray(each))
        for at, reading in enumerate(readings):
            yield Record(own.values | reading.values, reading.score, at)


def _attributes_read_by(wrapper: Wrapper) -> Iterator[str]:
    yield from ("class", "id", "href")  # the last for <base>
    for template in wrapper.templates:
        words = list(template.attributes)
        for rule in template.rules:
            words += [feature.partition(": ")[2] for feature in rule.clues]
            if rule.source.startswith("@"):
                yield from (
                    IMAGE_ATTRIBUTES if rule.source[1:] in IMAGE_ATTRIBUTES else [rule.source[1:]]
                )
        if any(each.json for field in template.all_fields for each in field.sources):
            yield from (SCRIPTS, "type")
        # A name can have "=" as its first letter only.
        yield from (word[: word.index("=", 1)] for word in words if "=" in word[1:])


def _nothing(confidence: float) -> Extraction:
    return Extraction([Record({}, confidence)], confidence)


def _is_stray(reading: Reading) -> bool:
    return reading.total < tuned.STRAY_TOTAL and reading.score < tuned.STRAY_SCORE
