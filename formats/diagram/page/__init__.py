"""A diagram as one HTML file that needs no network. It holds the whole context, for its search."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import orjson

from orepipe.formats.diagram.labels import Labelling
from orepipe.formats.diagram.svg import drawing_of
from orepipe.formats.diagram.text import shortened
from orepipe.formats.output.columns import Column
from orepipe.formats.output.render import render
from orepipe.miners.core.ragged import Ragged
from orepipe.miners.core.transactions import Cells

# They are joined into one script, in which each uses only those before it.
SCRIPTS = ("context.js", "view.js", "details.js", "search.js")
TITLE_NAMES = 3


def page_of(labelling: Labelling, name: str = "") -> str:
    drawing, layout = drawing_of(labelling)
    context = labelling.diagram.context
    data = {
        "width": layout.width,
        "height": layout.height,
        "objects": labelling.objects,
        "attributes": labelling.attributes,
        "objectIds": _ids(context.objects, labelling.objects),
        "attributeIds": _ids(context.attributes, labelling.attributes),
        "areObjectsNamed": labelling.are_objects_named,
        "rows": _rows(context.rows),
        "cells": _cells(context.cells or ()),
        "nodes": [
            {
                "intent": node.intent,
                "support": len(node.extent),
                "upper": node.upper,
                "stability": node.stability,
            }
            for node in labelling.diagram.nodes
        ],
    }
    legend = "".join(
        f'<dt class="{hint.band or "count"}-band">{hint.sample}</dt><dd>{hint.meaning}</dd>'
        for hint in labelling.legend()
    )
    script = '"use strict";\n' + "\n".join(map(_resource, SCRIPTS))
    return Template(_resource("page.html")).substitute(
        title=escape(_title(labelling, name)),
        caption=escape(labelling.caption()),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        style=_resource("page.css"),
        drawing=drawing,
        legend=legend,
        # With no "<", no name can end the element or open a comment.
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
    )


def _rows(rows: Ragged) -> orjson.Fragment:
    lists = render(len(rows), (b"[", Column.lists(rows), b"],"))
    return orjson.Fragment(b"[" + lists[:-1] + b"]")


def _cells(runs: Sequence[Cells]) -> dict[str, list[str]]:
    """A table column by column, so that each name stands once. A run may lack some columns.

    >>> _cells([lambda: {"a": ["1", "2"]}, lambda: {"b": ["3"]}])
    {'a': ['1', '2', ''], 'b': ['', '', '3']}
    """
    parts = [run() for run in runs]
    whole: dict[str, list[str]] = {name: [] for part in parts for name in part}
    for part in parts:
        blank = [""] * max(map(len, part.values()), default=0)
        for name, cells in whole.items():
            cells += part.get(name, blank)
    return whole


def _ids(names: Sequence[str], shown: Sequence[str]) -> dict[str, str]:
    """By number, the names for which a title is shown."""
    return {str(at): name for at, name in enumerate(names) if name != shown[at]}


def _title(labelling: Labelling, name: str) -> str:
    """Data from a pipe is called by its first few names."""
    names = labelling.objects if labelling.are_objects_named else labelling.attributes
    first = ", ".join(names[:TITLE_NAMES]) + ", …" * (len(names) > TITLE_NAMES)
    pruned = "pruned " if labelling.caption() else ""
    return f"{shortened(name or first or 'no data')}: {pruned}concept lattice"


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
