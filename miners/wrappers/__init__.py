"""Wrapper induction: learn where fields stand from a few example pages, then read any page.

Pages are trees with texts and attributes. docs/wrapper-learn.md shows how to make them from HTML,
and how to save a wrapper.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from orepipe.miners.wrappers.apply.dead_fields import FieldWatch
    from orepipe.miners.wrappers.apply.extraction import Extraction, Extractor, Record
    from orepipe.miners.wrappers.export.selectors import Selector, selectors
    from orepipe.miners.wrappers.learn.examples import Example
    from orepipe.miners.wrappers.learn.learning import learn_wrapper
    from orepipe.miners.wrappers.learn.misses import Miss, misses
    from orepipe.miners.wrappers.model import Wrapper

__all__ = [
    "Example",
    "Extraction",
    "Extractor",
    "FieldWatch",
    "Miss",
    "Record",
    "Selector",
    "Wrapper",
    "learn_wrapper",
    "misses",
    "selectors",
]
DEFAULT_MAX_FIELDS = 40  # that are suggested for a template
_MODULES = {
    "apply.dead_fields": ("FieldWatch",),
    "apply.extraction": ("Extraction", "Extractor", "Record", "Wrapper"),
    "export.selectors": ("Selector", "selectors"),
    "learn.examples": ("Example",),
    "learn.learning": ("learn_wrapper",),
    "learn.misses": ("Miss", "misses"),
}


def __getattr__(name: str) -> Any:
    # Applying a wrapper should not pay for loading the learner.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(name)
