"""CSV and TSV as spreadsheets and people save them."""

import re
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from orepipe.formats.csv.scan import Rows
from orepipe.formats.io.discovery import extension
from orepipe.formats.io.source import MAX_RECORD_BYTES, Chunk, Source

SAMPLE_ROWS = 200

_SEPARATORS = (b",", b";", b"\t", b"|")
_SEPARATOR_LINE = re.compile(rb'\s*"?sep=([^"\s\x80-\xff]|\t)"?[,;\t ]*\n', re.IGNORECASE)
_FENCE = re.compile(rb"^```\w*$", re.MULTILINE)
_JSON = re.compile(rb'\[?[{[] *"')
_DATE = re.compile(r"\d+[-./]\d+[-./]\d+")
_SAMPLE_BYTES = 1 << 16
MAX_TITLE_ROWS = 10

NumberedRow = tuple[int, list[str]]


def read_rows(source: Source) -> Iterator[NumberedRow]:
    """Each row that holds something, with its line. Cells are stripped of spaces."""
    for rows in read_batches(source):
        for row in range(len(rows)):
            yield rows.line(row), rows.row(row)


def below_title(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    rows = iter(rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    return chain(sample[title_rows([cells for _, cells in sample]) :], rows)


def title_rows(sample: Sequence[list[str]], labels: bool = True) -> int:
    """How many rows stand above the table: those that reach at most half way across it.

    With `labels`, so does a narrower row such as `Date:,May` or `Printed,2027-01-31`.

    >>> title_rows([["Sales", "", ""], ["day", "shop", "sum"], ["1", "a", "5"]])
    1
    """
    if not sample:
        return 0
    usual = max(Counter(map(len, sample)).items(), key=lambda entry: entry[::-1])[0]
    widest = min(usual, max(map(filled_width, sample))) if labels else 0
    wide = (
        row
        for row, cells in enumerate(sample)
        if 2 * filled_width(cells) > usual
        and not (filled_width(cells) < widest and _is_label(cells))
    )
    first = next(wide, 0)
    return first if first <= MAX_TITLE_ROWS else 0


def _is_label(cells: list[str]) -> bool:
    is_dated = filled_width(cells) == 2 and _DATE.match(cells[1]) and cells[0][:1].isalpha()
    return bool(is_dated) or cells[0][-1:] == ":" != cells[1][-1:]


def filled_width(cells: list[str]) -> int:
    """The number of cells up to the last that holds something."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def columns_of(rows: Sequence[Sequence[str]], width: int = 0) -> list[tuple[str, ...]]:
    """At least `width` columns. Short rows are filled up with empty cells."""
    columns = list(zip_longest(*rows, fillvalue=""))
    return columns + [("",) * len(rows)] * (width - len(columns))


def read_batches(
    source: Source, pauses: bool = False, on_separator: Callable[[bytes], None] | None = None
) -> Iterator[Rows]:
    """The rows that have arrived, in batches. An empty one is a pause, as in `Source.chunks`."""
    separator, is_fenced = None, False
    unfinished = Chunk(b"", 1)
    for chunk in source.chunks(pauses):
        if not chunk.data:
            yield Rows(b"", 0, b",", chunk.first_line)
            continue
        is_fenced |= chunk.first_line == 1 and not source.is_verbatim and b"```" in chunk.data[:200]
        if is_fenced:
            chunk = chunk._replace(data=_FENCE.sub(b"", chunk.data))
        if chunk.first_line == 1 and (declared := _SEPARATOR_LINE.match(chunk.data)):
            separator = declared[1]
            chunk = Chunk(chunk.data[declared.end() :], 1 + declared[0].count(b"\n"))
        if unfinished.data:
            chunk = Chunk(unfinished.data + chunk.data, unfinished.first_line)
        separator = separator or _separator(source, chunk)
        if separator and on_separator:
            on_separator(separator)
            on_separator = None
        more_may_come = len(unfinished.data) <= MAX_RECORD_BYTES
        unfinished = yield from _split(source, chunk, separator or b",", more_may_come)
    yield from _split(source, unfinished, separator or b",", more_may_come=False)


def _split(
    source: Source, chunk: Chunk, separator: bytes, more_may_come: bool
) -> Generator[Rows, None, Chunk]:
    """Returns the last row if it ends inside quotes."""
    position, line = 0, chunk.first_line
    while position < len(chunk.data):
        rows = Rows(chunk.data, position, separator, line)
        if len(rows):
            yield rows
        if rows.end == len(chunk.data) or (rows.in_quotes and more_may_come):
            return Chunk(chunk.data[rows.end :], rows.next_line)
        if rows.next_line == 1 and _JSON.match(chunk.data):
            raise source.error("this looks like JSON, not CSV", "give --from jsonl", 1)
        source.reject(
            "a quote is never closed" if rows.in_quotes else "text follows a closing quote",
            'put the whole cell in quotes, and write "" for a quote inside it',
            rows.next_line,
        )
        position, line = chunk.data.index(b"\n", rows.end) + 1, rows.next_line + 1
    return Chunk(b"", line)


def _separator(source: Source, chunk: Chunk) -> bytes | None:
    """The one that splits the first rows best, or None while none splits any."""
    sample = chunk.data[: chunk.data.find(b"\n", _SAMPLE_BYTES) + 1 or None]
    for data in (sample, chunk.data):
        merits = sorted((_merit(data, each), each) for each in _SEPARATORS if each in data)
        if merits and merits[-1][0][0]:
            break
    else:
        return None
    # Tabs are rare in text, unlike the comma of "Smith, John", which here is the only kind.
    has_tabs = any(each == b"\t" and merit[0] for merit, each in merits)
    if merits[-1][0][-1] <= 0 and (has_tabs or extension(source.path) == ".tsv"):
        return b"\t"
    if len(merits) > 1 and merits[-1][0] == merits[-2][0]:
        one, other = (separator.decode() for _, separator in merits[-2:])
        raise source.error(
            f"the cells could be separated by {one} or by {other}",
            f"say which in a first line of sep={one} or sep={other}",
        )
    return merits[-1][1]


def _merit(data: bytes, separator: bytes) -> tuple[int, ...]:
    """Rows split; being a tab; rows of one width; uses that look like neither prose nor 1,5."""
    rows = Rows(data, 0, separator, 1)
    widths = Counter(len(rows.row(row)) for row in range(len(rows)))
    del widths[1]
    in_text = re.escape(separator) + (rb" |\d,\d" if separator == b"," else b" ")
    return (
        widths.total(),
        separator == b"\t",
        max(widths.values(), default=0),
        data.count(separator) - len(re.findall(in_text, data)),
    )
