"""A parsed page as a flat tree that can still be queried."""

from typing import Protocol

from orepipe.formats.pages.reader import Page
from orepipe.miners.trees.tree import Tree


class Dom(Protocol):
    """Labels are tag names. Text nodes, if asked for, are all there as written, blank ones too."""

    tree: Tree

    def find(self, query: str) -> list[int]:
        """The nodes that a CSS selector (XPath for XML) matches, in document order."""


def parse(page: Page, *, texts: bool = False, attrs: bool = False) -> Dom:
    page = page.loaded()
    if page.is_xml:
        from orepipe.formats.pages.xml_dom import XmlDom

        return XmlDom(page, texts, attrs)
    from orepipe.formats.pages.html_dom import HtmlDom

    return HtmlDom(page, texts, attrs)
