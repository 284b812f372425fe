"""Concept Explorer's XML format for a formal context."""

from typing import Any

from orepipe.formats.io.safe_xml import parse_xml
from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.sets.builder import SetBuilder


def read_cex(source: Source, builder: SetBuilder, text: str | None = None) -> None:
    """`text` is the file's content, if the caller has read it already."""
    content = source.read_bytes() if text is None else text.encode()
    if not content.strip():
        return
    root = parse_xml(content, source.name, source.encoding if text is None else "utf-8")
    contexts = root.findall("Contexts/Context")
    if len(contexts) != 1:
        raise source.error(
            f"expected one ConExp context, but found {len(contexts)}",
            "save each context as a .cex or .cxt file of its own",
            contexts[1].sourceline if contexts else root.sourceline,
        )
    attributes = contexts[0].findall("Attributes/Attribute")
    items: dict[str | None, int] = {}
    for attribute, item in zip(
        attributes, builder.add_columns(map(_name, attributes)), strict=True
    ):
        if items.setdefault(attribute.get("Identifier"), item) != item:
            raise source.error(
                "two attributes have one Identifier", "give each its own", attribute.sourceline
            )
    for row in contexts[0].iterfind("Objects/Object"):
        try:
            held = [items[mark.get("AttributeIdentifier")] for mark in row.iter("HasAttribute")]
        except KeyError as unknown:
            cause = f"no attribute has the Identifier {brief(unknown.args[0])}"
            source.reject(cause, "add it under Attributes", row.sourceline)
        else:
            builder.add_items(held, _name(row) if builder.keeps_ids else "")


def _name(element: Any) -> str:
    return element.findtext("Name", "").strip()
