"""From a page's bytes to its text, with the decoders of the WHATWG Encoding Standard."""

import codecs

from w3lib.encoding import html_encoding, html_to_unicode, read_bom, resolve_encoding, to_unicode


def page_text(content: bytes, charset: str | None) -> str:
    r"""A byte order mark comes first, then `charset`, then what the page declares or looks like.

    >>> page_text(b"<meta charset=utf-8>caf\x82", "cp850")
    '<meta charset=utf-8>café'
    """
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return content.decode("utf-32", "replace")
    if charset is None or read_bom(content)[0]:
        return html_to_unicode(None, content)[1]
    if charset != "replacement" and resolve_encoding(charset) == "replacement":
        return content.decode(charset, "replace")  # browsers refuse these, such as ISO-2022-KR
    return to_unicode(content, charset)


def is_utf8(content: bytes, charset: str | None) -> bool:
    """Whether `page_text` would read it as UTF-8. For other names of that, it may say no."""
    if charset is None or content.startswith(codecs.BOM_UTF8):
        return html_encoding(None, content) == "utf-8"
    return charset == "utf-8" and not (read_bom(content)[0] or content.startswith(b"\0"))
