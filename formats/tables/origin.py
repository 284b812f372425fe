"""Gives the messages about a table its file, and options in place of keywords."""

import re

from orepipe.formats.io.source import Source
from orepipe.miners.tables.table import Origin

_KEYWORD = re.compile(
    r"`(columns|ignore|(?:id|items|time)_key|split|scale|layout|decimal|date_order)`"
)


class FileOrigin(Origin):
    def __init__(self, source: Source) -> None:
        self.source = source

    def error(self, cause: str, fix: str, line: int | None = None) -> Exception:
        return self.source.error(_with_options(cause), _with_options(fix), line)

    def reject(self, cause: str, fix: str, line: int) -> None:
        fix = fix.replace("leave the row out", "use --skip-bad")
        self.source.reject(_with_options(cause), _with_options(fix), line)


def _with_options(text: str) -> str:
    return _KEYWORD.sub(lambda it: "--" + it[1].replace("layout", "from").replace("_", "-"), text)
