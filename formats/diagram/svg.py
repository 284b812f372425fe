"""A diagram as SVG. A concept is a card: its number of objects, beside its label."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from orepipe.formats.diagram.labels import BANDS, INK, LINE_INK, Hint, Label, Labelling
from orepipe.formats.diagram.layout import Box, Layout, layered
from orepipe.formats.diagram.text import FONT_SIZE, FONTS, one_line, text_width
from orepipe.miners.concepts.diagram import DiagramNode

# A wider picture opens scaled down to this, lest a window show only an empty corner of it.
MAX_SHOWN_WIDTH = 1400
MAX_TOOLTIP_NAMES = 100

MARGIN = 16
LINE_HEIGHT = 17
PADDING = 7
CARD_HEIGHT = LINE_HEIGHT + PADDING
HINT_HEIGHT = CARD_HEIGHT + 4

_TEXT = f'font-family="{FONTS}" font-size="{FONT_SIZE}" fill="{INK}"'


class Card(NamedTuple):
    label: Label
    support: str
    box: Box


def svg_of(labelling: Labelling) -> str:
    """A whole file, with the legend above the diagram."""
    legend, legend_width, legend_height = _legend(labelling.legend(), labelling.caption())
    drawing, layout = drawing_of(labelling)
    scale = MAX_SHOWN_WIDTH / max(MAX_SHOWN_WIDTH, layout.width)
    top = legend_height + 2 * MARGIN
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


def laid_out(labelling: Labelling) -> tuple[list[Card], Layout]:
    nodes, cards = labelling.diagram.nodes, []
    for node in nodes:
        label, count = labelling.label(node), str(len(node.extent))
        cards.append(Card(label, count, _box(label, count)))
    by_name = sorted(
        range(len(cards)), key=lambda at: cards[at].label.objects or cards[at].label.attributes
    )
    edges = [(upper, at) for at, node in enumerate(nodes) for upper in node.upper]
    return cards, layered({at: cards[at].box for at in by_name}, edges)


def drawing_of(labelling: Labelling) -> tuple[str, Layout]:
    """The edges and the nodes, as SVG elements. Node `i` has the id `c{i}`."""
    cards, layout = laid_out(labelling)
    parts = [f'<g fill="none" stroke="{LINE_INK}">']
    for (upper, lower), curve in layout.curves.items():
        start, *rest = (f"{x:.1f},{y:.1f}" for x, y in curve)
        ends = f'data-upper="{upper}" data-lower="{lower}"'
        parts.append(f'<path class="edge" {ends} d="M{start}C{" ".join(rest)}"/>')
    parts.append(f'</g>\n<g {_TEXT} text-anchor="middle">')
    # In reading order, which the Tab key follows.
    for at, (x, y) in sorted(layout.centres.items(), key=lambda placed: placed[1][::-1]):
        box = cards[at].box
        corner = f"{x - box.width / 2:.1f} {y - box.height / 2:.1f}"
        parts.append(f'<g class="node" id="c{at}" transform="translate({corner})">')
        parts.append(f"<title>{_tooltip(labelling, labelling.diagram.nodes[at])}</title>")
        parts += [*_card(*cards[at]), "</g>"]
    return "\n".join([*parts, "</g>\n"]), layout


def count_width(count: str) -> int:
    return max(CARD_HEIGHT, round(text_width(count)) + PADDING + 2)


def _band_height(lines: Sequence[str]) -> int:
    return len(lines) * LINE_HEIGHT + PADDING if lines else 0


def _box(label: Label, count: str) -> Box:
    if not any(label):
        return Box(count_width(count), CARD_HEIGHT, is_round=True)
    text = max(text_width(line) for lines in label for line in lines)
    width = count_width(count) + round(text) + 2 * PADDING
    return Box(width, sum(map(_band_height, label)), is_round=False)


def _card(label: Label, count: str, box: Box) -> Iterator[str]:
    size = f'width="{box.width}" height="{box.height}" rx="{box.height / 2 if box.is_round else 2}"'
    left, top = count_width(count), 0
    yield f'<rect class="card" {size} fill="white"/>'
    yield _text(count, left / 2, box.height / 2, 'class="count" font-size="11"')
    for kind, lines in label.bands():
        (ink, paper), height = BANDS[kind], _band_height(lines)
        band = f'x="{left}" y="{top}" width="{box.width - left}" height="{height}"'
        yield f'<rect class="{kind}-band" {band} fill="{paper}"/>'
        for row, line in enumerate(lines):
            middle = top + CARD_HEIGHT / 2 + row * LINE_HEIGHT
            yield _text(line, (left + box.width) / 2, middle, f'class="{kind}" fill="{ink}"')
        top += height
    yield f'<rect class="outline" {size} fill="none" stroke="{LINE_INK}"/>'


def _text(text: str, x: float, middle: float, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{middle:g}" dy=".35em" {attributes}>{escape(text)}</text>'


def _tooltip(labelling: Labelling, node: DiagramNode) -> str:
    """The labels in full, which the card may have had to shorten."""
    lines = []
    for heading, names, chosen in (
        ("attributes in no upper concept", labelling.attributes, node.highest),
        ("objects in no lower concept", labelling.objects, node.lowest),
    ):
        shown = ", ".join(one_line(names[at]) for at in chosen[:MAX_TOOLTIP_NAMES])
        lines.append(f"{heading}: {shown or 'none'}{', …' * (len(chosen) > MAX_TOOLTIP_NAMES)}")
    if node.stability:
        lines.append("stability: {:.3f} to {:.3f}".format(*node.stability))
    return escape("\n".join(lines))


def _legend(hints: Sequence[Hint], caption: str) -> tuple[str, float, int]:
    """Its elements, its width and its height."""
    width = round(max(text_width(hint.sample) for hint in hints)) + 2 * PADDING
    parts = []
    for row, hint in enumerate(hints):
        top, middle = row * HINT_HEIGHT, row * HINT_HEIGHT + CARD_HEIGHT / 2
        if hint.band:
            paper = BANDS[hint.band][1]
            parts.append(f'<rect y="{top}" width="{width}" height="{CARD_HEIGHT}" fill="{paper}"/>')
        else:
            circle = f'cx="{width / 2:g}" cy="{middle:g}" r="{CARD_HEIGHT / 2:g}"'
            parts.append(f'<circle {circle} fill="none" stroke="{LINE_INK}"/>')
        parts.append(_text(hint.sample, width / 2, middle, 'text-anchor="middle"'))
        parts.append(_text(hint.meaning, width + PADDING, middle))
    height = len(hints) * HINT_HEIGHT
    if caption:
        parts.append(_text(caption, 0, height + CARD_HEIGHT / 2, 'font-style="italic"'))
        height += HINT_HEIGHT
    right = width + PADDING + max(text_width(hint.meaning) for hint in hints)
    return "".join(parts), max(right, text_width(caption)), height
