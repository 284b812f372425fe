"""XML with no external entities and no network, within libxml2's limits on expansion and depth."""

import re
from typing import Any

from lxml import etree

from orepipe.formats.io.discovery import NAME_THE_FORMAT
from orepipe.miners.core.errors import DataError

_DECLARED = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)""")
_VALUES = etree.XPath("@*", smart_strings=False)
_FEW_ATTRIBUTES = 50


def parse_xml(content: bytes, file: str, encoding: str | None = None) -> Any:
    """The root element, without comments or processing instructions.

    As in RFC 7303, a byte order mark comes before `encoding`, and that before the declaration.
    """
    content, encoding = _recoded(content, file, encoding)
    try:
        parser = etree.XMLParser(
            encoding=encoding,
            resolve_entities="internal",
            no_network=True,
            load_dtd=False,
            huge_tree=True,  # depth 2,048 in place of 256; entity expansion stays limited
            remove_comments=True,
            remove_pis=True,
        )
        return etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise DataError(
            f"not readable as XML ({error.msg})",
            f"mend it, or {NAME_THE_FORMAT}",
            file=file,
            line=error.lineno,
        ) from None


def attributes_of(element: Any) -> dict[str, str]:
    """lxml's `items` searches for each value by its name, which takes quadratic time."""
    names = element.keys()
    if len(names) <= _FEW_ATTRIBUTES:
        return dict(element.items())
    return dict(zip(names, _VALUES(element), strict=True))


def _recoded(content: bytes, file: str, given: str | None) -> tuple[bytes, str | None]:
    """What libxml2 is to read. It lacks the supersets that browsers take a charset's name for."""
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")):
        return content, None
    declared = _DECLARED.match(content)
    label = given or (declared[1].decode() if declared else "utf-8")
    if label.lower() in ("utf-8", "utf-8-sig"):
        return content, given and "utf-8"
    from w3lib.encoding import resolve_encoding

    from orepipe.formats.pages.decoding import page_text

    codec = resolve_encoding(label)
    if not given and codec in (None, "replacement"):
        return content, None
    if not given and codec.startswith("utf-"):  # type: ignore[union-attr]
        return content, "utf-8"  # the declaration has just been read as ASCII
    text = page_text(content, label)
    if (bad := text.find("\ufffd")) >= 0 and not (codec or label).startswith(("utf", "gb")):
        line = text.count("\n", 0, bad) + 1
        raise DataError(f"this is not {label} text", "name its --encoding", file=file, line=line)
    return text.encode(), "utf-8"
