"""What a reader of sets gives once it has looked at the start of a file."""

from collections.abc import Callable, Iterator
from typing import Any

from orepipe.formats.sets.builder import SetBuilder

# What adds the file's sets to a builder, pausing wherever they may be taken out. For a table there
# are none, and the second has the parts for a `Scaler` instead.
Opened = tuple[Callable[[SetBuilder], Iterator[None]], Iterator[Any] | None]


def no_sets(builder: SetBuilder) -> Iterator[None]:
    return iter(())
