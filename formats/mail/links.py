"""Links between mails and files as records, and labels for them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.evidence import KINDS
from orepipe.miners.mail.linking import Pair

CSV_HEADER = ("file", "mail", "title", "confidence", *KINDS)

_LABEL_KEYS = ("file", "mail", "ok")
_ANSWERS = dict.fromkeys(("true", "yes", "y", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "0"), False
)


def set_record(file: str, titles: dict[str, str]) -> dict[str, Any]:
    """A file with its mails. A diagram shows the titles in place of their ids."""
    return {"id": file, "items": list(titles)} | ({"titles": titles} if titles else {})


def link_record(pair: Pair, confidence: Fraction) -> dict[str, Any]:
    _, rivals, excerpts = pair.candidate
    return {
        "file": pair.file,
        "mail": pair.mail,
        "title": pair.title,
        "confidence": float(confidence),
        "evidence": [
            {"kind": kind, "files": files, "line": line}
            for kind, files, line in zip(KINDS, rivals, excerpts, strict=True)
            if files
        ],
    }


def link_row(pair: Pair, confidence: Fraction) -> list[str | float]:
    return [pair.file, pair.mail, pair.title, float(confidence), *pair.candidate.excerpts]


def label_key(file: str, mail: str) -> tuple[str, str]:
    """People copy a Message-ID with or without its brackets."""
    return file, mail.strip().strip("<>")


def read_labels(source: Source) -> dict[tuple[str, str], bool]:
    """Whether each pair is a true link. A later line corrects an earlier one."""
    labels = _csv_labels(source) if source.format == "csv" else jsonl.read(source, _label)
    return {key: answer for key, answer in labels if answer is not None}


def _label(record: Any, line: int) -> tuple[tuple[str, str], bool | None]:
    if not isinstance(record, dict) or not record.keys() >= {"file", "mail"}:
        raise DataError(
            'expected a label, with "file", "mail" and "ok"',
            'add "ok":true or "ok":false to lines of --to evidence',
        )
    key = label_key(*(jsonl.as_text(record[key], f'"{key}"') for key in ("file", "mail")))
    if record.get("ok") in (None, ""):
        return key, None
    answer = _ANSWERS.get(str(record["ok"]).lower())
    if answer is None:
        raise DataError(f'"ok" is {jsonl.brief(record["ok"])}', "it must be true or false")
    return key, answer


def _csv_labels(source: Source) -> Iterator[tuple[tuple[str, str], bool | None]]:
    from orepipe.formats.csv.csv_input import below_title, read_rows

    rows = below_title(read_rows(source))
    line, header = next(rows, (1, []))
    header = [name.lower() for name in header]
    if not set(header) >= set(_LABEL_KEYS):
        raise source.error(
            "expected the columns file, mail and ok", "add a column ok to --to csv", line
        )
    for line, cells in rows:
        try:
            yield _label(dict(zip(header, cells, strict=False)), line)
        except DataError as error:
            raise source.error(error.cause, error.fix, line) from None
