"""Proposes CSS and XPath queries for a node of a page. Trying them shows which ones hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import islice, product
from typing import NamedTuple

from orepipe.miners.trees.tree import TEXT, fold
from orepipe.miners.wrappers.apply.layouts import cells_of
from orepipe.miners.wrappers.apply.reading import children
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE

# These bound the queries for one node.
MAX_LEVELS = 10
MAX_NAMES = 5
MAX_LABELS = 3
LONGEST_NAME = 60

_IDENTIFIER = re.compile(r"[A-Za-z_][\w-]*", re.ASCII)
_NO_NAMES = ("class", "id", "href", "src", "srcset", "content", "style", "alt", "title", "value")


class Query(NamedTuple):
    """Simpler ones sort first. Positions break soonest when a page changes, so they count most."""

    positions: int
    steps: int
    xpath: str
    css: str = ""  # the same, if CSS can say it

    def then(self, step: "Query", is_child: bool = True) -> "Query":
        css = self.css and step.css and f"{self.css}{' > ' if is_child else ' '}{step.css}"
        xpath = f"{self.xpath}{'/' if is_child else '//'}{step.xpath}"
        return Query(self.positions + step.positions, self.steps + step.steps, xpath, css)


class QueryMaker:
    """No query for a value spells out one of the page's `values`, which other pages lack."""

    def __init__(self, index: PageIndex, values: Iterable[str]) -> None:
        self._values = [f" {words} " for each in values if len(words := _words(each)) > 2]
        self._index, self._page = index, index.packed
        self._attributes = index.packed.unpacked(texts=False).attrs or []
        self._root: int | None = None

    def at(self, root: int | None) -> "QueryMaker":
        """One whose queries start at that element, and not at the top of the page."""
        maker = copy(self)
        maker._root = root
        return maker

    def for_value(self, node: int, source: str) -> Iterator[Query]:
        """Each selects a text or an attribute, or else an element whose whole text is wanted."""
        for query in self._for_value(node, source):
            quoted = [f" {_words(each)} " for each in query.xpath.split('"')[1::2]]
            if not any(value in each for each in quoted for value in self._values):
                yield query

    def _for_value(self, node: int, source: str) -> Iterator[Query]:
        is_text = self._page.label(node) == TEXT
        element = self._page.parent(node) if is_text else node
        endings = [Query(0, 0, "/text()", "::text"), Query(0, 1, "", "")]
        if source not in (TEXT_NODE, ELEMENT):
            endings = [Query(0, 0, f"/{source}", f"::attr({source[1:]})")]
        elif is_text:
            own = [
                each for each in children(self._index, element) if self._page.label(each) == TEXT
            ]
            if len(own) > 1 and node in own:
                endings.append(Query(1, 0, f"/text()[normalize-space()][{own.index(node) + 1}]"))
            for label, distance in self._labels(node):
                yield Query(
                    distance - 1, 3, f"{label}/following::text()[normalize-space()][{distance}]"
                )
        for query, ending in product(self.for_element(element), endings):
            css = query.css + ending.css if query.css and (ending.css or not ending.xpath) else ""
            steps = query.steps + ending.steps
            yield Query(query.positions + ending.positions, steps, query.xpath + ending.xpath, css)

    def for_element(self, element: int) -> Iterator[Query]:
        path = [element]  # from an ancestor down
        while len(path) <= MAX_LEVELS and path[0] >= 0:
            for anchor in self._anchors(path[0]):
                yield from self._descents(anchor, path[1:])
            if path[0] == self._root:
                break
            path.insert(0, self._page.parent(path[0]))

    def for_item(self, element: int) -> Iterator[str]:
        """In CSS. A row of data may differ from a header or a footer only in the cells it has."""
        queries = sorted(query for query in {*self.for_element(element)} if query.css)
        yield from (query.css for query in queries)
        for cell in cells_of(self._index, element)[-1:]:
            yield from (f"{query.css}:has(> {self._counted(cell).css})" for query in queries)

    def _anchors(self, element: int) -> Iterator[Query]:
        root, start = self._root, "//" if self._root is None else ".//"
        if element == root:
            yield Query(0, 0, ".")
            return
        steps = self._steps(element)
        if root is not None and not root < element < self._index.end_of(root):
            axis = "following" if element > root else "preceding"
            yield from (Query(0, 2, f"{axis}::{step.xpath}[1]") for step in steps)
            return
        yield from (step._replace(xpath=start + step.xpath) for step in steps)
        counted = self._counted(element)
        yield counted._replace(xpath=start + counted.xpath)
        tag = steps[-1].xpath
        for label, distance in self._labels(element):
            yield Query(distance - 1, 3, f"{label}/following::{tag}[1]")
        # Words that are the whole text are the value, and no label.
        text = self._first_text(element)
        if (words := re.match(r"[^\W\d]{2,}(?: [^\W\d]+){0,3}", text)) and words[0] != text:
            test = f'[starts-with(normalize-space(), "{words[0]}")]'
            yield from (Query(0, 3, start + step.xpath + test) for step in {steps[0], steps[-1]})

    def _descents(self, anchor: Query, path: Sequence[int]) -> Iterator[Query]:
        if not path:
            yield anchor
            return
        last = self._steps(path[-1])
        # Searching below every div of a page takes quadratic time, and says nothing.
        for step in () if anchor.css.partition(":")[0] in ("div", "span") else last:
            yield anchor.then(step, False)
        # Browsers put in a tbody where other parsers do not, so no query names one.
        kept = [each for each in path if self._page.label(each) != "tbody"]
        for counted in (0, 1, len(kept)):
            query = anchor
            for at, node in enumerate(kept, -len(kept)):
                step = self._counted(node) if at >= -counted else self._steps(node)[-1]
                query = query.then(step, self._page.label(self._page.parent(node)) != "tbody")
            yield query

    def _steps(self, element: int) -> list[Query]:
        """By each of its names, and last by its tag alone."""
        tag, attributes = self._page.label(element), self._attributes[element] or {}
        tag = tag.lower() if _IDENTIFIER.fullmatch(tag) else "*"
        names = [
            (f'[@id="{own}"]', f"#{own}") for own in [attributes.get("id", "")] if _is_name(own)
        ]
        classes = [each for each in attributes.get("class", "").split() if _is_name(each)]
        names += [(f'[contains(@class, "{each}")]', f".{each}") for each in classes[:MAX_NAMES]]
        others = (
            (f'[@{name}="{value}"]', f'[{name}="{value}"]')
            for name, value in attributes.items()
            if name not in _NO_NAMES and _is_name(name) and re.fullmatch(r"[\w :./-]{1,40}", value)
        )
        names += islice(others, MAX_NAMES)
        if len(classes) > 1 and re.fullmatch(r"[\w :./-]+", own := attributes["class"]):
            names.append((f'[@class="{own}"]', f'[class="{own}"]'))
        # A name with a number in it may be this page's alone.
        steps = [
            Query(bool(re.search(r"\d{3}", css)), 1, tag + xpath, tag + css) for xpath, css in names
        ]
        return [*steps, Query(0, 1 if tag in ("h1", "title") else 2, tag, tag)]

    def _counted(self, element: int) -> Query:
        step, label = self._steps(element)[-1], self._page.label
        siblings = children(self._index, self._page.parent(element)) if element else [0]
        like = [each for each in siblings if label(each) == label(element)]
        if len(like) == 1 or step.css == "*":
            return step
        number = like.index(element) + 1
        return Query(1, step.steps, f"{step.xpath}[{number}]", f"{step.css}:nth-of-type({number})")

    def _labels(self, node: int) -> Iterator[tuple[str, int]]:
        """The short texts before it, each with how many texts further on the node is."""
        texts = (
            each
            for each in range(node - 1, self._root or 0, -1)
            if self._page.text(each).strip(" \t\r\n")
        )
        for distance, before in enumerate(islice(texts, MAX_LABELS), 1):
            text = re.sub("[ \t\r\n]+", " ", self._page.text(before)).strip(" ")
            is_plain = '"' not in text and fold(text).isprintable()
            if len(text) <= LONGEST_NAME and is_plain and any(map(str.isalpha, text)):
                start = "//" if self._root is None else ".//"
                tag = self._steps(self._page.parent(before))[-1].xpath
                yield f'{start}{tag}/text()[normalize-space()="{text}"]', distance

    def _first_text(self, element: int) -> str:
        texts = (
            fold(self._page.text(each)) for each in range(element, self._index.end_of(element))
        )
        return next(filter(None, texts), "")


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text))


def _is_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and _IDENTIFIER.fullmatch(text) is not None
