"""The subject and the text of a mail, through MIME (RFC 2045 to 2047) and its character sets."""

import codecs
import re
from base64 import b64decode
from contextlib import suppress
from email import errors
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from typing import Any

from orepipe.formats.mail.mailboxes import RawMail
from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.message import Mail

_HEADERS = re.compile(rb"(?:(?:[!-9;-~]++:|[ \t]|>?From ).*\n)*+")
_USED_HEADER = re.compile(
    r"\n(subject|from|in-reply-to|references|content-[a-z-]+):(.*(?:\n[ \t].*)*)", re.IGNORECASE
)
_NOT_MIME = {"subject", "from", "in-reply-to", "references"}
# Gateways may add spaces to the ends of lines (RFC 2045), which the email package does not expect.
_TRANSPORT_PADDING = {
    "quoted-printable": re.compile(r"[ \t](?<==.)[ \t]*+$", re.MULTILINE),
    "base64": re.compile(r" (?<=\S ) *+$", re.MULTILINE),
}
_FLOWED_LINE = re.compile(r"(>*) ?(.*)")
_RENDITIONS = ("text/plain", "text/html", "text/enriched", "text/rtf", "text/watch-html")
_CONTAINERS = ("multipart", "message")
_BASE64_LINES = re.compile(rb"(?:[A-Za-z0-9+/]*+ *+\n)*+(?:[A-Za-z0-9+/]*+=++)?")
# Pipermail drops the Content-Type header, but often keeps the parts.
_ORPHANED_PART = re.compile(rb"\n--([!-~]{1,70})\nContent-", re.IGNORECASE)
_ENCODED_WORDS = re.compile(r"(?:=\?[!->@-~]+\?[bBqQ]\?[ ->@-~]*\?=(?:\s+(?==\?))?)+")
# The email package takes quadratic time over a longer header, and over punycode.
_LONGEST_HEADER = 8192
_NOT_CHARSETS = ("punycode", "idna")
_BASE64_DAMAGE = {errors.InvalidBase64CharactersDefect, errors.InvalidBase64LengthDefect}
_DAMAGE = {
    **dict.fromkeys(_BASE64_DAMAGE, "its base64 is damaged"),
    errors.NoBoundaryInMultipartDefect: "its MIME boundary is not declared",
    errors.StartBoundaryNotFoundDefect: "its MIME parts are missing",
    errors.MissingHeaderBodySeparatorDefect: "its headers are damaged",
}


class _RawHeaders(Compat32):
    """Leaves a header's 8-bit bytes as they are, to be decoded like the body."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:_LONGEST_HEADER].strip()


_POLICY = _RawHeaders()


def decode_mail(raw: RawMail, encoding: str | None = None) -> tuple[Mail, list[DataError]]:
    """As much as can be read, and what is wrong with it. `encoding` is for undeclared text."""
    reading = _Reading(encoding or "utf-8")
    content = raw.content.replace(b"\r\n", b"\n") if b"\r" in raw.content else raw.content
    content = content.removesuffix(b"\r").removesuffix(b"\n") + b"\n"
    end = _HEADERS.match(content).end()  # type: ignore[union-attr]
    used = _USED_HEADER.findall("\n" + content[:end].decode("ascii", "surrogateescape"))
    # Of two headers with one name, the first counts.
    headers = {name.lower(): value[:_LONGEST_HEADER].strip() for name, value in reversed(used)}
    try:
        charset = reading.add_content(content, end, headers)
    except (RecursionError, ValueError, TypeError):  # the email package, on mangled parameters
        charset, reading.body = None, [reading.text(content, None)]
        reading.faults.add("its MIME structure cannot be read")
    subject, sender = reading.header(headers.get("subject", ""), charset), headers.get("from", "")
    if "=?" in sender or not sender.isascii():  # a fault in it costs no evidence
        sender = _Reading(encoding or "utf-8").header(sender, charset)
    is_reply = "in-reply-to" in headers or "references" in headers
    mail = Mail(raw.id, subject, "\n".join(reading.body), reading.attachments, sender, is_reply)
    return mail, [raw.fault(cause, "the rest of it is used") for cause in sorted(reading.faults)]


def _charset(part: Message) -> str | None:
    charset = part.get_content_charset()
    return None if charset in ("us-ascii", "x-unknown", "unknown-8bit") else charset


def _says(part: Message, parameter: str, value: str) -> bool:
    return collapse_rfc2231_value(part.get_param(parameter, "")).lower() == value


def _best(alternatives: list[Any]) -> list[Any]:
    """Plain text, unless it is empty."""
    plain = (each for each in alternatives if each.get_content_type() == "text/plain")
    return [each for each in plain if each.get_payload(decode=True).strip()][:1] or alternatives[
        -1:
    ]


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space goes on in the next one that is quoted as deeply."""
    pieces = []
    open_quote = None
    for line in text.replace("\r\n", "\n").split("\n"):
        quote, words = _FLOWED_LINE.match(line).groups()  # type: ignore[union-attr]
        if quote != open_quote or words == "-- ":
            pieces.append(f"\n{quote} " if quote else "\n")
        open_quote = quote if words.endswith(" ") and words != "-- " else None
        pieces.append(words[:-1] if delete_space and open_quote is not None else words)
    return "".join(pieces)[1:]


