"""The generated inputs in each other format. A function writes a file's lines to a new path."""

import io
import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from orepipe.miners.trees import Tree

Convert = Callable[[list[str], Path], None]
ITEMS = [f"{column}={answer}" for column in "abcdefgh" for answer in "xyz"]


def as_text(spell: Callable[[list[str]], Iterable[str]]) -> Convert:
    def write(lines: list[str], path: Path) -> None:
        path.write_text("\n".join(spell(lines)) + "\n")

    return write


def each_set(spell: Callable[[int, list[str]], str], start: str = "", end: str = "") -> Convert:
    return as_text(
        lambda lines: filter(None, [start, *(spell(*it) for it in enumerate(_sets(lines))), end])
    )


def each_record(spell: Callable[..., str], start: str = "") -> Convert:
    return as_text(lambda lines: filter(None, [start, *(spell(**json.loads(it)) for it in lines)]))


def as_folder(name: str, spell: Callable[..., str]) -> Convert:
    def write(lines: list[str], path: Path) -> None:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        for at, line in enumerate(lines):
            (path / name.format(at)).write_text(spell(**json.loads(line)))

    return write


def _sets(lines: list[str]) -> Iterator[list[str]]:
    header = lines[0].split(",")
    return (list(map("{}={}".format, header, line.split(","))) for line in lines[1:])


def _cxt(lines: list[str]) -> Iterator[str]:
    yield from ("B", "", str(len(lines) - 1), str(len(ITEMS)), "")
    yield from (*map(str, range(1, len(lines))), *ITEMS)
    yield from ("".join(".X"[item in row] for item in ITEMS) for row in _sets(lines))


def _cex_object(at: int, row: list[str]) -> str:
    marks = "".join(f'<HasAttribute AttributeIdentifier="{item}"/>' for item in row)
    return f"<Object><Name>{at}</Name><Intent>{marks}</Intent></Object>"


def _parquet(lines: list[str], path: Path) -> None:
    from pyarrow import csv, parquet

    parquet.write_table(csv.read_csv(io.BytesIO("\n".join(lines).encode())), path)


def _xlsx(lines: list[str], path: Path) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for line in lines:
        sheet.append(line.split(","))
    book.save(path)


def _request(at: int, row: list[str]) -> str:
    line = f"GET /{row[0]}?{row[1]} HTTP/1.1"
    return f'10.0.0.{at % 9} - - [10/Oct/2026:13:55:36 +0200] "{line}" 200 {at} "-" "{row[2]}"'


def _warc(lines: list[str]) -> bytes:
    head = (
        "WARC/1.0\r\nWARC-Type: resource\r\nWARC-Target-URI: http://a.test/{}\r\n"
        "Content-Type: text/html\r\nContent-Length: {}\r\n\r\n"
    )
    pages = enumerate(json.loads(line)["html"].encode() for line in lines)
    return b"".join(head.format(at, len(page)).encode() + page + b"\r\n\r\n" for at, page in pages)


def _wacz(lines: list[str], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("archive/a.warc", _warc(lines))


def _xml(html: str) -> str:
    from lxml import etree

    return etree.tostring(etree.HTML(html), encoding="unicode")


def _zaki(labels: list[str], parents: list[int]) -> str:
    ends, tokens = Tree(labels, parents).ends(), []
    for node, label in enumerate(labels):
        tokens += [label, *["-1"] * ends[1 : node + 1].count(node + 1)]
    return f"0 0 {len(tokens)} {' '.join(tokens)}"


def _mail(number: int, title: str, body: str) -> str:
    return f"Message-ID: <{number}@a>\nFrom: {number}@a\nSubject: {title}\n\n{body}\n"


def _commit(number: int, title: str, body: str) -> str:
    message = f"{title}\n\n{body}".replace("\n", "\n    ")
    return f"commit {number:040x}\nAuthor: A <{number}@a>\n\n    {message}\n"


SAME = as_text(lambda lines: lines)

# For each `--from`, the file's extension and its writer. Some formats have two kinds of file.
SETS = [
    ("jsonl", ".jsonl", each_set(lambda _, row: json.dumps(row))),
    ("fimi", ".dat", each_set(lambda _, row: " ".join(row))),
    ("csv", ".csv", SAME),
    ("table", ".csv", SAME),
    ("baskets", ".csv", each_set(lambda _, row: ",".join(row))),
    ("long", ".csv", each_set(lambda at, row: "\n".join(f"{at},{it}" for it in row), "id,item")),
    (
        "cross",
        ".csv",
        each_set(lambda _, row: ",".join("01"[it in row] for it in ITEMS), ",".join(ITEMS)),
    ),
    ("parquet", ".parquet", _parquet),
    ("xlsx", ".xlsx", _xlsx),
    ("cxt", ".cxt", as_text(_cxt)),
    (
        "cex",
        ".cex",
        each_set(
            _cex_object,
            "<ConceptualSystem><Contexts><Context><Attributes>"
            + "".join(f'<Attribute Identifier="{it}"><Name>{it}</Name></Attribute>' for it in ITEMS)
            + "</Attributes><Objects>",
            "</Objects></Context></Contexts></ConceptualSystem>",
        ),
    ),
    (
        "git-log",
        ".gitlog",
        each_set(lambda at, row: "\n".join([_commit(at, "Mend", "it"), *row, ""])),
    ),
    ("access-log", ".log", each_set(_request)),
]
PAGES = [
    ("jsonl", ".jsonl", SAME),
    ("html", "", as_folder("{}.html", lambda html: html)),
    ("xml", "", as_folder("{}.xml", _xml)),
    ("warc", ".warc", lambda lines, path: path.write_bytes(_warc(lines))),
    ("warc", ".wacz", _wacz),
]
TREES = [("jsonl", ".jsonl", SAME), ("zaki", ".zaki", each_record(_zaki))]
MAILS = [
    ("jsonl", ".jsonl", SAME),
    (
        "mbox",
        ".mbox",
        each_record(lambda **it: "From a@a Mon Jan  1 00:00:00 2024\n" + _mail(**it)),
    ),
    ("maildir", "", as_folder("cur/{}", _mail)),
    ("git-log", ".gitlog", each_record(_commit)),
]
TEXTS = [
    ("jsonl", ".jsonl", SAME),
    ("text", ".txt", each_record(lambda text: f"{text}\n")),
    ("lines", ".txt", each_record(lambda text: " ".join(text.split()))),
    ("csv", ".csv", each_record(lambda text: '"{}"'.format(text.replace('"', '""')), "text")),
]
