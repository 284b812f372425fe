"""A web server's access log in the common or the combined format, as a table of requests."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import orjson

from orepipe.formats.io.source import Chunk, Source

COLUMNS = "site client user time method path query protocol status bytes referrer agent extra"


def _text(ends: str = "") -> str:
    """Up to a quote or one of the `ends`, unless a backslash stands before it."""
    return rf'[^"\\{ends}]*+(?:\\.[^"\\{ends}]*+)*+'


_QUOTED = f'"(?:-|({_text()}))"'
# A dash stands for no value. A request that is no HTTP gives no method, path or protocol.
REQUEST = re.compile(
    r"(?:([^ ,]++) )??([^ ,]++(?:, ?[^ ,]++)*+) "  # the client may be a list of proxies
    r"(?:- |[^ ]++ (?=[^ ]++ \[))(?:-|([^\[]+?)) \[(\d\d/\w+/[\d:]+ [-+]\d{4})\] "
    rf'"(?:([A-Z-]+) ({_text(" ?")})(?:\?({_text(" ")}))?(?: (HTTP/[\d.]+))?"'
    rf'|{_text()}") (\d{{3}}) (?:-|(\d+))(?: {_QUOTED} {_QUOTED})?(?: (.*\S))?\s*'
)


@dataclass(frozen=True)
class AsRecords(Source):
    """Its chunks have a line of JSON for each line of the log."""

    def chunks(self, pauses: bool = False) -> Iterator[Chunk]:
        names = COLUMNS.split()
        for chunk in super().chunks(pauses):
            first, records = chunk.first_line, bytearray()
            for number, line in enumerate(chunk.data.decode().split("\n")[:-1], first):
                if found := REQUEST.fullmatch(line):
                    records += orjson.dumps(dict(zip(names, found.groups(), strict=True)))
                elif line.strip():
                    if records:
                        yield Chunk(bytes(records), first)
                    first, records = number, bytearray()
                    self.reject(
                        "this is no request in the common or the combined log format",
                        "give only access logs, or pass over the line with --skip-bad",
                        number,
                    )
                records += b"\n"
            yield Chunk(bytes(records), first)
