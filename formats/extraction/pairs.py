"""Seeds, as JSONL of `{"record":["Microsoft","Redmond"]}` or as two columns of CSV; and results."""

from typing import Any

from orepipe.formats.csv import csv_output
from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.text.typed_lists import TypedList
from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction.records import Pair, Record, name_key

SEED_FORMATS = Formats({"jsonl": JSONL_EXTENSIONS, "csv": (".csv", ".tsv", ".txt", ".md")})
COLUMNS = ["left", "right", "confidence", "docs", "evidence"]

# One of these makes a first row a header. Words that are also names, such as Target, are left out.
_HEADINGS = frozenset(
    """left subject object name entity seed record org organisation organization company per person
    loc location place city country headquarters date year
    会社 会社名 企業 企業名 組織 人物 人名 氏名 名前 場所 地名 所在地 本社 日付""".split()
)


def read_seeds(source: Source) -> list[Pair]:
    if source.format == "csv":
        seeds = _from_csv(TypedList.of(source))
    else:
        seeds = list(jsonl.read(source, lambda value, line: parse_pair(value)))
    if not seeds:
        raise source.error(
            "there are no seeds", 'write lines of {"record":["Microsoft","Redmond"]}'
        )
    return list(dict.fromkeys(seeds))


def parse_pair(value: Any) -> Pair:
    """A record, or a bare array of two names."""
    if isinstance(value, dict) and "record" in value:
        value = value["record"]
    elif not isinstance(value, list) or any(isinstance(each, dict) for each in value):
        raise wrong_kind(value, "pair")
    if not isinstance(value, list) or len(value) != 2:
        raise DataError(f"a record is {jsonl.brief(value)}", "it must be two names")
    left, right = (jsonl.as_text(name, "a name").strip() for name in value)
    if not name_key(left) or not name_key(right):
        raise DataError(f"the record {jsonl.brief(value)} has an empty name", "give both")
    return left, right


def csv_row(record: Record) -> bytes:
    return csv_output.row(
        [*record.record, record.confidence, "|".join(record.docs), record.evidence]
    )


def _from_csv(source: Source) -> list[Pair]:
    """Under a header, further columns are passed over. Without one they may be a stray comma."""
    from orepipe.formats.csv.csv_input import below_title, filled_width, read_rows

    rows = [(line, row[: filled_width(row)]) for line, row in below_title(read_rows(source))]
    while rows and not any(row[0] for _, row in rows):
        rows = [(line, row[1:]) for line, row in rows]
    width = 2
    if rows and _is_header(rows[0][1], [row for _, row in rows[1:]]):
        width = len(rows.pop(0)[1])
    seeds = []
    for line, row in rows:
        try:
            seeds.append(parse_pair(row[:2] if len(row) <= width else row))
        except DataError as error:
            advice = "write two columns, with quotes around a name that holds the separator"
            raise source.error(error.cause, advice, line) from None
    return seeds


def _is_header(first: list[str], rest: list[list[str]]) -> bool:
    """
    >>> rows = ["Company", "HQ"], ["firm", "seat"], ["Target", "Minneapolis"]
    >>> [_is_header(row, [["Sony", "Tokyo"]]) for row in rows]
    [True, True, False]
    """
    if not _HEADINGS.isdisjoint(cell.lower().rstrip(" _0123456789") for cell in first):
        return True
    names = [name for row in rest for name in row[:2]]
    return bool(names) and all(map(str.islower, first)) and not any(map(str.islower, names))
