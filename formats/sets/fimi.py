"""FIMI's lines of items, with the comments and the names of items that SPMF adds."""

import re
from collections.abc import Iterator

from orepipe.formats.io.source import Source
from orepipe.formats.sets.builder import SetBuilder
from orepipe.formats.sets.scan import scan_fimi

# A line such as "#tea #jam" or "@ann @bob" is a set of tags, and no comment.
_NOTE = re.compile(rb"^(?:@[A-Z_]{4,}(?:[= ].*)?|[#%]+(?:[ \t].*)?)\n", re.MULTILINE)
_ANY_NOTE = re.compile(rb"^[@#%].*\n", re.MULTILINE)
_ITEM_NAME = re.compile(rb"^@ITEM=([^=\s]+)=(.+)", re.MULTILINE)


def read_fimi(source: Source, builder: SetBuilder) -> Iterator[None]:
    """A blank line is an empty set, as it is to LCM, except at the end of the file."""
    blank_lines = 0
    names: dict[str, str] = {}
    for data, line in source.chunks():
        if line == 1 and data.startswith((b'{"', b"[")):
            raise source.error("this looks like JSON, not FIMI", "use --from jsonl", line)
        if b"@" in data or b"#" in data or b"%" in data:
            names |= {it.decode(): name.decode().strip() for it, name in _ITEM_NAME.findall(data)}
            rest = _ANY_NOTE.sub(b"", data)
            # Where the items are numbers, as SPMF's are, no line with a mark can be data.
            is_numbers = rest.strip() and not rest.translate(None, b"0123456789, \t\n")
            data = rest if is_numbers else _NOTE.sub(b"", data)
        end = len(data)
        if not data[-2:-1].strip():
            end = data.index(b"\n", len(data.rstrip())) + 1 if data.strip() else 0
        if end:
            rows = b"\n" * blank_lines + data[:end]
            if names:
                for row in rows.decode().replace(",", " ").split("\n")[:-1]:
                    builder.add_set([names.get(item, item) for item in row.split()])
            else:
                scan_fimi(builder, rows)
            blank_lines = 0
            yield
        blank_lines += data.count(b"\n", end)
