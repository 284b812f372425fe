"""Pages, still unparsed, from HTML and XML files, WARC archives and JSONL."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from orepipe.formats import jsonl
from orepipe.formats.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.kinds import wrong_kind
from orepipe.formats.source import Source
from orepipe.miners.errors import DataError, LimitError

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
class Unread:
    """A file that the worker reads itself, which is cheaper than being sent it."""

    path: str
    size: int

    def __len__(self) -> int:
        return self.size


@dataclass(frozen=True)
class Page:
    id: str
    content: bytes | str | Unread
    file: str
    line: int | None = None
    is_xml: bool = False
    charset: str | None = None

    def error(self, cause: str, fix: str = "", line: int | None = None) -> DataError:
        if self.id == self.file:
            return DataError(cause, fix, file=self.file, line=line)
        return DataError(f"page {self.id}: {cause}", fix, file=self.file, line=self.line)

    def loaded(self) -> "Page":
        if not isinstance(self.content, Unread):
            return self
        return replace(self, content=_whole(Source(self.content.path)))


def read_pages(source: Source, id_key: str = "id", *, lazily: bool = False) -> Iterator[Page]:
    """With `lazily`, a page that is a file of its own is read only when it is parsed."""
    if source.format == "jsonl":
        yield from jsonl.read(source, lambda value, line: parse_page(value, source, line, id_key))
    elif source.format == "warc":
        from orepipe.formats.pages.warc import read_warc

        yield from read_warc(source)
    else:
        content: bytes | Unread
        try:
            if lazily and source.path != "-" and os.path.isfile(source.path):
                content = Unread(source.path, os.path.getsize(source.path))
            else:
                content = _whole(source)
        except DataError as error:
            source.reject(error.cause, error.fix)
            return
        if content or source.path != "-":
            is_xml = source.format == "xml"
            yield Page(source.name, content, source.name, is_xml=is_xml, charset=source.encoding)


def _whole(source: Source) -> bytes:
    try:
        return source.read_bytes()
    except LimitError as error:  # one page too large is a bad record, which can be skipped
        raise source.error(error.cause, error.fix) from None


def parse_page(value: Any, source: Source, line: int, id_key: str = "id") -> Page:
    if not isinstance(value, dict) or "html" not in value:
        raise wrong_kind(value, "page")
    if not isinstance(value["html"], str):
        raise DataError(f'"html" is {jsonl.brief(value["html"])}', "it must be a string")
    return Page(jsonl.as_text(value.get(id_key, line), "the id"), value["html"], source.name, line)
