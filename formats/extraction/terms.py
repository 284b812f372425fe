"""A word list for `--terms`: one term on each line, or in a column of a CSV file."""

from orepipe.formats.io.discovery import Formats
from orepipe.formats.io.source import Source
from orepipe.formats.text.typed_lists import TypedList, line_cells

TERM_FORMATS = Formats({"lines": (".txt", ".text", ".md"), "csv": (".csv", ".tsv")})

_HEADINGS = "term", "name", "word", "label"


def read_terms(source: Source, type: str) -> list[str]:
    """The column that the type or a usual heading names, or else each row's first cell."""
    if source.format == "csv":
        from orepipe.formats.csv.csv_input import below_title, read_rows

        rows = [row for _, row in below_title(read_rows(TypedList.of(source)))]
    else:
        rows = line_cells(source)
    rows = [row for row in rows if any(row)]
    terms = [next(filter(None, row)) for row in rows]
    header = [cell.lower().removesuffix("s") for row in rows[:1] for cell in row]
    # The type's name beside a first term, as in "fever,symptom", recurs in its column.
    for heading in (type.lower().removesuffix("s"), *_HEADINGS):
        if heading in header:
            at = header.index(heading)
            column = [row[at] for row in rows if any(row[at : at + 1])]
            if column.count(column[0]) == 1 or sum(map(bool, header)) == 1:
                terms = column[1:]
                break
    if not terms:
        raise source.error("there are no terms", "write one on each line")
    return terms
