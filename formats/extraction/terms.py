"""A word list for `--terms`: one term on each line, or in the first column of a CSV file."""

from orepipe.formats.io.discovery import Formats
from orepipe.formats.io.source import Source

TERM_FORMATS = Formats({"lines": (".txt", ".text"), "csv": (".csv", ".tsv")})

_HEADINGS = {"term", "name", "word", "label"}


def read_terms(source: Source, type: str) -> list[str]:
    """A first line that only names the type is a heading."""
    if source.format == "csv":
        from orepipe.formats.csv.csv_input import below_title, read_rows

        terms = [next(filter(None, row), "") for _, row in below_title(read_rows(source))]
    else:
        terms = [line.decode().strip() for _, line in source.lines()]
    terms = [term for term in terms if term and not term.startswith("# ")]
    if terms and terms[0].lower().removesuffix("s") in {*_HEADINGS, type.lower().removesuffix("s")}:
        del terms[0]
    if not terms:
        raise source.error("there are no terms", "write one on each line")
    return terms
