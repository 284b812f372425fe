"""The user's answers: lines of `{"record":["BMW","Munich"],"ok":false}`. A later line wins.

A line may have a "version". Without one it is of version 1.
"""

import os
from typing import Any

from orepipe.formats.extraction.pairs import parse_pair
from orepipe.formats.io.atomic import atomic_file
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction.records import Pair

VERSION = 1


def read_feedback(path: str) -> dict[Pair, bool]:
    """In the order of each record's last line."""
    answers: dict[Pair, bool] = {}
    for pair, ok in jsonl.read(Source(path), lambda value, line: _parse(value)):
        answers.pop(pair, None)
        answers[pair] = ok
    return answers


def append_feedback(path: str, answers: dict[Pair, bool]) -> None:
    """Writes the file anew, so that it is never torn, whatever its encoding or last line was."""
    old = [chunk.data for chunk in Source(path).chunks()] if os.path.exists(path) else []
    with atomic_file(path, durable=True) as file:
        file.writelines(old)
        file.writelines(jsonl.line({"record": pair, "ok": ok}) for pair, ok in answers.items())


def _parse(value: Any) -> tuple[Pair, bool]:
    if isinstance(value, dict) and value.get("version", VERSION) != VERSION:
        raise DataError(
            f"this is feedback of version {jsonl.brief(value['version'])}", "upgrade orepipe"
        )
    pair = parse_pair(value)
    if not isinstance(value, dict) or not isinstance(value.get("ok"), bool):
        raise DataError("the line has no verdict", 'add "ok":true or "ok":false')
    return pair, value["ok"]
