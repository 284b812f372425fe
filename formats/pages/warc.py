"""The HTML and XML pages of a web archive (ISO 28500)."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from math import inf
from typing import Any, BinaryIO

from w3lib.encoding import http_content_type_encoding
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed

from orepipe.formats.pages.reader import Page
from orepipe.formats.source import MAX_RECORD_BYTES, MIB, Source
from orepipe.miners.errors import DataError

MAX_HEADER_BYTES = 256 << 10

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_XML_TYPES = ("text/xml", "application/xml", "application/rss+xml", "application/atom+xml")


class _Rationed:
    """A stream that fails once `left` bytes are read. warcio would take a header of any length."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.left: float = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.left <= 0:
            raise ArchiveLoadFailed("endless header")
        data = self._stream.read(size)
        self.left -= len(data)
        return data


def read_warc(source: Source) -> Iterator[Page]:
    """Successful responses and resources that are pages. A page's id is its URL."""
    with source.open() as file:
        stream = _Rationed(file)
        try:
            for number, record in enumerate(WARCIterator(stream), 1):
                stream.left = inf
                try:
                    page = _page(record, source)
                    _finish(record)
                    if page is not None:
                        yield page
                except DataError as error:
                    if error.file:  # the file's own fault, which no skipping mends
                        raise
                    source.reject(f"record {number} {error.cause}", error.fix)
                    _drain(record)
                stream.left = MAX_HEADER_BYTES
        except (ArchiveLoadFailed, AttributeError):  # the latter for a record with no URL
            raise source.error("not a WARC file, or a damaged one", "check --from") from None


def _drain(record: Any) -> None:
    while record.raw_stream.read(MIB):
        pass


def _finish(record: Any) -> None:
    _drain(record)
    if getattr(record.raw_stream, "limit", 0) > 0:
        raise DataError("is cut short", "fetch the archive again, or use --skip-bad")


def _page(record: Any, source: Source) -> Page | None:
    http = record.http_headers
    if record.rec_type not in ("response", "resource") or (http and http.get_statuscode() != "200"):
        return None
    content_type = (http or record.rec_headers).get_header("Content-Type", "")
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type not in _HTML_TYPES + _XML_TYPES:
        return None
    # warcio tells of a broken content encoding only by printing.
    with redirect_stderr(io.StringIO()) as complaint:
        content = record.content_stream().read(MAX_RECORD_BYTES + 1)
    if len(content) > MAX_RECORD_BYTES:
        raise DataError(f"is larger than the limit of {MAX_RECORD_BYTES // MIB} MiB")
    if complaint.getvalue():
        raise DataError("cannot be unpacked", "fetch the archive again, or use --skip-bad")
    return Page(
        id=record.rec_headers.get_header("WARC-Target-URI", ""),
        content=content,
        file=source.name,
        is_xml=media_type in _XML_TYPES,
        charset=source.encoding or http_content_type_encoding(content_type),
    )
