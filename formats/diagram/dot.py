"""A diagram in Graphviz's DOT language, and the PNG or PDF that Graphviz paints from it."""

import re
from html import escape

from orepipe.formats.diagram.labels import BANDS, LINE_INK, Label, Labelling
from orepipe.formats.diagram.layout import POINTS_PER_INCH, Box, Point, graphviz
from orepipe.formats.diagram.svg import count_width, laid_out
from orepipe.formats.diagram.text import FONT_SIZE, FONTS

PNG_DPI = 144
# The longer side: 8,640 pixels in a PNG, and within the 200 inches that PDF readers take.
MAX_INCHES = 60

_PDF_TIME = re.compile(rb"/CreationDate \(D:[^)]*\)")
_OPENING = f"""digraph lattice {{
  graph [fontname="{FONTS}", fontsize={FONT_SIZE}, labelloc=t, labeljust=l];
  node [fontname="{FONTS}", fontsize={FONT_SIZE}, color="{LINE_INK}"];
  node [shape=plain];
  edge [dir=none, color="{LINE_INK}"];
"""


def dot_of(labelling: Labelling) -> str:
    """Nodes are named by the concepts' ids, and an edge leads from the upper to the lower."""
    nodes = list(enumerate(labelling.diagram.nodes))
    lines = [f"{at} [{_look(labelling.label(node), str(len(node.extent)))}]" for at, node in nodes]
    lines += [f"{upper} -> {at}" for at, node in nodes for upper in node.upper]
    return _graph(labelling, lines)


def painted(labelling: Labelling, format: str) -> bytes:
    """Every card and edge is pinned where the SVG has it."""
    cards, layout = laid_out(labelling)

    def position(*points: Point) -> str:
        return 'pos="{}"'.format(" ".join(f"{x:.1f},{layout.height - y:.1f}" for x, y in points))

    dpi = PNG_DPI if format == "png" else POINTS_PER_INCH
    lines = [f'graph [dpi={dpi}, pad=0.2, size="{MAX_INCHES}"]']
    for at, (label, count, box) in enumerate(cards):
        lines.append(f"{at} [{_look(label, count, box)}, {position(layout.centres[at])}]")
    lines += [f"{a} -> {b} [{position(*curve)}]" for (a, b), curve in layout.curves.items()]
    picture = graphviz(_graph(labelling, lines), format, "nop2")
    # Without its time, a PDF is the same from run to run. Spaces keep the offsets in it true.
    return _PDF_TIME.sub(lambda time: b" " * len(time[0]), picture)


def _graph(labelling: Labelling, lines: list[str]) -> str:
    legend = "".join(
        f'<tr>{_cell([hint.sample], hint.band)}<td align="left">{hint.meaning}</td></tr>'
        for hint in labelling.legend()
    )
    if caption := labelling.caption():
        legend += f'<tr><td colspan="2" align="left"><i>{_escaped(caption)}</i></td></tr>'
    lines = [f'label=<<table border="0" cellpadding="3">{legend}</table>>', *lines]
    return _OPENING + "".join(f"  {line};\n" for line in lines) + "}\n"


def _look(label: Label, count: str, box: Box | None = None) -> str:
    if not any(label):
        return f'shape=circle, width=0.33, margin=0, fontsize=11, label="{count}"'
    left = count_width(count)
    size, rest = (
        (f' height="{box.height}"', f' width="{box.width - left - 2:.0f}"') if box else ("", "")
    )
    cells = [_cell(lines, band, rest) for band, lines in label.bands()]
    cells[0] = f'<td rowspan="{len(cells)}" width="{left}">{count}</td>{cells[0]}'
    rows = "".join(f"<tr>{cell}</tr>" for cell in cells)
    return f'label=<<table cellborder="0" cellspacing="0" cellpadding="3"{size}>{rows}</table>>'


def _cell(lines: list[str], band: str | None, width: str = "") -> str:
    paper = BANDS[band][1] if band else "white"
    return f'<td bgcolor="{paper}"{width}>{"<br/>".join(map(_escaped, lines))}</td>'


def _escaped(text: str) -> str:
    # Even in a table, Graphviz reads \N as the node's name.
    return escape(text).replace("\\", "\\\\")
