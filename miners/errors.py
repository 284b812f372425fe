"""The errors that the Python API raises, under the name that the manual gives them."""

from orepipe.miners.core.errors import ArgumentError, DataError, LimitError, OrepipeError

__all__ = ["ArgumentError", "DataError", "LimitError", "OrepipeError"]
