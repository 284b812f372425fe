"""A page, or an item of a list, as the learner sees it, and the places where a value stands."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise
from math import log

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.marking import PageText, common_ancestor
from orepipe.miners.trees.tree import TEXT, Tree, fold
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.apply.links import absolute
from orepipe.miners.wrappers.apply.ranking import PageView
from orepipe.miners.wrappers.apply.reading import COLONS, LONGEST_LABEL, text_at
from orepipe.miners.wrappers.features.extractor import FeatureExtractor
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.learn.json_paths import LINK, JsonIndex, Start
from orepipe.miners.wrappers.learn.matching import letters, search_keys
from orepipe.miners.wrappers.learn.spans import ValueSpan, find_span
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, JsonPath

Fields = Mapping[str, Sequence[str]]

# A value may stand thousands of times on a page. This many of each sort of place are looked at.
MAX_PLACES = 200
_LABEL_TAGS = ("th", "dt", "label")
_HEADINGS = ("h1", "h2", "h3", "h4")
_LABEL_CLASS = re.compile(r"label|\bkey\b|\blbl", re.IGNORECASE)
# What ends a clause, so that a label may start after it: "Added in 2019 | Level: 2".
_CLAUSE_END = re.compile(r"[|,;.(·•]|\s[-–—]\s")


def _alphabetic(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))


def _marks(text: str) -> int:
    return len(re.findall(r"[^\w\s]", text))


class ExamplePage:
    """A field that `fields` does not name is unknown here, and one with no values is absent."""

    def __init__(
        self,
        index: PageIndex,
        spellings: dict[int, str],
        fields: Fields,
        records: Sequence[Fields] = (),
    ) -> None:
        self.tree: Tree = index.packed.unpacked()
        self.fields = fields
        self.is_example = bool(fields or records)
        self.is_item = self.tree.labels[0] != "html"
        self._values = {
            letters(value) or value
            for each in (fields, *records)
            for values in each.values()
            for value in values
        }
        self._value_letters = [each for each in map(_alphabetic, self._values) if len(each) > 3]
        self.spellings = spellings
        self.index = index
        self.view = PageView(index)
        self._places: dict[tuple[str, ...], list[Place]] = {}
        self._json_paths: dict[str, dict[JsonPath, Start]] = {}
        self.extractor = FeatureExtractor(index)
        # The pages of its template, itself among them.
        self.cluster: list[ExamplePage] = [self]
        self._frequencies: dict[bool, dict[int, int]] = {}

    def frequencies(self, source: str) -> dict[int, int]:
        elements = source != TEXT_NODE
        if elements not in self._frequencies:
            self._frequencies[elements] = self.extractor.frequencies(elements)
        return self._frequencies[elements]

    def rarity(self, holders: float, source: str) -> float:
        """1 for a feature that one node has, and near 0 for one that all have."""
        nodes = len(self.text_nodes) if source == TEXT_NODE else self._elements
        return max(0.0, 1 - log(max(1, holders)) / log(nodes + 2))

    @cached_property
    def text_nodes(self) -> list[int]:
        return self.index.candidates(False)

    def texts_before(self, node: int) -> int:
        """A measure of position that does not depend on the page's white space."""
        return bisect_left(self.text_nodes, node)

    def lead(self, node: int) -> str:
        """The last text before the node that is more than a mark, such as a label's colon."""
        at = self.texts_before(node)
        texts = map(self.index.packed.text, reversed(self.text_nodes[max(0, at - 2) : at]))
        return next(filter(letters, texts), "")

    @cached_property
    def paths(self) -> list[int]:
        """Two nodes, of any pages, have one number if the tags from the root down are the same."""
        paths: list[int] = []
        for label, parent in zip(self.tree.labels, self.tree.parents, strict=True):
            paths.append(hash((paths[parent] if paths else 0, label)))
        return paths

    @cached_property
    def words(self) -> Counter[int]:
        return Counter(chain(self.index.phrases, self.index.attributes))

    @cached_property
    def labels(self) -> dict[int, float]:
        """How sure it is, from this page alone, that phrases are labels."""
        labels: dict[int, float] = {}
        names = {*map(letters, self.fields)} - {""}  # people name a field after its label
        for node, following in pairwise([*self.text_nodes, 0]):
            text = fold(self.index.packed.text(node))
            if len(text) > LONGEST_LABEL or self.is_value(text):
                continue
            after = self.index.packed.text(following)
            if text.endswith(COLONS) or after.lstrip().startswith(COLONS) or letters(text) in names:
                sureness = 1.0
            else:
                parent = self.tree.parents[node]
                sureness = max(map(self._label_look, (parent, max(0, self.tree.parents[parent]))))
                sureness *= tuned.LABEL_DIGIT_SCALE if any(map(str.isdigit, text)) else 1
            phrase = self.index.phrase_of(node)
            labels[phrase] = max(sureness, labels.get(phrase, 0.0))
        return labels

    def as_typed(self, text: str) -> str:
        """Where the example has words but no capital, it was typed, and case tells nothing."""
        return text.lower() if self._is_caseless else text

    @cached_property
    def _is_caseless(self) -> bool:
        words = [value for each in self.fields.values() for value in each if not LINK.match(value)]
        return any(" " in each for each in words) and "".join(words).islower()

    def is_short(self, name: str) -> bool:
        """Whether the field has one value, so short that it may stand anywhere by chance."""
        values = self.fields[name]
        return len(values) == 1 and len(letters(values[0])) < tuned.CHANCE_LETTERS

    def is_value(self, text: str) -> bool:
        return (letters(text) or text) in self._values

    def is_in_a_value(self, spelling: str) -> bool:
        part = letters(spelling) or spelling
        return any(part in value and 2 * len(part) >= len(value[:40]) for value in self._values)

    def echoes_a_value(self, attribute: str) -> bool:
        """As `href=/ann-lee` does for "Ann Lee"."""
        own = _alphabetic(attribute)
        return any(each in own for each in self._value_letters)

    def is_its_own(self, word: int) -> bool:
        """Whether its cluster show that a phrase or an attribute is data."""
        is_shared = any(word in page.words for page in self.cluster if page is not self)
        return len(self.cluster) > 1 and word in self.words and not is_shared

    def places(self, name: str, values: Sequence[str]) -> list["Place"]:
        """Where the first of the values stands, in any form."""
        if not (places := self.places_if_any(values)):
            cause = f"{values[0]!r}, a value of {name}, is not on the page {self.tree.id}"
            raise DataError(cause, self._advice(values[0]), file=self.tree.id)
        return places

    def places_if_any(self, values: Sequence[str]) -> list["Place"]:
        if (key := tuple(values)) not in self._places:
            self._places[key] = self._found(values)
        return self._places[key]

    def _found(self, values: Sequence[str]) -> list["Place"]:
        places = [
            Place(self, node, source, span)
            for node, source in self._holders(values[0])
            if (span := find_span(text_at(self.index, node, source), values))
        ]
        typed = self.as_typed(values[0])
        # Where "C++" stands as it was typed, "C" is something else.
        exact = [place for place in places if self.as_typed(place.span.values[0]) == typed]
        is_settled = any(each.span.is_whole and each.source[0] != "@" for each in exact)
        if is_settled or self._has_link(values[0]):
            places = exact
        elif any(each.source[0] != "@" and not each.span.splits_a_word for each in exact):
            # People leave punctuation out, but add none: "git-add" was not copied from "git add".
            places = [each for each in places if _marks(each.span.values[0]) >= _marks(values[0])]
        return [place for place in places if not place.span.splits_a_word] or places

    def check(self, name: str, value: str) -> None:
        """Raises DataError for a value that is in neither the markup nor the JSON."""
        if not (self.places_if_any([value]) or self.json_index.holding(value)):
            self.places(name, [value])

    def json_paths(self, name: str) -> dict[JsonPath, Start]:
        if name not in self._json_paths:
            values = self.fields[name]
            self._json_paths[name] = self.json_index.paths(
                values, any(map(self._has_link, values[:1]))
            )
        return self._json_paths[name]

    @cached_property
    def json_index(self) -> JsonIndex:
        return JsonIndex(self.view.scripts)

    def _has_link(self, value: str) -> bool:
        """Where the link "/Elm" stands whole and as it was typed, "Elm" is something else."""
        return bool(LINK.match(value)) and value in self._whole_texts

    @cached_property
    def _whole_texts(self) -> set[str]:
        attributes = (text for each in self.tree.attrs or () for text in (each or {}).values())
        texts = map(self.index.packed.text, self.text_nodes)
        stated = (leaf.text for leaf, _ in self.json_index.leaves)
        return set(map(str.strip, chain(attributes, texts, stated)))

    def _advice(self, value: str) -> str:
        for attributes in self.tree.attrs or () if "://" in value else ():
            for link in (attributes or {}).values():
                if len(link) > 1 and absolute(value, link) == value:
                    return f"give the link as the page has it, {link!r}, and apply with --base-url"
        nearest = self._text.nearest(value)
        return f"the nearest text is {nearest!r}" if nearest else "the page has no text"

    def _holders(self, value: str) -> list[tuple[int, str]]:
        texts, keys = self.tree.texts or [], search_keys(value)
        text, ends = self._letters
        spans = (
            [bisect_right(ends, at) for at in (hit.start(), hit.end() - 1)]
            for key in keys
            for hit in re.finditer(re.escape(key), text)
        )
        holding = {common_ancestor(self.tree, span) for span in spans} | {
            *self._text.holding(value)
        }
        shortest = sorted(holding, key=lambda node: (len(texts[node] or value), node))
        # However many shorter texts there are, one near the name of the value's field is kept.
        names = [letters(name) for name, own in self.fields.items() if value in own[:1]]
        near = ((n, letters(self.lead(n) + (texts[n] or ""))) for n in shortest[MAX_PLACES:])
        named = [node for node, own in near if any(name in own for name in names)]
        in_text = [
            (node, TEXT_NODE if self.tree.labels[node] == TEXT else ELEMENT)
            for node in sorted({*shortest[:MAX_PLACES], *named[:MAX_PLACES]})
        ]
        in_attributes = [
            (node, source)
            for key in keys or [value]
            for node, source, own in self._attributes
            if key in own
        ]
        return in_text + list(dict.fromkeys(in_attributes))[:MAX_PLACES]

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """Those of all its texts in a row, and where each node's end."""
        pieces = [""] * len(self.tree)
        for node in self.text_nodes:
            pieces[node] = letters(self.index.packed.text(node))
        return "".join(pieces), list(accumulate(map(len, pieces)))

    @cached_property
    def _attributes(self) -> list[tuple[int, str, str]]:
        return [
            (node, f"@{name}", letters(text) or text)
            for node, attributes in enumerate(self.tree.attrs or ())
            for name, text in (attributes or {}).items()
        ]

    def _label_look(self, element: int) -> float:
        if _LABEL_CLASS.search(self.index.packed.attribute(element, "class")):
            return tuned.LABEL_CLASS
        return tuned.LABEL_TAG * (self.tree.labels[element] in _LABEL_TAGS)

    @cached_property
    def _elements(self) -> int:
        return len(self.tree) - self.tree.labels.count(TEXT)

    @cached_property
    def _text(self) -> PageText:
        return PageText(self.tree)


