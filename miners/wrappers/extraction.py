# cython: language_level=3, annotation_typing=False, wraparound=True, boundscheck=True
"""Applies a wrapper to pages."""

from collections.abc import Iterator
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.items import ItemFinder
from orepipe.miners.wrappers.links import base_of
from orepipe.miners.wrappers.model import Template, Values, Wrapper
from orepipe.miners.wrappers.scoring import FieldReader, Reading, Sight
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Index
from orepipe.miners.wrappers.words import word_of

# A page that is less familiar is another site's. From the second on, it costs no confidence.
FOREIGN = 0.25
FAMILIAR = 0.6
# Other sites use the same class names more often than the same texts.
TEXT_WEIGHT = 1.5
# The fields' own score counts as this many landmarks, which matters where a page has few.
FIELDS_WEIGHT = 6
# With less than this much of one field, a page is some other page of the site, and an item is a
# heading or an advertisement.
LEAST_TOTAL = 0.5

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
        survey = Survey(page)
        base_url = self.base_url and base_of(survey.page, self.base_url)
        readings = [reader.read(survey, base_url) for reader in self._readers]
        records, confidence = max(readings, key=_CONFIDENCE)
        if confidence < self.min_confidence:
            records = _nothing(confidence).records
        names = self.wrapper.field_names
        padded = [
            Record({name: fields.get(name, []) for name in names}, own, index)
            for fields, own, index in records
        ]
        return Extraction(padded, confidence)


class _TemplateReader:
    def __init__(self, template: Template) -> None:
        self._texts = Index([*map(word_of, template.texts)])
        self._attributes = Index([*map(word_of, template.attributes)])
        self._styles = len(template.attributes)
        self._landmarks = TEXT_WEIGHT * len(template.texts) + self._styles + FIELDS_WEIGHT
        self._fields = FieldReader(template.fields)
        self._finder = ItemFinder(template.items) if template.items else None
        self._item_fields = FieldReader(template.item_fields)

    def read(self, survey: Survey, base_url: str | None) -> Extraction:
        kept = self._attributes.count_attributes(survey)
        found = TEXT_WEIGHT * self._texts.count_phrases(survey) + kept
        if found + FIELDS_WEIGHT < FOREIGN * self._landmarks:
            return _nothing(0.0)
        styled = kept / self._styles if self._styles else 1.0
        records = list(self._records(Sight(survey, styled, base_url)))
        score = sum(map(_CONFIDENCE, records)) / max(1, len(records))
        familiarity = (found + FIELDS_WEIGHT * score) / self._landmarks
        scale = min(1.0, familiarity / FAMILIAR)
        if familiarity < FOREIGN:
            return _nothing(round(score * scale, 2))
        scaled = [Record(fields, round(own * scale, 2), index) for fields, own, index in records]
        return Extraction(scaled, round(score * scale, 2))

    def _records(self, page: Sight) -> Iterator[Record]:
        own = self._fields.read(page)
        if self._finder is None:
            yield Record({}, 0.0) if _is_stray(own) else Record(own.values, own.score)
            return
        sights = (Sight(item, page.styled, page.base_url) for item in self._finder.items(page))
        readings = (each for each in map(self._item_fields.read, sights) if not _is_stray(each))
        for index, reading in enumerate(readings):
            yield Record(own.values | reading.values, reading.score, index)


def _attributes_read_by(wrapper: Wrapper) -> Iterator[str]:
    yield from ("class", "id", "href")  # the last for <base>
    for template in wrapper.templates:
        words = list(template.attributes)
        for rule in template.rules:
            words += [clue.partition(": ")[2] for clue in rule.clues]
            if rule.source.startswith("@"):
                yield rule.source[1:]
        # A name can have "=" as its first letter only.
        yield from (word[: word.index("=", 1)] for word in words if "=" in word[1:])


def _nothing(confidence: float) -> Extraction:
    return Extraction([Record({}, confidence)], confidence)


def _is_stray(reading: Reading) -> bool:
    return reading.total < LEAST_TOTAL and reading.score < LEAST_TOTAL / 2
