"""XHTML is XML: `<script/>` is empty, and CDATA is text. It is respelt for the HTML parser.

A page then has the same tree, CSS queries and visible text in either syntax.
"""

import re
from html import escape
from html.entities import html5
from typing import Any

from lxml import etree

from orepipe.formats.io.safe_xml import attributes_of, parse_xml
from orepipe.miners.core.errors import DataError

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_RAW_TEXT = frozenset("script style xmp iframe noembed noframes".split())
_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+;)", re.DOTALL)


def as_html(markup: str) -> str:
    """What is not well-formed is HTML under a wrong name, and is returned as it is.

    >>> as_html('<p><script src="a.js"/><![CDATA[1<2]]>&eacute;<br/></p>')
    '<p><script src="a.js"></script>1&lt;2é<br></p>'
    """
    try:
        root = parse_xml(_ENTITY.sub(_numeric, markup).lstrip().encode(), "", "utf-8")
    except DataError:
        return markup
    pieces = [root.getroottree().docinfo.doctype]
    for event, element in etree.iterwalk(root, ("start", "end")):
        tag = element.tag.rpartition("}")[2]
        if event == "start":
            text = element.text or ""
            text = text.replace(f"</{tag}", f"<\\/{tag}") if tag in _RAW_TEXT else escape(text)
            pieces += f"<{tag}{_attributes(element)}>", text
        else:
            pieces += "" if tag in _VOID else f"</{tag}>", escape(element.tail or "")
    return "".join(pieces)


def _numeric(entity: re.Match[str]) -> str:
    """Browsers know HTML's named characters without reading the DTD."""
    return "".join(f"&#{ord(letter)};" for letter in html5.get(entity[1], "")) or entity[0]


def _attributes(element: Any) -> str:
    spelt = []
    for name, value in attributes_of(element).items():
        if name.startswith("{"):
            uri, _, local = name[1:].rpartition("}")
            prefixes = (key for key, each in element.nsmap.items() if key and each == uri)
            name = f"{next(prefixes, 'xml')}:{local}"
        spelt.append(f' {name}="{escape(value)}"')
    return "".join(spelt)