@dataclass(frozen=True, eq=False)
class Place:
    page: ExamplePage
    node: int
    source: str
    span: ValueSpan

    @cached_property
    def features(self) -> set[int]:
        return self.page.extractor.features(self.node)

    @property
    def element(self) -> int:
        return self.page.tree.parents[self.node] if self.source == TEXT_NODE else self.node

    @property
    def tag(self) -> str:
        return self.page.tree.labels[self.element]

    @property
    def outer_tag(self) -> str:
        return self.page.tree.labels[max(0, self.page.tree.parents[self.element])]

    @property
    def heading(self) -> str:
        """The tag of the heading that it stands in, if any."""
        return next((tag for tag in (self.tag, self.outer_tag) if tag in _HEADINGS), "")

    def is_labelled(self, name: str) -> bool:
        """Whether `name` is the label right before it, in its own text or in an earlier one."""
        before = self.span.text[: self.span.start]
        clauses = _CLAUSE_END.split(before if letters(before) else self.page.lead(self.node))
        label = next(filter(None, map(letters, reversed(clauses))), None)
        return label == letters(name) and not self.source.startswith("@")

    def as_element(self) -> "Place":
        """The same value, read from the whole of the element that holds it."""
        text = text_at(self.page.index, self.element, ELEMENT)
        span = find_span(text, self.span.values)
        return Place(self.page, self.element, ELEMENT, span) if span else self
