"""The HTML and XML pages of a web archive: WARC (ISO 28500), or WACZ, a zip file of WARCs."""

import io
import re
import zlib
from collections.abc import Iterator
from contextlib import redirect_stderr
from math import inf
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from w3lib.encoding import http_content_type_encoding
from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from orepipe.formats.io.compression import through_codec
from orepipe.formats.io.source import BOMB_BYTES, BOMB_RATIO, MAX_RECORD_BYTES, MIB, Source
from orepipe.formats.pages.http_body import decoded_body, within_limit
from orepipe.miners.core.errors import DataError, LimitError

MAX_HEADER_BYTES = 256 << 10

_SYNTAXES = {
    "text/html": "html",
    "application/xhtml+xml": "xhtml",
    "text/xml": "xml",
    "application/xml": "xml",
    "application/rss+xml": "xml",
    "application/atom+xml": "xml",
}
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body)[\s>]", re.I)
_HTTP = StatusAndHeadersParser(["HTTP/1.0", "HTTP/1.1"], verify=False)
_FETCH_AGAIN = "fetch the archive again, or use --skip-bad"


class Capture(NamedTuple):
    url: str
    content: bytes
    syntax: str
    charset: str | None


class _NotStored(DataError):
    """A sound record that does not hold its whole page. Ordinary crawls have these."""


class _Rationed:
    """A WARC file, unpacked. warcio would take a header of any length, and miss a cut in gzip."""

    def __init__(self, file: Any, source: Source, max_size: float) -> None:
        is_packed = file.peek(2).startswith(b"\x1f\x8b")
        self._stream: Any = through_codec(file, ".gz", "rb") if is_packed else file
        self._source = source
        self.size_left = max_size
        self.header_left: float = MAX_HEADER_BYTES

    def read(self, size: int) -> bytes:
        if self.header_left <= 0:
            raise ArchiveLoadFailed("endless header")
        try:
            data = self._stream.read1(size)
        except (EOFError, OSError, zlib.error) as error:
            raise self._source.error(f"cannot be unpacked: {error}", "fetch it again") from None
        self.header_left -= len(data)
        self.size_left -= len(data)
        if self.size_left < 0:
            raise LimitError(
                f"unpacks to over {BOMB_RATIO} times its size, as a compression bomb does",
                "if you trust it, unpack it into a pipe",
                file=self._source.name,
            )
        return data


def read_warc(source: Source) -> Iterator[Capture]:
    """Successful responses and resources that are pages."""
    with source.open() as raw:
        file: Any = io.BufferedReader(raw)
        size = inf
        if file.seekable() and file.peek(2).startswith((b"PK", b"\x1f\x8b")):
            start = file.tell()
            size = max(BOMB_BYTES, BOMB_RATIO * file.seek(0, io.SEEK_END))
            file.seek(start)
        for member in _members(file, source) if file.peek(2).startswith(b"PK") else [file]:
            try:
                stream = _Rationed(member, source, size)
                yield from _captures(stream, source)
            except (ArchiveLoadFailed, BadZipFile, zlib.error, EOFError):
                raise source.error("not a WARC file, or a damaged one", "check --from") from None
            size = stream.size_left


def _members(file: Any, source: Source) -> Iterator[Any]:
    if not file.seekable():
        raise source.error("a WACZ file cannot be read from a pipe", "name the file itself")
    try:
        archive = ZipFile(file)
        names = [name for name in archive.namelist() if re.search(r"(?i)\.warc(\.gz)?$", name)]
        if not names:
            raise source.error("the zip file holds no .warc or .warc.gz file")
        for name in sorted(names):
            with archive.open(name) as member:
                yield member
    except (BadZipFile, RuntimeError) as error:  # the latter if encrypted, or packed in a rare way
        raise source.error(f"cannot be unpacked: {error}", "fetch it again") from None


def _captures(stream: _Rationed, source: Source) -> Iterator[Capture]:
    records = WARCIterator(stream, no_record_parse=True)
    for number, record in enumerate(records, 1):
        try:
            try:
                capture = _capture(record, stream)
            finally:
                _finish(record, records, stream)
            if capture is not None:
                yield capture
        except _NotStored as lack:
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            if source.on_left_out is None:
                source.reject(f"record {number} ({url}) {lack.cause}")
            else:
                source.on_left_out(source.error(f"record {number} ({url}) {lack.cause}"))
        except DataError as error:
            if error.file:  # the file's own fault, which no skipping mends
                raise
            source.reject(f"record {number} {error.cause}", error.fix)


def _finish(record: Any, records: Any, stream: _Rationed) -> None:
    """Reads up to the next record, and checks that this one had the length that it states."""
    if not record.rec_headers.get_header("Content-Length", "").isdecimal():
        raise DataError("is cut short, or has no length", _FETCH_AGAIN)
    stream.header_left = inf
    while record.raw_stream.read(MIB):
        pass
    stream.header_left = MAX_HEADER_BYTES
    if record.raw_stream.limit > 0:
        raise DataError("is cut short", _FETCH_AGAIN)
    with redirect_stderr(io.StringIO()) as complaint:  # how warcio tells of a wrong length
        records.read_to_end()
    if complaint.getvalue():
        raise DataError("is longer than its Content-Length says", _FETCH_AGAIN)


def _capture(record: Any, stream: _Rationed) -> Capture | None:
    header = record.rec_headers.get_header
    if record.rec_type not in ("response", "resource", "revisit") or record.length is None:
        return None
    url = header("WARC-Target-URI")
    if url is None:
        raise DataError("has no WARC-Target-URI", _FETCH_AGAIN)
    is_http = record.rec_type != "resource" and url.lower().startswith(("http:", "https:"))
    http = _final_response(record.raw_stream) if is_http else None
    if http and http.get_statuscode() not in ("200", "203"):
        return None
    content_type = http.get_header("Content-Type", "") if http else ""
    content_type = content_type if is_http else header("Content-Type", "")
    media_type = re.split("[;,]", content_type)[0].strip().lower()
    if media_type and media_type not in _SYNTAXES:
        return None
    if record.rec_type == "revisit":
        earlier = header("WARC-Refers-To-Target-URI") or "the page"
        raise _NotStored(f"is a revisit: it only refers to an earlier capture of {earlier}")
    stream.header_left = inf
    content = record.raw_stream.read(MAX_RECORD_BYTES + 1)
    if not media_type and not _HTML_START.match(content) and not _is_coded(http):
        return None
    if header("WARC-Truncated") is not None or header("WARC-Segment-Number"):
        raise _NotStored("holds only a part of its page, as the crawler has noted")
    try:
        content = decoded_body(within_limit(content), http) if http else within_limit(content)
    except EOFError:
        raise _NotStored("holds only a part of its page: the response is cut short") from None
    if not media_type and not _HTML_START.match(content):
        return None
    charset = http_content_type_encoding(content_type)
    return Capture(url, content, _SYNTAXES.get(media_type, "html"), charset)


def _is_coded(http: Any) -> bool:
    return bool(http and any(map(http.get_header, ("Content-Encoding", "Transfer-Encoding"))))


def _final_response(block: Any) -> Any:
    """The headers that follow any interim ones, such as 103 Early Hints. None if there are none."""
    try:
        while (http := _HTTP.parse(block)).get_statuscode().startswith("1"):
            pass
    except EOFError:
        return None
    return http
