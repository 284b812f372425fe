"""XML with no external entities and no network, within libxml2's limits on expansion and depth."""

from typing import Any

from lxml import etree

from orepipe.miners.errors import DataError


def parse_xml(content: bytes, file: str, encoding: str | None = None) -> Any:
    """The root element, without comments or processing instructions."""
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
            "mend it, or name its format with --from",
            file=file,
            line=error.lineno,
        ) from None
