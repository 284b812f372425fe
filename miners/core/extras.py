"""Imports from the optional extras."""

from importlib import import_module
from types import ModuleType

from orepipe.miners.core.errors import OrepipeError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise OrepipeError(
            f"this needs the {extra} extra, and {error.name} is not installed",
            f"run pip install '.[{extra}]' in a checkout of orepipe",
        ) from None
