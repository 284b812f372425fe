"""A diagram in Graphviz's DOT language."""

from html import escape

from orepipe.formats.diagram import labels
from orepipe.miners.concepts.diagram import Diagram, DiagramNode, Size

LARGEST = Size(concepts=20_000, edges=200_000)

_OPENING = f"""digraph lattice {{
  graph [fontname="{labels.FONTS}", fontsize={labels.FONT_SIZE}, labelloc=t, labeljust=l];
  node [fontname="{labels.FONTS}", fontsize={labels.FONT_SIZE}, color="{labels.LINE_INK}"];
  node [shape=plain];
  edge [dir=none, color="{labels.LINE_INK}"];
"""


def dot_of(diagram: Diagram) -> str:
    """Nodes are named by the concepts' ids, and an edge leads from the upper to the lower."""
    legend = "".join(
        f'<tr>{_cell([hint.sample], hint.paper)}<td align="left">{hint.meaning}</td></tr>'
        for hint in labels.legend_of(diagram)
    )
    lines = [f'  label=<<table border="0">{legend}</table>>;']
    lines += [f"  {number} [{_look(diagram, node)}];" for number, node in enumerate(diagram.nodes)]
    lines += [
        f"  {upper} -> {number};"
        for number, node in enumerate(diagram.nodes)
        for upper in node.upper
    ]
    return _OPENING + "\n".join(lines) + "\n}\n"


def _look(diagram: Diagram, node: DiagramNode) -> str:
    label = labels.label_of(diagram, node)
    if not any(label):
        return f'shape=circle, width=0.3, margin=0, label="{len(node.extent)}"'
    papers = labels.ATTRIBUTE_PAPER, labels.OBJECT_PAPER
    cells = [_cell(lines, paper) for lines, paper in zip(label, papers, strict=True) if lines]
    cells[0] = f'<td rowspan="{len(cells)}">{len(node.extent)}</td>{cells[0]}'
    rows = "".join(f"<tr>{cell}</tr>" for cell in cells)
    return f'label=<<table cellborder="0" cellspacing="0" cellpadding="4">{rows}</table>>'


def _cell(lines: list[str], paper: str | None) -> str:
    # Even in a table, Graphviz reads \N as the node's name.
    text = "<br/>".join(escape(line).replace("\\", "\\\\") for line in lines)
    return f'<td bgcolor="{paper or "white"}">{text}</td>'
