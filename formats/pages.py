"""Pages, still unparsed, from HTML and XML files, WARC archives and JSONL."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from orepipe.formats import jsonl
from orepipe.formats.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.kinds import wrong_kind
from orepipe.formats.source import Source
from orepipe.miners.errors import DataError, OrepipeError

PAGE_FORMATS = Formats(
    {
        "html": (".html", ".htm", ".xhtml", ".shtml"),
        "xml": (".xml", ".rss", ".atom"),
        "warc": (".warc",),
        "jsonl": JSONL_EXTENSIONS,
    },
    in_folders=("html", "xml", "warc"),
    other_files="html",
)


@dataclass(frozen=True)
class Page:
    id: str
    content: bytes | str
    file: str
    line: int | None = None
    is_xml: bool = False
    charset: str | None = None

    def error(self, cause: str, fix: str = "", line: int | None = None) -> DataError:
        if self.id == self.file:
            return DataError(cause, fix, file=self.file, line=line)
        return DataError(f"page {self.id}: {cause}", fix, file=self.file, line=self.line)


def read_pages(source: Source, id_key: str = "id") -> Iterator[Page]:
    if source.format == "jsonl":
        yield from jsonl.read(source, lambda value, line: parse_page(value, source, line, id_key))
    elif source.format == "warc":
        from orepipe.formats.warc import read_warc

        yield from read_warc(source)
    else:
        try:
            content = source.read_bytes()
        except OrepipeError as error:
            source.reject(error.cause, error.fix)
            return
        if content or source.path != "-":
            is_xml = source.format == "xml"
            yield Page(source.name, content, source.name, is_xml=is_xml, charset=source.encoding)


def parse_page(value: Any, source: Source, line: int, id_key: str = "id") -> Page:
    if not isinstance(value, dict) or "html" not in value:
        raise wrong_kind(value, "page")
    if not isinstance(value["html"], str):
        raise DataError(f'"html" is {jsonl.brief(value["html"])}', "it must be a string")
    return Page(jsonl.as_text(value.get(id_key, line), "the id"), value["html"], source.name, line)
