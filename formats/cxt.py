"""Burmeister's format for a context: B, a name, two counts, the names, rows of X and dots."""

import re
from itertools import chain, compress, islice

from orepipe.formats.jsonl import brief
from orepipe.formats.set_builder import SetBuilder
from orepipe.formats.source import Source

Line = tuple[int, str]

_COUNT = re.compile(r"[0-9]{1,10}")
_ROW = re.compile(r"[Xx.]*")
_TO_FLAGS = bytes.maketrans(b"Xx.", b"\1\1\0")
_CHECK_COUNTS = "check the two counts at the top against the names and the rows"


def read_cxt(source: Source, builder: SetBuilder) -> None:
    numbered = ((number, line.decode().strip()) for number, line in source.lines())
    lines = (line for line in numbered if line[1])
    head = list(islice(lines, 1))
    if not head:
        return
    if head[0][1].startswith("<"):
        from orepipe.formats.cex import read_cex

        read_cex(source, builder, "\n".join(text for _, text in chain(head, numbered)))
        return
    if head[0][1].upper() != "B":
        raise source.error(
            f"a .cxt file starts with B, not {brief(head[0][1])}",
            "if this is another format, name it with --from",
            head[0][0],
        )
    objects, attributes, body = _parts(source, head[0][0], list(numbered))
    names = [text for _, text in body[: objects + attributes]]
    rows = body[objects + attributes :]
    items = builder.add_columns(names[objects:])
    for index, name in enumerate(names[:objects]):
        flags = rows[index][1].encode().translate(_TO_FLAGS) if attributes else b""
        builder.add_items(compress(items, flags), name)


def _parts(source: Source, first_line: int, lines: list[Line]) -> tuple[int, int, list[Line]]:
    """The two counts, and the lines of names and rows, checked against them."""
    filled = [line for line in lines if line[1]]
    is_count = [bool(_COUNT.fullmatch(text)) for _, text in filled[:3]]
    # A name that is a number shows as three counts in a row between the B and the blank line.
    is_filled = [bool(text) for _, text in lines[:4]]
    named = is_count[:1] == [False] or (all(is_count) and is_filled == [True, True, True, False])
    if is_count[named : named + 2] != [True, True]:
        raise source.error(
            "expected the numbers of objects and of attributes",
            "put each on a line of its own, after the B and the name",
            filled[min(named + 1, len(filled) - 1)][0] if filled else first_line,
        )
    (_, objects), (counts_end, attributes) = filled[named : named + 2]
    counts = int(objects), int(attributes)
    body = _body(lines[counts_end - first_line :], filled[named + 2 :], *counts)
    _check(source, body, *counts, last_line=filled[-1][0])
    return *counts, body


def _body(lines: list[Line], filled: list[Line], objects: int, attributes: int) -> list[Line]:
    """Blank lines mean nothing, unless the counts show that they stand for empty names."""
    wanted = objects + attributes + (objects if attributes else 0)
    if not filled or len(filled) >= wanted:
        return filled
    end = filled[-1][0] - lines[0][0] + 1
    return lines[1:end] if end - 1 == wanted and not lines[0][1] else filled


def _check(source: Source, body: list[Line], objects: int, attributes: int, last_line: int) -> None:
    promise = f"the counts say {objects} objects and {attributes} attributes"
    rows = body[objects + attributes :]
    wanted = objects if attributes else 0
    for number, text in rows[:wanted]:
        if not _ROW.fullmatch(text):
            cause = f"{promise}, so a row of X and . belongs here, not {brief(text)}"
            raise source.error(cause, _CHECK_COUNTS, number)
        if len(text) != attributes:
            raise source.error(
                f"{promise}, but this row has {len(text)} marks", _CHECK_COUNTS, number
            )
    if len(rows) > wanted:
        raise source.error(f"{promise}, but more lines follow", _CHECK_COUNTS, rows[wanted][0])
    if missing := objects + attributes + wanted - len(body):
        raise source.error(
            f"{promise}, but the file ends {missing} short", _CHECK_COUNTS, last_line
        )
