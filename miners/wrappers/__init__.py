"""Wrapper induction: learn where fields stand from a few example pages, then read any page.

Pages are trees with texts and attributes. docs/wrapper-learn.md shows how to make them from HTML,
and how to save a wrapper.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.extraction import Extraction, Extractor, Record
    from orepipe.miners.wrappers.learn.learning import Example, Miss, learn_wrapper, misses
    from orepipe.miners.wrappers.model import Wrapper

__all__ = [
    "Example",
    "Extraction",
    "Extractor",
    "Miss",
    "Record",
    "Wrapper",
    "learn_wrapper",
    "misses",
]


def __getattr__(name: str) -> Any:
    # Applying a wrapper should not pay for loading the learner.
    if name not in __all__:
        raise AttributeError(name)
    is_applying = name in ("Extraction", "Extractor", "Record", "Wrapper")
    module = "apply.extraction" if is_applying else "learn.learning"
    return getattr(import_module(f"{__name__}.{module}"), name)
