"""An input for the readers of the Python API, under the name that the manual gives it."""

from orepipe.formats.io.source import Source

__all__ = ["Source"]
