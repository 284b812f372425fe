"""Pages, still unparsed, from HTML and XML files, WARC archives and JSONL."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from orepipe.formats.io.batches import Record, batches
from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats, extension
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.miners.core.errors import DataError, LimitError
from orepipe.miners.trees.tree import Tree

_XHTML_EXTENSIONS = (".xhtml", ".xht")
PAGE_FORMATS = Formats(
    {
        "html": (".html", ".htm", *_XHTML_EXTENSIONS, ".shtml"),
        "xml": (".xml", ".rss", ".atom"),
        "warc": (".warc", ".wacz"),
        "jsonl": JSONL_EXTENSIONS,
    },
    in_folders=("html", "xml", "warc"),
    other_files="html",
)


class Unread:
    """A file that the worker reads itself, which is cheaper than being sent it."""

    def __init__(self, path: str, size: int) -> None:
        self.path = path
        self.size = size

    def __len__(self) -> int:
        return self.size


class Page(NamedTuple):
    id: str
    content: bytes | str | Unread | Tree  # some other trees are parsed as they are read
    file: str
    line: int | None = None
    syntax: str = "html"  # or "xhtml" or "xml", or the format of another kind of tree
    charset: str | None = None  # what the user or the server says

    @property
    def is_xml(self) -> bool:
        return self.syntax == "xml"

    def error(self, cause: str, fix: str = "", line: int | None = None) -> DataError:
        if self.id == self.file:
            return DataError(cause, fix, file=self.file, line=line)
        return DataError(f"page {self.id}: {cause}", fix, file=self.file, line=self.line)

    def loaded(self) -> "Page":
        if not isinstance(self.content, Unread):
            return self
        return self._replace(content=_whole(Source(self.content.path)))


def read_pages(source: Source, id_key: str = "id", *, lazily: bool = False) -> Iterator[Page]:
    """With `lazily`, a page that is a file of its own is read only when it is parsed."""
    if source.format == "jsonl":
        yield from jsonl.read(source, lambda value, line: parse_page(value, source, line, id_key))
    elif source.format == "warc":
        from orepipe.formats.pages.warc import read_warc

        for url, body, syntax, charset in read_warc(source):
            yield Page(url, body, source.name, syntax=syntax, charset=source.encoding or charset)
    else:
        try:
            content = (lazily and _unread(source.path)) or _whole(source)
        except DataError as error:
            source.reject(error.cause, error.fix)
            return
        if content or source.path != "-":
            is_xhtml = source.format == "html" and extension(source.path) in _XHTML_EXTENSIONS
            syntax = "xhtml" if is_xhtml else source.format
            yield Page(source.name, content, source.name, syntax=syntax, charset=source.encoding)


def read_ahead(records: Iterable[Record]) -> Iterator[Record]:
    """Loads pages a batch at a time. A read between two pages would slow down the work on both."""
    return chain.from_iterable(batches(map(_loaded_if_possible, records)))


def _loaded_if_possible(record: Any) -> Any:
    with suppress(DataError):  # it is raised again when the page's turn comes
        return record.loaded() if isinstance(record, Page) else record
    return record


def _unread(path: str) -> Unread | None:
    """None for a pipe or a device, and for a fault, which reading it will name."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Unread(path, status.st_size) if path != "-" and stat.S_ISREG(status.st_mode) else None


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
    return Page(jsonl.id_of(value, id_key, line), value["html"], source.name, line)
