"""A workbook's sheet as CSV text, so that it is read as the same sheet saved as CSV would be.

calamine holds a sheet as a full rectangle and ends the process if memory runs out, and a tiny file
can name a far corner. So it runs in a process of its own, under a cap.
"""

import csv
import io
import os
import re
import resource
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any, BinaryIO

from orepipe.formats.io.source import BOMB_BYTES, BOMB_RATIO, MIB, Source
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scales import spelt
from orepipe.miners.tables.table import quoted

MAX_WORKBOOK_BYTES = 256 * MIB
# The cap on memory is the first, and so much more for each byte of the file.
BASE_MEMORY, MEMORY_PER_BYTE = 512 * MIB, 100

_REFUSED = 3
# A formula that gave the empty text has the type "str".
_NO_VALUE = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"(?: s="\d+")?><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_DAMAGED = "it is damaged, misnamed or has a password"


@dataclass(frozen=True)
class _Converted(Source):
    text: bytes = b""

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        yield io.BytesIO(self.text)


def sheet_as_csv(source: Source, reading: Reading) -> tuple[Source, dict[int, str]]:
    """With the first formula that has no value in each column, such as `{1: "B2"}`."""
    import_extra("python_calamine", "tables")
    data = source.read_bytes(MAX_WORKBOOK_BYTES)
    text, said = _converted(source, data, reading) if data else (b"", "")
    formulas = {int(place): cell for place, cell in re.findall(r"\0(\d+) ([A-Z]+\d+)", said)}
    sheet = _Converted(source.path, source.format, skip=source.skip, text=text)
    return sheet, formulas if reading.begun_in >= 4 else {}


def _converted(source: Source, data: bytes, reading: Reading) -> tuple[bytes, str]:
    try:
        unpacked = sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise source.error("this is not an .xlsx workbook", _DAMAGED) from None
    too_large = LimitError(
        "the sheet is far larger than its file, as a compression bomb is",
        "delete the cells far outside the table, or save it as CSV",
        file=source.name,
    )
    if unpacked > max(BOMB_BYTES, BOMB_RATIO * len(data)):
        raise too_large
    command = [
        sys.executable,
        "-P",
        "-m",
        __name__,
        reading.sheet or "",
        "shown" * (not reading.is_old),
    ]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode == _REFUSED:
        raise source.error(*done.stdout.decode(errors="replace").rsplit("\0", 2)[-2:])  # type: ignore[arg-type]
    if done.returncode:
        raise too_large
    return done.stdout, done.stderr.decode("latin-1")


def _rows(data: bytes, wanted: str, as_shown: str) -> Iterable[Iterable[Any]]:
    """Unless `as_shown`, merged cells and numbers are as the file stores them."""
    calamine = import_extra("python_calamine", "tables")
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    names = [
        each.name
        for each in book.sheets_metadata
        if each.typ == calamine.SheetTypeEnum.WorkSheet
        and (wanted or each.visible == calamine.SheetVisibleEnum.Visible)
    ]
    chosen = [name for name in names if not wanted or name.casefold() == wanted.casefold()]
    if wanted and not chosen:
        _refuse(f"no sheet is named {quoted([wanted])}", f"give --sheet one of {quoted(names, 30)}")
    xml = _sheet_xml(data, 1) if len(book.sheet_names) == 1 else None
    # To look for merged cells, calamine parses the whole sheet once more.
    merges = bool(as_shown) and (xml is None or b"mergeCell" in xml)
    sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in chosen)
    filled = [sheet for sheet in sheets if sheet.height]
    if len(filled) > 1:
        _refuse("the workbook has several sheets", f"give --sheet one of {quoted(names, 30)}")
    if not filled:
        return ()
    (sheet,) = filled
    xml = xml or _sheet_xml(data, book.sheet_names.index(sheet.name) + 1)
    _report_formulas_without_value(xml or b"", sheet.start[1])
    if not as_shown:
        return (map(spelt, row) for row in sheet.iter_rows())
    return map(_shown, _unmerged(sheet) if merges else sheet.iter_rows())


def _sheet_xml(data: bytes, number: int) -> bytes | None:
    """None if the sheets are not numbered in the usual way."""
    with suppress(KeyError):
        return zipfile.ZipFile(io.BytesIO(data)).read(f"xl/worksheets/sheet{number}.xml")
    return None


def _report_formulas_without_value(xml: bytes, first_column: int) -> None:
    """calamine gives such a cell as empty."""
    first_rows = dict(reversed(_NO_VALUE.findall(xml))) if b"</f>" in xml else {}
    for letters, row in first_rows.items():
        column = reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
        os.write(2, b"\0%d %b%b" % (column - 1 - first_column, letters, row))


def _unmerged(sheet: Any) -> Iterator[list[Any]]:
    """A cell that is merged with those below it, such as an order's number, is in each row."""
    ends: dict[int, dict[int, int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            ends.setdefault(top, {})[left - sheet.start[1]] = bottom
    running: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        if row.count("") == len(row):
            yield row
            continue
        if running:
            running = {at: it for at, it in running.items() if it[0] >= number}
            for at, (_, value) in running.items():
                row[at] = value
        running.update((at, (end, row[at])) for at, end in ends.get(number, {}).items())
        yield row


def _shown(row: list[Any]) -> list[Any]:
    """A spreadsheet shows 15 digits, so the result of 0.1 + 0.2 is the same as 0.3."""
    if row.count("") == len(row):
        return []
    return [it if type(it) is not float else f"{it:.15g}" if it % 1 else int(it) for it in row]


def _refuse(cause: str, fix: str) -> None:
    os.write(1, f"\0{cause}\0{fix}".encode(errors="replace"))
    os._exit(_REFUSED)


def _main() -> None:
    data = sys.stdin.buffer.read()
    cap = BASE_MEMORY + MEMORY_PER_BYTE * len(data)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # the user's own cap is lower
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    try:
        writer.writerows(_rows(data, *sys.argv[1:]))
    except MemoryError:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        if "limit exceeded" in str(error):
            raise
        _refuse(f"cannot be read as a workbook: {error}", _DAMAGED)
    sys.stdout.buffer.write(text.getvalue().encode())


if __name__ == "__main__":
    _main()
