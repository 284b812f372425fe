"""The user's answers, as JSONL or CSV. A later line wins.

`{"record":["BMW","Munich"],"ok":false}` judges a record. `{"name":"BMW","ok":false}` bans a name,
and is new in version 2. A line may state its "version".
"""

import os
from typing import Any, NamedTuple

from orepipe.formats.csv import csv_output
from orepipe.formats.extraction.pairs import parse_pair
from orepipe.formats.io.atomic import atomic_file
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction.records import Pair, name_key

VERSION = 2

_VERDICTS = {
    **dict.fromkeys("true yes y 1 1.0 ok wahr vrai はい ○".split(), True),
    **dict.fromkeys("false no n 0 0.0 falsch faux いいえ ×".split(), False),
}
_HEADER = ["left", "right", "ok"]


class _Columns(NamedTuple):
    names: list[int]
    ok: int


def read_feedback(path: str) -> dict[Pair | str, bool]:
    """Records and names, in the order of each one's last line."""
    source = _source(path)
    is_csv = source.format == "csv"
    answers: dict[Pair | str, bool] = {}
    for key, ok in _from_csv(source) if is_csv else jsonl.read(source, lambda v, _: _parse(v)):
        answers.pop(key, None)
        answers[key] = ok
    return answers


def append_feedback(path: str, answers: dict[Pair, bool]) -> None:
    """Writes the file anew, so that it is never torn, whatever its encoding or last line was."""
    source, exists = _source(path), os.path.exists(path)
    if source.format == "csv":
        lines = _with_rows(_rows(source) if exists else [], answers)
    else:
        lines = [chunk.data for chunk in jsonl.chunks(source)] if exists else []
        lines += (jsonl.line({"record": pair, "ok": ok}) for pair, ok in answers.items())
    with atomic_file(path, durable=True) as file:
        file.writelines(lines)


def _source(path: str) -> Source:
    return Source(path, "csv" if path.lower().endswith((".csv", ".tsv")) else "jsonl")


def _parse(value: Any) -> tuple[Pair | str, bool]:
    if isinstance(value, dict) and value.get("version", VERSION) not in (1, VERSION):
        raise DataError(
            f"this is feedback of version {jsonl.brief(value['version'])}", "upgrade orepipe"
        )
    key: Pair | str
    if isinstance(value, dict) and "name" in value and "record" not in value:
        if not name_key(key := jsonl.as_text(value["name"], "the name").strip()):
            raise DataError("the name is empty", "give the name to ban")
    else:
        key = parse_pair(value)
    if not isinstance(value, dict) or not isinstance(value.get("ok"), bool):
        raise DataError("the line has no verdict", 'add "ok":true or "ok":false')
    return key, value["ok"]


def _rows(source: Source) -> list[tuple[int, list[str]]]:
    from orepipe.formats.csv.csv_input import read_rows

    return list(read_rows(source))


def _layout(rows: list[list[str]]) -> tuple[int, _Columns]:
    """The number of rows above the answers, and the columns: by their headings, or by place."""
    from orepipe.formats.csv.csv_input import filled_width, title_rows

    top = title_rows(rows)
    first = [cell.lower() for cell in rows[top]]
    filled = [
        at for at in range(max(map(len, rows))) if any(any(r[at : at + 1]) for r in rows[top:])
    ]
    last = filled_width(first) - 1
    has_header = first[last] not in _VERDICTS or first[last] == "ok" or "ok" in first[2:]
    ok = first.index("ok") if has_header and "ok" in first else last
    if has_header and {"left", "right"}.issubset(first):
        names = [first.index(heading) for heading in ("left", "right", "name") if heading in first]
    else:
        names = [at for at in filled if at != ok][:2]
    return top + has_header, _Columns(names, ok)


def _from_csv(source: Source) -> list[tuple[Pair | str, bool]]:
    """A row with one name bans it, and a row without a verdict is passed over."""
    if not (rows := _rows(source)):
        return []
    top, columns = _layout([row for _, row in rows])
    answers: list[tuple[Pair | str, bool]] = []
    advice = "write the columns left, right and ok, with yes or no under ok"
    if top == len(rows) and len(columns.names) < 2 and "ok" not in map(str.lower, rows[-1][1]):
        raise source.error("the row has no verdict", advice, rows[-1][0])
    for line, row in rows[top:]:
        cells = dict(enumerate(row))
        if not (verdict := cells.get(columns.ok, "")):
            continue
        if (ok := _VERDICTS.get(verdict.lower())) is None:
            raise source.error(f"the verdict is {jsonl.brief(verdict)}", advice, line)
        names = [_unguarded(cells[at]) for at in columns.names if name_key(cells.get(at, ""))]
        if not names:
            raise source.error("the row has no name", advice, line)
        answers.append((names[0] if len(names) == 1 else (names[0], names[1]), ok))
    return answers


def _unguarded(cell: str) -> str:
    """Our CSV puts a quote before what a spreadsheet would take for a formula."""
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _with_rows(old: list[tuple[int, list[str]]], answers: dict[Pair, bool]) -> list[bytes]:
    """The user's own columns are kept."""
    rows = [row for _, row in old] or [_HEADER.copy()]
    top, (names, ok_column) = _layout(rows)
    if len(names) < 2:  # a list of names gains a column
        rows[top:] = ([*row[:ok_column], "", *row[ok_column:]] for row in rows[top:])
        rows[max(top - 1, 0) : top] = [_HEADER]
        names, ok_column = [0, 1], 2
    for pair, ok in answers.items():
        cells = dict(zip(names, pair, strict=False)) | {ok_column: "yes" if ok else "no"}
        rows.append([cells.get(at, "") for at in range(max(*cells, len(rows[-1]) - 1) + 1)])
    return list(map(csv_output.row, rows))
