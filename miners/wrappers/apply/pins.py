"""Fields that are pinned by a CSS selector, with `::text` and `::attr(name)` as Scrapy has them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any

from cssselect import SelectorError
from lxml import etree
from parsel import css2xpath

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.packed import SCRIPTS
from orepipe.miners.wrappers.apply.page_xml import NODE, page_xml
from orepipe.miners.wrappers.apply.rearranging import elements_with
from orepipe.miners.wrappers.features.page_index import PageIndex
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE

# Tags, classes and ids alone, within one another.
_PLAIN = re.compile(r"([\w .#>-]*\w)(?: ?::text|::attr\([\w-]+\))?")


@lru_cache(maxsize=256)
def xpath_of(css: str) -> str:
    try:
        xpath = css2xpath(css)
        etree.XML("<a/>").xpath(xpath)
    except (SelectorError, etree.XPathError, ValueError, RecursionError) as error:
        raise DataError(f"{css!r} is not a CSS selector ({error})") from None
    return xpath


def attributes_in(css: str) -> Iterator[str]:
    """What a page must have kept for the selector to work."""
    yield from re.findall(r"@([\w-]+)", xpath_of(css))
    yield from re.findall(r"\[\s*([\w-]+)", css)  # as spelt, for XML and SVG
    if "script" in css.lower():
        yield SCRIPTS


class SelectablePage:
    def __init__(self, index: PageIndex) -> None:
        self._index = index
        self._matches: dict[str, dict[int, list[str]]] = {}

    @cached_property
    def root(self) -> Any:
        return self._parsed(range(len(self._index.packed)))

    def matches(self, css: str) -> dict[int, list[str]]:
        """By node in the page's order, the sources that the selector reads of it."""
        if css not in self._matches:
            self._matches[css] = {}
            root = self._parsed(nodes) if (nodes := self._near(css)) else self.root
            for node, source in map(self._place, root.xpath(xpath_of(css))):
                self._matches[css].setdefault(node, []).append(source)
        return self._matches[css]

    def _near(self, css: str) -> list[int]:
        """All that a plain selector can look at: what its last name picks, above it and below."""
        page = self._index.packed
        if not (plain := _PLAIN.fullmatch(css)):
            return []
        mark, name = re.findall(r"([.#]?)([\w-]+)", plain[1])[-1]
        if mark:
            key = "class" if mark == "." else "id"
            named = [each for each in elements_with(page, key) if name in page.attribute(each, key)]
        elif not (named := page.all_with(name.lower())):
            return []  # XML may spell the tag in capitals
        nodes = {0}
        for node in (each for each in named if each not in nodes or not each):
            nodes.update(range(node, self._index.end_of(node)))
            while (node := page.parent(node)) > 0 and node not in nodes:
                nodes.add(node)
        return sorted(nodes)

    def _parsed(self, nodes: Sequence[int]) -> Any:
        parser = etree.XMLParser(huge_tree=True, collect_ids=False)
        try:
            return etree.fromstring(page_xml(self._index.packed, nodes), parser)
        except etree.XMLSyntaxError as error:
            cause = f"selectors cannot be used on this page ({error.msg})"
            raise DataError(cause, file=self._index.packed.id) from None

    def _place(self, match: Any) -> tuple[int, str]:
        if not isinstance(match, etree._ElementUnicodeResult):
            return int(match.get(NODE)), ELEMENT
        element = int(match.getparent().get(NODE))
        if match.is_attribute:
            return element, f"@{match.attrname}"
        return self._index.end_of(element) if match.is_tail else element + 1, TEXT_NODE
