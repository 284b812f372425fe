"""The typed lists that options of the text tools name."""

from dataclasses import replace

from orepipe.cli.run import Run
from orepipe.formats.io.discovery import Formats
from orepipe.formats.io.source import Source


def list_source(run: Run, path: str, formats: Formats) -> Source:
    """A line that is passed over as a title gets a note, in case it was meant as an entry."""
    return replace(run.side_source(path, formats), on_left_out=lambda why: run.note(str(why)))
