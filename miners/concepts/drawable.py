"""The concepts as a Python caller gets them: an iterator that can also draw itself."""

from __future__ import annotations

import re
from typing import TypeVar

from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core import checks
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.results import Results

Result = TypeVar("Result")

_OPTION = re.compile(r"--([a-z-]+)(?: ([\d.]+)(?= leaves)| ('[^']*'|\S+(?= leaves| puts)))?")


class Lattice(Results[Result]):
    """A drawing is of all the concepts, also of those that have been taken from the iterator."""

    context: Context
    pruning: Pruning
    has_stability: bool

    def draw(self, to: str = "svg", *, labels: str | None = None) -> bytes:
        """The content of an svg, png, pdf, html or dot file. `labels` is "reduced" or "intents"."""
        from orepipe.formats.diagram.drawing import LARGEST, drawn
        from orepipe.miners.concepts.diagram import diagram_of
        from orepipe.miners.parallel.tasks import Runner

        to = checks.choice(to, "to", list(LARGEST))
        if labels is not None:
            labels = checks.choice(labels, "labels", ("reduced", "intents"))
        most, limit = LARGEST[to], checks.DEFAULT_LIMIT
        try:
            diagram = diagram_of(
                self.context, self.pruning, Runner(), most, limit, self.has_stability
            )
        except LimitError as error:
            raise LimitError(error.cause, _OPTION.sub(_keyword, error.fix)) from None
        return drawn(diagram, to, labels)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            return {"image/svg+xml": self.draw().decode(), "text/plain": repr(self)}
        except LimitError as error:
            return {"text/plain": str(error)}

    def __repr__(self) -> str:
        return f"<Lattice of {self.context!r}>"


def _keyword(option: re.Match[str]) -> str:
    """Advice for the command, in Python's terms.

    >>> _OPTION.sub(_keyword, "--min-count 3 leaves 9, --aoc leaves 8, --ignore a,b leaves 7")
    "min_count=3 leaves 9, aoc=True leaves 8, ignore=['a', 'b'] leaves 7"
    """
    name, number, text = option[1].replace("-", "_"), option[2], (option[3] or "").strip("'")
    if name == "aoc":
        return "aoc=True"
    if text:
        return f"{name}={text if name == 'scale' else text.split(',')!r}"
    return f"{name}={number}" if number else f"`{name}`"
