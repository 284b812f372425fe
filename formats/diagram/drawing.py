"""The formats of a diagram, and how large a one each can show."""

from orepipe.formats.diagram import dot, page, svg
from orepipe.formats.diagram.labels import Labelling
from orepipe.miners.concepts.diagram import Diagram, Size

LARGEST = {
    **dict.fromkeys(("svg", "png", "pdf"), Size(concepts=300, edges=1_200)),
    "html": Size(concepts=1_000, edges=4_000),
    "dot": Size(concepts=20_000, edges=200_000),
}


def drawn(diagram: Diagram, to: str, labels: str | None = None, name: str = "") -> bytes:
    """`name` says where the data is from, for the title of a page."""
    labelling = Labelling(diagram, labels)
    if to == "html":
        return page.page_of(labelling, name).encode()
    if to in ("png", "pdf"):
        return dot.painted(labelling, to)
    return (dot.dot_of if to == "dot" else svg.svg_of)(labelling).encode()
