"""The terms for `word-features --terms`: the words of a thesaurus, or a list."""

import os

from orepipe.formats.io.discovery import Formats
from orepipe.formats.io.source import Source
from orepipe.formats.text.typed_lists import line_cells
from orepipe.formats.thesauri.reader import THESAURUS_FORMATS, read_thesaurus
from orepipe.miners.core.errors import DataError

TERM_FORMATS = Formats(
    {"list": (".txt", ".md"), **THESAURUS_FORMATS.extensions}, other_files="list", piped="list"
)


def read_terms(source: Source) -> list[str]:
    if source.format == "list" and not os.path.isdir(source.path):
        # Spreadsheets save a table with tabs as .txt.
        rows = line_cells(source)
        has_header = bool(rows) and len(rows[0]) > 1  # as every Markdown table has
        cells = (row[0].partition("\t")[0] for row in rows[has_header:])
        return [term for cell in cells if (term := " ".join(cell.replace("_", " ").split()))]
    try:
        return list(read_thesaurus(source).labels)
    except DataError as error:
        if "--thesaurus-from" in error.fix:
            error.fix = "if this is a list with one term on each line, end its name in .txt"
        raise
