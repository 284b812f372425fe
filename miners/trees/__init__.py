"""Frequent subtrees of ordered, labelled trees."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from orepipe.miners.trees.tree import Tree

if TYPE_CHECKING:
    from orepipe.miners.trees.api import Embedding, Subtree, frequent_subtrees, locate_subtrees
    from orepipe.miners.trees.locating import Locator

__all__ = ["Embedding", "Locator", "Subtree", "Tree", "frequent_subtrees", "locate_subtrees"]


def __getattr__(name: str) -> Any:
    # The tools that only need `Tree` should not pay for loading the kernels.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{'locating' if name == 'Locator' else 'api'}"), name)
