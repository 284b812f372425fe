"""Places boxes in layers, with few crossings, through Graphviz's `dot`.

Gansner, Koutsofios, North and Vo, "A Technique for Drawing Directed Graphs", IEEE TSE 19, 1993.
Graphviz is told sizes only, so a layout does not depend on the machine's fonts.
"""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from orepipe.miners.core.errors import OrepipeError

POINTS_PER_INCH = 72
LAYER_GAP = 48
BOX_GAP = 16
ROW_WIDTH = 900
# Width to height. In a flatter diagram, edges run too close together to follow.
FLATTEST = 2.2

# Graphviz keeps the GIL, so in this process it would hold off Ctrl-C.
_GRAPHVIZ = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format=sys.argv[1], prog=sys.argv[2]))
"""

Point = tuple[float, float]
Edge = tuple[int, int]


class Box(NamedTuple):
    width: float
    height: float
    is_round: bool


class Layout(NamedTuple):
    """In points from the top left. A curve is a start, and three points for each Bézier piece."""

    width: float
    height: float
    centres: dict[int, Point]
    curves: dict[Edge, list[Point]]


def layered(boxes: Mapping[int, Box], edges: Sequence[Edge]) -> Layout:
    """Each edge leads downwards. Boxes with no edge stand in rows underneath, in their order."""
    joined = {end: boxes[end] for end in sorted({end for edge in edges for end in edge})}
    gap = LAYER_GAP + min(len(edges) / 5, LAYER_GAP)
    layout = _run(_source(joined, edges, gap)) if edges else Layout(0, 0, {}, {})
    if (lacking := layout.width / FLATTEST - layout.height) > 0:
        gaps = len({y for _, y in layout.centres.values()}) - 1
        layout = _run(_source(joined, edges, gap + lacking / max(gaps, 3)))
    return _with_rows(layout, {key: box for key, box in boxes.items() if key not in joined})


def _with_rows(layout: Layout, boxes: Mapping[int, Box]) -> Layout:
    room = max(layout.width, ROW_WIDTH)
    width, bottom, centres = layout.width, layout.height, dict(layout.centres)
    left, top = 0.0, bottom + LAYER_GAP * bool(centres)
    for key, box in boxes.items():
        if left and left + box.width > room:
            left, top = 0, bottom + BOX_GAP
        centres[key] = left + box.width / 2, top + box.height / 2
        width, bottom = max(width, left + box.width), max(bottom, top + box.height)
        left += box.width + BOX_GAP
    return Layout(width, bottom, centres, layout.curves)


def _source(boxes: Mapping[int, Box], edges: Sequence[Edge], layer_gap: float) -> str:
    # Small diagrams can afford more rounds of removing crossings.
    effort = f"nslimit=20; mclimit={8 if len(edges) < 500 else 1}"
    gaps = f"ranksep={layer_gap / POINTS_PER_INCH}; nodesep={BOX_GAP / POINTS_PER_INCH}"
    lines = [effort, gaps, f'pack={BOX_GAP}; packmode="graph"']
    lines += ['node [fixedsize=true, label=""]', "edge [dir=none]"]
    for key, box in boxes.items():
        width, height = box.width / POINTS_PER_INCH, box.height / POINTS_PER_INCH
        shape = "ellipse" if box.is_round else "box"
        lines.append(f"{key} [width={width}, height={height}, shape={shape}]")
    lines += [f"{upper} -> {lower}" for upper, lower in edges]
    return "digraph {\n" + "\n".join(lines) + "\n}"


def _run(source: str) -> Layout:
    return _parsed(graphviz(source, "plain").decode())


def graphviz(source: str, format: str, engine: str = "dot") -> bytes:
    command = [sys.executable, "-P", "-c", _GRAPHVIZ, format, engine]
    done = subprocess.run(command, input=source.encode(), capture_output=True)
    if done.returncode:
        last_line = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        reason = last_line or f"status {done.returncode}"
        raise OrepipeError(f"Graphviz failed ({reason})", "--to dot needs no layout")
    return done.stdout


def _parsed(plain: str) -> Layout:
    """Graphviz's `plain` format is in inches, from the bottom left."""
    (_, _, *size), *rows = (line.split() for line in plain.splitlines())
    width, height = (float(inches) * POINTS_PER_INCH for inches in size)

    def points(numbers: list[str]) -> list[Point]:
        values = [float(inches) * POINTS_PER_INCH for inches in numbers]
        return [(x, height - y) for x, y in zip(values[::2], values[1::2], strict=True)]

    centres = {int(row[1]): points(row[2:4])[0] for row in rows if row[0] == "node"}
    curves = {
        (int(row[1]), int(row[2])): points(row[4 : 4 + 2 * int(row[3])])
        for row in rows
        if row[0] == "edge"
    }
    return Layout(width, height, centres, curves)
