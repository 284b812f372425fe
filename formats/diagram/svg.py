"""A diagram as SVG. A concept is a card: its number of objects, beside its own names."""

from collections.abc import Iterator, Sequence
from html import escape

from orepipe.formats.diagram import labels
from orepipe.formats.diagram.labels import Hint, Label, text_width
from orepipe.formats.diagram.layout import Box, Layout, layered
from orepipe.miners.concepts.diagram import Diagram, DiagramNode, Size

LARGEST = Size(concepts=300, edges=1_200)
# A wider picture opens scaled down to this, lest a window show only an empty corner of it.
MAX_SHOWN_WIDTH = 1400
MAX_TOOLTIP_NAMES = 100

MARGIN = 16
LINE_HEIGHT = 17
PADDING = 7
CARD_HEIGHT = LINE_HEIGHT + PADDING
HINT_HEIGHT = CARD_HEIGHT + 4

_TEXT = f'font-family="{labels.FONTS}" font-size="{labels.FONT_SIZE}" fill="{labels.INK}"'


def svg_of(diagram: Diagram) -> str:
    """A whole file, with the legend above the diagram."""
    hints = labels.legend_of(diagram)
    legend, legend_width = _legend(hints)
    drawing, layout = drawing_of(diagram)
    scale = MAX_SHOWN_WIDTH / max(MAX_SHOWN_WIDTH, layout.width)
    top = len(hints) * HINT_HEIGHT + 2 * MARGIN
    width = max(layout.width * scale, legend_width) + 2 * MARGIN
    height = top + layout.height * scale + MARGIN
    left = (width - layout.width * scale) / 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="0 0 {width:.0f} {height:.0f}">\n'
        f'<rect width="100%" height="100%" fill="white"/>\n'
        f'<g class="legend" {_TEXT} transform="translate({MARGIN} {MARGIN})">{legend}</g>\n'
        f'<g transform="translate({left:.1f} {top}) scale({scale:.4g})" '
        f'stroke-width="{max(1, 0.6 / scale):.1f}">\n{drawing}</g>\n</svg>\n'
    )


def drawing_of(diagram: Diagram) -> tuple[str, Layout]:
    """The edges and the nodes, as SVG elements. DiagramNode `i` has the id `c{i}`."""
    texts = [labels.label_of(diagram, node) for node in diagram.nodes]
    counts = [str(len(node.extent)) for node in diagram.nodes]
    by_name = sorted(range(len(texts)), key=texts.__getitem__)
    boxes = {at: _box(texts[at], counts[at]) for at in by_name}
    edges = [(upper, at) for at, node in enumerate(diagram.nodes) for upper in node.upper]
    layout = layered(boxes, edges)
    parts = [f'<g fill="none" stroke="{labels.LINE_INK}">']
    for upper, lower in edges:
        start, *rest = (f"{x:.1f},{y:.1f}" for x, y in layout.curves[upper, lower])
        ends = f'data-upper="{upper}" data-lower="{lower}"'
        parts.append(f'<path class="edge" {ends} d="M{start}C{" ".join(rest)}"/>')
    parts.append(f'</g>\n<g {_TEXT} text-anchor="middle">')
    for at, node in enumerate(diagram.nodes):
        (x, y), box = layout.centres[at], boxes[at]
        corner = f"{x - box.width / 2:.1f} {y - box.height / 2:.1f}"
        parts.append(f'<g class="node" id="c{at}" transform="translate({corner})">')
        parts.append(f"<title>{_tooltip(diagram, node)}</title>")
        parts += [*_card(texts[at], counts[at], box), "</g>"]
    return "\n".join([*parts, "</g>\n"]), layout


def _count_width(count: str) -> int:
    return max(CARD_HEIGHT, round(text_width(count)) + PADDING + 2)


def _band_height(lines: Sequence[str]) -> int:
    return len(lines) * LINE_HEIGHT + PADDING if lines else 0


def _box(label: Label, count: str) -> Box:
    if not any(label):
        return Box(_count_width(count), CARD_HEIGHT, is_round=True)
    text = max(map(text_width, label.attributes + label.objects))
    width = _count_width(count) + round(text) + 2 * PADDING
    return Box(width, sum(map(_band_height, label)), is_round=False)


def _card(label: Label, count: str, box: Box) -> Iterator[str]:
    size = f'width="{box.width}" height="{box.height}" rx="{box.height / 2 if box.is_round else 2}"'
    left, top = _count_width(count), 0
    yield f'<rect {size} fill="white"/>'
    yield _text(count, left / 2, box.height / 2, 'class="count" font-size="11"')
    for lines, kind, paper, ink in (
        (label.attributes, "attribute", labels.ATTRIBUTE_PAPER, labels.ATTRIBUTE_INK),
        (label.objects, "object", labels.OBJECT_PAPER, labels.INK),
    ):
        if lines:
            height = _band_height(lines)
            band = f'x="{left}" y="{top}" width="{box.width - left}" height="{height}"'
            yield f'<rect {band} fill="{paper}"/>'
            for row, line in enumerate(lines):
                middle = top + CARD_HEIGHT / 2 + row * LINE_HEIGHT
                yield _text(line, (left + box.width) / 2, middle, f'class="{kind}" fill="{ink}"')
            top += height
    yield f'<rect class="outline" {size} fill="none" stroke="{labels.LINE_INK}"/>'


def _text(text: str, x: float, middle: float, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{middle:g}" dy=".35em" {attributes}>{escape(text)}</text>'


def _tooltip(diagram: Diagram, node: DiagramNode) -> str:
    """The labels in full, which the card may have had to shorten."""
    lines = []
    for heading, names, chosen in (
        ("own attributes", diagram.attributes, node.own_attributes),
        ("objects in no lower concept", diagram.objects, node.lowest),
    ):
        shown = ", ".join(labels.one_line(names[at]) for at in chosen[:MAX_TOOLTIP_NAMES])
        lines.append(f"{heading}: {shown or 'none'}{', …' * (len(chosen) > MAX_TOOLTIP_NAMES)}")
    if node.stability:
        lines.append("stability: {:.3f} to {:.3f}".format(*node.stability))
    return escape("\n".join(lines))


def _legend(hints: Sequence[Hint]) -> tuple[str, float]:
    width = round(max(text_width(hint.sample) for hint in hints)) + 2 * PADDING
    parts = []
    for row, hint in enumerate(hints):
        top, middle = row * HINT_HEIGHT, row * HINT_HEIGHT + CARD_HEIGHT / 2
        if hint.paper:
            parts.append(
                f'<rect y="{top}" width="{width}" height="{CARD_HEIGHT}" fill="{hint.paper}"/>'
            )
        else:
            circle = f'cx="{width / 2:g}" cy="{middle:g}" r="{CARD_HEIGHT / 2:g}"'
            parts.append(f'<circle {circle} fill="none" stroke="{labels.LINE_INK}"/>')
        parts.append(_text(hint.sample, width / 2, middle, 'text-anchor="middle"'))
        parts.append(_text(hint.meaning, width + PADDING, middle))
    return "".join(parts), width + PADDING + max(text_width(hint.meaning) for hint in hints)
