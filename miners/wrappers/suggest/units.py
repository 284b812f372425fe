"""Cuts a page, or an item of a list, into the units that could be values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import CODE_TAGS, TEXT, Tree, fold
from orepipe.miners.trees.visible_text import BLOCKS, UNSEEN
from orepipe.miners.wrappers.apply.reading import COLONS, FORMER, LONGEST_LABEL, raised_mark

PATH_LENGTH = 3
_NO_DATA = (UNSEEN - {"head", "title"}) | {"button", "svg", "textarea"}
# Without a class, these say nothing of what they hold, and editors add them at will.
_TRANSPARENT = ("span", "font", "ins")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
STRUCK = ("del", "s", "strike")
_SHIFTED = ("sup", "sub")
_SMALL = 8  # nodes, which is enough for a price with its markup
_FRAME_TAGS = ("nav", "footer", "aside", *STRUCK)
# The web's usual names for what surrounds a page's own content.
_FRAME_NAME = re.compile(r"\b(nav|menu|footer|sidebar|comment|related|share|social|cookie)", re.I)
INNER_LABEL = re.compile(rf"([^\W\d][\w ./'-]{{1,{LONGEST_LABEL}}}?)\s*(?::\s|：)\s*(?=\S)")
_WORD = re.compile(r"[^\W\d]{2}")
_SECTION_NUMBER = re.compile(r"([^\W\d]+ )?(\d+|[A-Z])(\.\d+)+\.")  # "5.1." or "Table A.2."
_SEPARATORS = " :：|•·"

Path = tuple[str, ...]


class Unit(NamedTuple):
    """A text node, or an element whose texts are one value."""

    node: int
    path: Path
    text: str
    is_label: bool  # by its looks alone
    inner_label: str  # as in "ISBN: 978-1"
    is_piece: bool = False  # of the unit before it, with a class of its own


class Layout:
    """A page with its texts and attributes."""

    def __init__(self, tree: Tree) -> None:
        # Values must be spelt as a wrapper reads them, with the comma of `24<sup>99</sup> €`.
        flat = packed(tree)
        spelt = [text and raised_mark(flat, at) + text for at, text in enumerate(tree.texts or [])]
        self.tree, self.ends = replace(tree, texts=spelt), tree.ends()
        self.attrs = [each or {} for each in tree.attrs or [None] * len(tree)]
        self.texts: dict[int, str] = {}  # those that have a letter or a digit
        self.colons: set[int] = set()  # the texts that a colon follows
        # For each node: its tag with its first class, and the nearest block at or above it.
        self.names, self.blocks = list(tree.labels), [0] * len(tree)
        self.items = [0] * len(tree)  # the nearest item of a list at or above it
        self.is_frame = [False] * len(tree)
        node = last = 0
        while node < len(tree):
            tag, parent = tree.labels[node], max(0, tree.parents[node])
            if tag in _NO_DATA:
                node = self.ends[node]
                continue
            self.blocks[node] = node if tag in BLOCKS or tag == "title" else self.blocks[parent]
            self.items[node] = node if tag in ("li", "option") else self.items[parent]
            self.is_frame[node] = self.is_frame[parent] or self._looks_like_frame(node)
            if tag != TEXT:
                classes = self.attrs[node].get("class", "").split()
                own = next((each for each in classes if not re.search(r"\d", each)), "")
                self.names[node] = f"{tag}.{own}" if own else tag
                if self.ends[node] - node <= _SMALL and FORMER.search(" ".join(classes)):
                    self.names[node], self.is_frame[node] = STRUCK[0], True
            elif last and (self._goes_on(last, node) or raised_mark(flat, node)):
                self.texts[last] = fold("".join(filter(None, spelt[last : node + 1])))
            elif text := fold(spelt[node] or ""):
                if text.startswith(COLONS):
                    self.colons.add(last)
                if any(map(str.isalnum, text)):
                    self.texts[last := node] = text
            node += 1

    def path(self, node: int, root: int = 0) -> Path:
        """The names of the nearest elements at or above the node, but below `root`."""
        node = self.tree.parents[node] if self.tree.labels[node] == TEXT else node
        names: list[str] = []
        while len(names) < PATH_LENGTH and node > root:
            if self.names[node] not in _TRANSPARENT:
                names.append(self.names[node])
            node = self.tree.parents[node]
        return tuple(names)

    def text(self, node: int) -> str:
        """All the text at or below a node, but for code."""
        labels, parents, texts = self.tree.labels, self.tree.parents, self.tree.texts or []
        shown = (at for at in range(node, self.ends[node]) if labels[parents[at]] not in CODE_TAGS)
        return fold("".join(texts[at] or "" for at in shown))

    def children(self, node: int) -> Iterator[int]:
        child = node + 1
        while child < self.ends[node]:
            yield child
            child = self.ends[child]

    @cached_property
    def paragraphs(self) -> dict[int, list[int]]:
        """The blocks that hold several texts and no other block or line break, with those texts."""
        texts = defaultdict(list)
        for node in self.texts:
            texts[self.blocks[node]].append(node)
        before = list(accumulate((node in self.texts for node in range(len(self.tree))), initial=0))
        return {
            block: nodes
            for block, nodes in texts.items()
            if 1 < len(nodes) == before[self.ends[block]] - before[block]
            and "br" not in self.tree.labels[nodes[0] : nodes[-1]]
            and not self.is_label(nodes[0])
        }

    @cached_property
    def columns(self) -> dict[int, str]:
        """For each cell below a row of `th` with as many cells, the text of its header."""
        labels, parents = self.tree.labels, self.tree.parents
        columns: dict[int, str] = {}
        headers: dict[int, list[str]] = {}  # by table
        for row in (node for node, label in enumerate(labels) if label == "tr"):
            cells = [each for each in self.children(row) if labels[each] in ("td", "th")]
            table = parents[parents[row]]
            if len(cells) == len(headers.get(table, ())):
                columns.update(zip(cells, headers.get(table, ()), strict=True))
            elif cells and all(labels[each] == "th" for each in cells):
                spans = (range(each, self.ends[each]) for each in cells)
                texts = [" ".join(self.texts.get(at, "") for at in span) for span in spans]
                headers.setdefault(table, texts)
        return columns

    def is_label(self, node: int) -> bool:
        text = self.texts[node]
        return len(text) <= LONGEST_LABEL and (text.endswith(COLONS) or node in self.colons)

    def is_heading(self, node: int) -> bool:
        return self.tree.labels[self.blocks[node]] in HEADINGS

    def is_header(self, node: int) -> bool:
        """Whether it stands where labels do. So does the first column of some tables."""
        labels, parents, block = self.tree.labels, self.tree.parents, self.blocks[node]
        if labels[block] == "th":  # of a row, and not of a column
            # One that stands amid the cells is a title, as between "Previous" and "Next".
            cells = [labels[each] for each in self.children(parents[block]) if labels[each] != TEXT]
            return "th" in cells[:2] and "td" in labels[block : self.ends[parents[block]]]
        return labels[block] == "dt" or labels[parents[node]] == "label"

    def heads_a_column(self, block: int) -> bool:
        labels, row = self.tree.labels, self.tree.parents[block]
        cells = labels[row : self.ends[row]] if labels[block] == "th" else ()
        return cells.count("th") > 1 and "td" not in cells

    def in_two_cells(self, one: Unit, other: Unit) -> bool:
        first, second = self.blocks[one.node], self.blocks[other.node]
        return first != second and self.tree.labels[first] == "td"

    def _goes_on(self, last: int, node: int) -> bool:
        """Whether a text belongs to the last one, as in `24<sup>99</sup> €` or `H<sub>2</sub>O`."""
        labels, parents = self.tree.labels, self.tree.parents
        return (
            last + 1 < node < min(last + _SMALL, self.ends[parents[last]])
            and labels[last + 1] in _SHIFTED
            and all(label in (TEXT, *_SHIFTED) for label in labels[last:node])
        )

    def _looks_like_frame(self, node: int) -> bool:
        tag, attrs = self.tree.labels[node], self.attrs[node]
        # The classes of the outer elements describe the whole page, as `has-sidebar` does.
        is_part = 4 * (self.ends[node] - node) < 3 * len(self.tree)
        names = f"{attrs.get('class', '')} {attrs.get('id', '')}" if attrs else ""
        return tag in _FRAME_TAGS or (is_part and bool(_FRAME_NAME.search(names)))


def units_of(pages: Sequence[Layout]) -> list[list[Unit]]:
    """A paragraph is one unit if its inline markup differs from that of others like it.

    So is a title that starts with its number.
    """
    shapes: dict[Path, Counter[tuple[str, ...]]] = defaultdict(Counter)
    is_prose: set[Path] = set()
    whole: set[Path] = set()
    for page in pages:
        for node in page.texts:
            if (block := page.blocks[node]) not in page.paragraphs and page.tree.parents[
                node
            ] == block:
                shapes[page.path(block)][()] += 1
        for block, nodes in page.paragraphs.items():
            parents = [page.tree.parents[node] for node in nodes]
            shapes[page.path(block)][tuple(page.names[parent] for parent in parents)] += 1
            words = sum(
                len(_WORD.findall(page.texts[n])) > 2
                for n in nodes
                if page.tree.parents[n] == block
            )
            if words or page.tree.labels[block] == "li":
                is_prose.add(page.path(block))
            if _SECTION_NUMBER.fullmatch(page.texts[nodes[0]]):
                whole.add(page.path(block))
    whole |= {path for path in is_prose if len(shapes[path]) > 1}
    return [list(_units(page, whole)) for page in pages]


def _units(page: Layout, whole: set[Path]) -> Iterator[Unit]:
    for node, text in page.texts.items():
        block, path = page.blocks[node], page.path(node)
        if page.heads_a_column(block):
            continue
        nodes = page.paragraphs.get(block, [node])
        is_whole = page.path(block) in whole
        if is_whole and len(nodes) > 1:
            if node == nodes[0]:
                yield Unit(block, page.path(block), page.text(block), False, "")
            if page.tree.parents[node] != block and "." in path[0]:
                yield Unit(node, path, text, False, "", is_piece=True)
            continue
        if is_whole and page.tree.labels[block] == "li" and not page.is_label(node):
            path = page.path(block)
        label = INNER_LABEL.match(text := text.strip(_SEPARATORS))
        yield Unit(node, path, text, page.is_label(node), label[0] if label else "")
