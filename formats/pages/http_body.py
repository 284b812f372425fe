"""The body of a stored HTTP response, without its transfer and content codings (RFC 9110, 9112).

warcio's readers pass a body that is cut short, or in a coding that they lack, as if it were whole.
"""

import io
import re
import zlib
from gzip import BadGzipFile
from typing import Any

import brotli

from orepipe.formats.io.compression import through_codec
from orepipe.formats.io.source import MAX_RECORD_BYTES, MIB
from orepipe.miners.core.errors import DataError

_CHUNK_START = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]+)[ \t]*(?:;[^\n]*)?\r?\n")
# What the MIME Sniffing Standard calls binary data bytes.
_BINARY = re.compile(rb"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f]")
_BYTE_ORDER_MARKS = (b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")
_ENOUGH = MAX_RECORD_BYTES + 1  # to know that a body is too large
_MAX_CODINGS = 5


def decoded_body(body: bytes, headers: Any) -> bytes:
    """Raises EOFError if the body is incomplete, and a `DataError` if it is unreadable.

    Some crawlers store the decoded body under the original headers. It is taken as it is.
    """
    transfer = _codings(headers, "transfer-encoding")
    codings = _codings(headers, "content-encoding") + transfer
    if len(codings) > _MAX_CODINGS:
        raise DataError(f"has more than the limit of {_MAX_CODINGS} codings")
    length = headers.get_header("Content-Length", "")
    if not codings and re.fullmatch("[0-9]{1,18}", length) and len(body) < int(length):
        raise EOFError
    for coding in reversed(codings):
        body = _unchunked(body) if coding == "chunked" else within_limit(_unpacked(body, coding))
    return body


def within_limit(body: bytes) -> bytes:
    if len(body) > MAX_RECORD_BYTES:
        raise DataError(f"is larger than the limit of {MAX_RECORD_BYTES // MIB} MiB")
    return body


def _codings(headers: Any, name: str) -> list[str]:
    listed = ",".join(value for key, value in headers.headers if key.lower() == name)
    return [each for each in re.findall(r"[^\s,]+", listed.lower()) if each != "identity"]


def _unchunked(body: bytes) -> bytes:
    r"""
    >>> _unchunked(b"2\r\n<p\r\n1;x=y\r\n>\r\n0\r\nExpires: 0\r\n\r\n")
    b'<p>'
    """
    if not _CHUNK_START.match(body):
        return body
    whole, at = bytearray(), 0
    while start := _CHUNK_START.match(body, at):
        at = min(start.end() + int(start[1], 16), len(body))
        if not int(start[1], 16):
            return bytes(whole)
        whole += body[start.end() : at]
    raise EOFError


def _unpacked(body: bytes, coding: str) -> bytes:
    try:
        return _DECODERS[coding](body)
    except MemoryError:
        raise
    except Exception as error:  # the codecs share no narrower class
        if not body or _is_text(body):
            return body
        if isinstance(error, EOFError):
            raise
        if coding not in _DECODERS:
            raise DataError(f"has the unknown coding {coding!r}", "use --skip-bad") from None
        raise DataError("cannot be unpacked", "fetch it again, or use --skip-bad") from None


def _is_text(body: bytes) -> bool:
    return body.startswith(_BYTE_ORDER_MARKS) or (b"<" in body and not _BINARY.search(body, 0, 512))


def _gzip(body: bytes) -> bytes:
    stream, whole = through_codec(io.BytesIO(body), ".gz", "rb"), bytearray()
    try:
        while len(whole) < _ENOUGH and (part := stream.read1(MIB)):  # type: ignore[attr-defined]
            whole += part
    except BadGzipFile as error:
        # Browsers ignore what a server appends to a whole stream.
        if not whole or "Not a gzipped file" not in str(error):
            raise
    return bytes(whole)


def _deflate(body: bytes) -> bytes:
    """With zlib's header, or without it as some servers send it."""
    has_header = body[0] & 15 == 8 and int.from_bytes(body[:2]) % 31 == 0
    stream = zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS)
    return _if_whole(stream.decompress(body, _ENOUGH), stream.eof)


def _brotli(body: bytes) -> bytes:
    stream = brotli.Decompressor()
    return _if_whole(stream.process(body, output_buffer_limit=_ENOUGH), stream.is_finished())


def _zstd(body: bytes) -> bytes:
    return through_codec(io.BytesIO(body), ".zst", "rb").read(_ENOUGH)


def _if_whole(data: bytes, has_ended: bool) -> bytes:
    if not has_ended and len(data) < _ENOUGH:
        raise EOFError
    return data


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
