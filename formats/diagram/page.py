"""A diagram as one HTML file that needs no network, with zoom, search and each concept's extent."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template

import orjson

from orepipe.formats.diagram import labels
from orepipe.formats.diagram.svg import drawing_of
from orepipe.miners.concepts.diagram import Diagram, Size

LARGEST = Size(concepts=1_000, edges=4_000)


def page_of(diagram: Diagram) -> str:
    drawing, layout = drawing_of(diagram)
    nodes = [
        {
            "intent": node.intent,
            "own": node.own_attributes,
            "lowest": node.lowest,
            "upper": node.upper,
            "stability": node.stability,
        }
        for node in diagram.nodes
    ]
    data = {
        "width": layout.width,
        "height": layout.height,
        "objects": list(diagram.objects),
        "attributes": list(diagram.attributes),
        "nodes": nodes,
    }
    legend = "".join(
        f'<dt style="background:{hint.paper or "white"}">{hint.sample}</dt><dd>{hint.meaning}</dd>'
        for hint in labels.legend_of(diagram)
    )
    script = _resource("page.js")
    return Template(_resource("page.html")).substitute(
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        style=_resource("page.css"),
        drawing=drawing,
        legend=legend,
        # With no "<", no name can end the element or open a comment.
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
    )


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
