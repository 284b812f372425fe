"""The terms for `word-features --terms`: a list with one on each line."""

from orepipe.formats.discovery import Formats
from orepipe.formats.source import Source

TERM_FORMATS = Formats({"list": (".txt",)}, other_files="list", piped="list")


def read_terms(source: Source) -> list[str]:
    lines = (line.decode().replace("_", " ").split() for _, line in source.lines())
    return [" ".join(words) for words in lines if words]
