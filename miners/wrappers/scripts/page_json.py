"""The JSON documents of a page, each parsed when it is first asked for.

A document is known by a name that other pages of the site share:

    <script type="application/ld+json">                    application/ld+json
    <script type="application/json" id="__NEXT_DATA__">    #__NEXT_DATA__
    <script>window.shop = {...}</script>                   window.shop

Numbers stay text, spelt as the page has them. A document that is broken, or past a limit, is
passed over.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any

from orepipe.miners.trees.packed import PackedTree
from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers.model import LINKED_DATA

MAX_SCRIPT = 20_000_000  # characters
MAX_DEPTH = 64
# Each broken one costs a pass over its script.
MAX_ASSIGNMENTS = 100

# Sites write line breaks into strings, which only `strict` refuses.
_AS_WRITTEN: dict[str, Any] = {"strict": False, "parse_int": str, "parse_float": str}
_DECODER = json.JSONDecoder(**_AS_WRITTEN)
_VALUE = r"""\s*+=\s*+(?=\{\s*["'\w]|\[\s*["'{]|JSON\.parse\(")"""
_PARSE = "JSON.parse("
_OPENING = re.compile(r"[{\[]")


class PageJson:
    """
    >>> from orepipe.formats.wrappers.page_input import html_page
    >>> scripts = PageJson(html_page("<script>var cart = {total: 12.50}; go()</script>"))
    >>> scripts.names(), scripts.documents("cart")
    (['cart'], [{'total': '12.50'}])
    """

    def __init__(self, page: PackedTree) -> None:
        self._page = page
        self._documents: dict[str, list[Any]] = {}
        self._identified: dict[str, dict[str, Any]] = {}

    def names(self) -> list[str]:
        assignment = re.compile(rf"(?<![\w$.])([A-Za-z_$][\w$.]*+){_VALUE}")
        names = [name for name in self._scripts if name]
        for text in self._texts(""):
            names += [each[1] for each in islice(assignment.finditer(text), MAX_ASSIGNMENTS)]
        return list(dict.fromkeys(names))

    def documents(self, name: str) -> list[Any]:
        if name not in self._documents:
            self._documents[name] = [each for each in self._parsed(name) if each]
        return self._documents[name]

    def resolved(self, name: str, node: dict[str, Any]) -> dict[str, Any]:
        """In JSON-LD, an object may stand for a fuller one that has the same `@id`."""
        if not isinstance(node.get("@id"), str):
            return node
        if name not in self._identified:
            fullest_last = sorted(objects_in(self.documents(name)), key=len)
            self._identified[name] = {
                each["@id"]: each for each in fullest_last if isinstance(each.get("@id"), str)
            }
        return self._identified[name].get(node["@id"], {}) | node

    def _parsed(self, name: str) -> Iterator[Any]:
        if name in self._scripts:
            for text in self._texts(name):
                # A comment or a CDATA mark may come first.
                if opening := _OPENING.search(text.replace("<![CDATA[", " " * 9, 1)):
                    yield _value_at(text, opening.start())
            return
        assignment = re.compile(rf"{re.escape(name)}(?<![\w$.]{re.escape(name)}){_VALUE}")
        for text in self._texts(""):
            for match in islice(assignment.finditer(text), MAX_ASSIGNMENTS):
                yield _value_at(text, match.end())

    def _texts(self, name: str) -> Iterator[str]:
        texts = map(self._page.text, self._scripts.get(name, ()))
        return (text for text in texts if len(text) <= MAX_SCRIPT)

    @cached_property
    def _scripts(self) -> dict[str, list[int]]:
        """Their text nodes by name. Programs have the empty name."""
        page = self._page
        scripts: dict[str, list[int]] = {}
        for node in page.all_with("script"):
            if node + 1 < len(page) and page.parent(node + 1) == node:
                kind = page.attribute(node, "type").partition(";")[0].strip().lower()
                own = page.attribute(node, "id")
                name = f"#{own}" if own and kind != LINKED_DATA else kind
                if page.label(node + 1) == TEXT:
                    scripts.setdefault(name if kind.endswith("json") else "", []).append(node + 1)
        return scripts


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    """The shallowest first."""
    level = [value]
    for _ in range(MAX_DEPTH):
        yield from (each for each in level if isinstance(each, dict))
        level = [
            member
            for each in level
            for member in (each.values() if isinstance(each, dict) else each)
            if isinstance(member, dict | list)
        ]


def _value_at(text: str, start: int) -> Any:
    """The object or array that starts there, or None."""
    with suppress(ValueError, RecursionError):
        if text.startswith(_PARSE, start):
            value = _DECODER.decode(_DECODER.raw_decode(text, start + len(_PARSE))[0])
            return value if isinstance(value, dict | list) else None
        with suppress(ValueError):
            return _DECODER.raw_decode(text, start)[0]
        from chompjs import parse_js_object

        return parse_js_object(text[start:], loader_kwargs=dict(_AS_WRITTEN))
    return None