def _decoded(data: bytes, charset: str) -> str:
    """As browsers do, by the Encoding Standard, in which a name means its Windows superset."""
    if charset == "utf-8":
        return data.decode(errors="replace")
    from w3lib.encoding import resolve_encoding, to_unicode

    standard = resolve_encoding(charset) or ""
    # Mail still uses what browsers refuse, such as ISO-2022-KR, and UTF-16 with either mark.
    if standard and standard != "replacement" and charset != "utf-16":
        return to_unicode(data, charset)
    codec = codecs.lookup(charset).name
    if codec in _NOT_CHARSETS:
        raise LookupError(charset)
    if codec != charset and not standard:  # a spelling that only Python knows
        return _decoded(data, codec)
    return data.decode(codec, "replace")


def _salvaged(data: bytes) -> bytes:
    """Base64 that is cut short or runs into a footer: its whole lines, and the rest as it is."""
    lines = _BASE64_LINES.match(data)[0]  # type: ignore[index]
    letters = lines.translate(None, b"= \n")
    return b64decode(letters[: -1 if len(letters) % 4 == 1 else None] + b"==") + data[len(lines) :]


class _Reading:
    def __init__(self, encoding: str) -> None:
        self.encoding = encoding
        self.body: list[str] = []
        self.attachments: list[str] = []
        self.faults: set[str] = set()

    def add_content(self, content: bytes, end: int, headers: dict[str, str]) -> str | None:
        """Reads what follows the headers, which stop at `end`, and returns the mail's charset.

        The parser goes line by line, so it is spared a sound mail of one part.
        """
        is_sound = content[end : end + 1] in b"\n"
        if "content-type" not in headers and (part := _ORPHANED_PART.search(content, end)):
            content = b'Content-Type: multipart/mixed; boundary="%s"\n' % part[1] + content
            is_sound = False
        if is_sound and headers.keys() <= _NOT_MIME:
            self.body.append(self.text(content[end + 1 :], None))
            return None
        message = Message(_POLICY)
        for name, value in headers.items():
            message.set_raw(name, value)
        if is_sound and message.get_content_maintype() not in _CONTAINERS:
            message.set_payload(content[end + 1 :].decode("ascii", "surrogateescape"))
        else:
            message = BytesParser(policy=_POLICY).parsebytes(content)
        self.add(message)
        return _charset(message)

    def add(self, part: Any) -> None:
        if part.is_multipart():
            parts = part.get_payload()
            shown = _best(parts) if part.get_content_subtype() == "alternative" else parts
            self._add_loose(part.preamble)
            for each in parts:
                if shown is parts or each in shown:
                    self.add(each)
                else:
                    self._add_attachments(each)
            self._add_loose(part.epilogue)
        else:
            self._add_leaf(part)
        self.faults.update(_DAMAGE[type(each)] for each in part.defects if type(each) in _DAMAGE)

    def _add_attachments(self, part: Any) -> None:
        """Of an alternative that is not shown. Apple Mail keeps attachments in the HTML one."""
        if part.get_content_maintype() == "multipart" and part.is_multipart():
            for each in part.get_payload():
                self._add_attachments(each)
        elif part.get_filename() or part.get_content_type() not in _RENDITIONS:
            self.add(part)

    def _add_loose(self, text: str | None) -> None:
        if text:
            self.body.append(self.text(text.encode("ascii", "surrogateescape"), None))

    def _add_leaf(self, part: Any) -> None:
        padding = _TRANSPORT_PADDING.get(part.get("Content-Transfer-Encoding", "").lower())
        charset = _charset(part)
        if padding and charset not in _NOT_CHARSETS and (payload := part.get_payload()).isascii():
            part.set_payload(padding.sub("", payload))
        data = part.get_payload(decode=True) or b""
        if _BASE64_DAMAGE.intersection(map(type, part.defects)):
            data = _salvaged(part.get_payload().encode("ascii", "replace"))
        kind, name = part.get_content_type(), part.get_filename()
        if name:
            self.attachments.append(self.header(name, None))
        if b"\0" in data and not kind.startswith("text/"):
            return
        text = self.text(data, charset)
        if "flowed" in part.get("Content-Type", "").lower() and _says(part, "format", "flowed"):
            text = _unflowed(text, _says(part, "delsp", "yes"))
        if name or not (kind in ("text/plain", "text/html") or kind.startswith("multipart/")):
            self.attachments.append(text)
        else:
            self.body.append(self._visible(text) if kind == "text/html" else text)

    def _visible(self, html: str) -> str:
        from orepipe.formats.pages import dom
        from orepipe.formats.pages.reader import Page
        from orepipe.miners.trees.visible_text import visible_text

        try:
            return visible_text(dom.parse(Page("", html, ""), texts=True, attrs=True).tree)
        except DataError as error:
            self.faults.add(error.cause)
            return html

    def header(self, value: str, charset: str | None) -> str:
        text = self.text(value.encode("utf-8", "surrogateescape"), charset)
        return " ".join(_ENCODED_WORDS.sub(self._encoded_words, text).split())

    def _encoded_words(self, words: re.Match[str]) -> str:
        try:
            parts = decode_header(words[0])
        except errors.HeaderParseError:
            self.faults.add("an encoded header is damaged")
            return words[0]
        return "".join(
            self.text(data, charset) if isinstance(data, bytes) else data for data, charset in parts
        )

    def text(self, data: bytes, charset: str | None) -> str:
        """File names are ASCII in nearly every encoding, so an unknown one loses little."""
        # Archives drop the label, and ISO-2022-JP's escapes would run into the names beside them.
        if charset in (None, "iso-2022-jp") and 0x1B in data and b"\x1b$" in data:
            with suppress(ValueError):  # Python forgives more, but lacks the Windows letters
                return data.decode("iso2022_jp_ext")
            charset = "iso-2022-jp"
        if charset:
            with suppress(LookupError, ValueError):
                return _decoded(data, charset)
        return _decoded(data, self.encoding)
