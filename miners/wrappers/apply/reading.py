# cython: language_level=3, infer_types=True
"""From a node that a rule has chosen to its values."""

import re
from collections.abc import Iterator

import cython
from cython.cimports.orepipe.miners.trees.packed import PackedTree
from cython.cimports.orepipe.miners.wrappers.features.page_index import PageIndex

from orepipe.miners.trees.tree import TEXT, fold
from orepipe.miners.trees.visible_text import BLOCKS, UNSEEN, visible_text
from orepipe.miners.wrappers.apply.cuts import apply_cut
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Markup, Rule

_INLINE = frozenset(
    f"{TEXT} a abbr acronym b cite code em i kbd mark q samp strong sub tt u var wbr".split()
)
_INLINE_IN_PROSE = _INLINE | {"br", "font", "small", "span", "sup", "time"}
_INLINE_IN_LINES = (_INLINE_IN_PROSE | {"del", "img", "ins", "s"}) - {"br"}
# A page that loads its images late keeps the address in another attribute until then.
IMAGE_ATTRIBUTES = ("src", "data-src", "data-lazy-src", "data-original", "data-lazy")
_PLACEHOLDER = re.compile(
    r"data:|about:|#?$|(.*/)?(blank|spacer|placeholder|pixel|loading|lazy|transparent|1x1)\.\w+$"
)
_SEPARATOR = re.compile(r"(\(.*\))? ?([,;/|&·•、・]|,? ?(and|und|et|y))")
# These stand in a row with nothing but space between them.
_LISTED = ("a", "li")
_NOT_PLAIN = BLOCKS | UNSEEN | {"br"}
_VOID = ("br", "hr", "img", "input", "meta", "link", "script", "style")
_SET_OFF = tuple("|·•-–—(»,;.")
_LAST_DIGIT = re.compile(r"\d\Z")
_CENTS = re.compile(r"\d\d(?![\d.,])")
# Unicode's category Sc, below U+10000. Searching all letters for them would slow down each start.
CURRENCY_SIGN = (
    r"[$¢-¥\u058f\u060b\u07fe\u07ff\u09f2\u09f3\u09fb\u0af1\u0bf9\u0e3f\u17db\u20a0-\u20cf"
    r"\ua838\ufdfc\ufe69\uff04\uffe0\uffe1\uffe5\uffe6]"
)
_CURRENCY = rf"{CURRENCY_SIGN}|\b(USD|EUR|GBP|CHF|kr|zł|Kč|lei)\b"
FORMER = re.compile(r"(?<![a-z])(old|was|former|strike\w*|line-through|compare)(?![a-z])")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_GAP_REACH = _HEADING_REACH = 12
LONGEST_LABEL = 40
COLONS = (":", "：")


def as_shown(text: str) -> str:
    """Without the marks that only say where a line may break."""
    return fold(text if text.isascii() else text.replace("\u00ad", "").replace("\u200b", ""))


def text_at(index: PageIndex, node: cython.int, source: str) -> str:
    if source == TEXT_NODE:
        return as_shown(index.packed.text(node))
    if source != ELEMENT:
        return as_shown(index.packed.attribute(node, source[1:]))
    return _joined(index.packed, node, node + 1, index.end_of(node))


def values_at(index: PageIndex, node: cython.int, rule: Rule) -> list[str]:
    if rule.lines:
        return apply_cut(rule.cut, text_of_line(index, line_around(index, node)))
    text = rule.markup and _text_through(index, node, rule.markup)
    text = text or text_at(index, node, rule.source)
    if rule.source[1:] in IMAGE_ATTRIBUTES and _PLACEHOLDER.match(text):
        others = (text_at(index, node, f"@{name}") for name in IMAGE_ATTRIBUTES)
        text = next((each for each in others if not _PLACEHOLDER.match(each)), text)
    return apply_cut(rule.cut, text)


def line_around(index: PageIndex, node: cython.int) -> range:
    """The nodes that a browser sets in one run with this text, between two breaks or blocks."""
    tree = index.packed

    def block_of(inner: int) -> int:
        while inner > 0 and tree.label(inner) in _INLINE_IN_LINES:
            inner = tree.parent(inner)
        return inner

    block, start, end = block_of(node), node, node + 1
    while start - 1 > block and block_of(start - 1) == block:
        start -= 1
    while end < len(tree) and block_of(end) == block:
        end += 1
    return range(start, end)


def text_of_line(index: PageIndex, line: range) -> str:
    tree = index.packed
    return as_shown("".join([raised_mark(tree, n) * (n > line.start) + tree.text(n) for n in line]))


def raised_mark(tree: PackedTree, node: cython.int) -> str:
    """What only the styling says of digits right after digits: they are cents, or an exponent."""
    text = tree.text(node)
    if not (node > 2 and text[:1].isdigit() and tree.parent(node) == node - 1):
        return ""
    before, holder, tag = tree.text(node - 2), tree.parent(node - 2), tree.label(node - 1)
    is_run = holder == tree.parent(node - 1) or tree.label(holder) in _INLINE_IN_PROSE
    if not (is_run and _LAST_DIGIT.search(before) and tag in ("sup", "small", "span")):
        return ""
    earlier = "".join([tree.text(each) for each in range(max(0, node - 6), node)])
    later = "\n".join([tree.text(each) for each in range(node, min(len(tree), node + 4))])
    if _CENTS.match(text) and re.search(_CURRENCY, earlier + later):
        # A sign that follows is this price's own. One before it may end a former price.
        leads = re.search(rf"({_CURRENCY})\s?[\d,]+\Z", earlier)
        if leads and re.match(rf"\d\d\s*({_CURRENCY})(?! ?\d)", later):
            return ","
        return "." if leads and "." not in before else ","
    return "^" * (tag == "sup")


def _text_through(index: PageIndex, node: cython.int, markup: Markup) -> str | None:
    """None if there is no markup to run through, or if there is more than markup."""
    tree = index.packed
    inline = _INLINE_IN_PROSE if markup.is_prose or raised_mark(tree, node) else _INLINE
    element = tree.parent(node)
    while element > 0 and tree.label(element) != markup.within and tree.label(element) in inline:
        node, element = element, tree.parent(element)
    if element < 0:
        return None
    start = element + 1 if markup.from_start else node
    end = index.end_of(element)
    if end - start <= 1:
        return None
    if markup.within == "h1" or markup.within in _HEADINGS:  # a link such as [edit] ends it
        for each in range(end - 2, node, -1):
            end = each if tree.label(each) == "a" and tree.text(each + 1)[:1] == "[" else end
    if markup.from_start and tree.label(element) == markup.within:
        inline |= _INLINE_IN_LINES  # the examples' element held the value and nothing else
    for each in range(start, end):
        # A span within other markup, as in <code><span>, only styles it.
        is_styling = tree.label(each) == "span" and tree.parent(each) != element
        if tree.label(each) not in inline and not is_styling:
            return None
    text = _joined(tree, element, start, end)
    # A link that is set off after the last word, as in "| Map", is no part of a short value.
    last = max(children(index, element), default=node)
    if not markup.is_prose and tree.label(last) == "a" and last > start:
        return None if _joined(tree, element, start, last).endswith(_SET_OFF) else text
    return text


def _joined(tree: PackedTree, element: int, start: int, end: int) -> str:
    if end - start == 1:
        return as_shown(tree.text(start))
    texts = [tree.text(node) for node in range(start, end)]
    for node in range(start + 2, end):
        texts[node - start] = raised_mark(tree, node) + texts[node - start]
    if _NOT_PLAIN.isdisjoint([tree.label(node) for node in range(start, end)]):
        return as_shown("".join(texts))
    part = tree.part(element, start, end).unpacked(attrs=False)
    # The element was chosen, so it is read even if a browser would hide it.
    part.labels[0] = "div"
    part.texts = [None, *[each or None for each in texts]]
    return as_shown(visible_text(part))


def children(index: PageIndex, parent: int, start: int | None = None) -> Iterator[int]:
    """From the first, or from the child `start`. Blank text is passed over."""
    child = index.child_from(parent, parent + 1 if start is None else start)
    while child >= 0:
        yield child
        child = index.child_from(parent, index.end_of(child))


def next_sibling(index: PageIndex, node: cython.int) -> int:
    """Or -1. Blank text is passed over."""
    return index.child_from(index.packed.parent(node), index.end_of(node))


def outermost(index: PageIndex, node: cython.int) -> int:
    """The highest element that holds nothing but the node, or else the node."""
    while index.is_only_child(node):
        node = index.packed.parent(node)
    return node


def is_former(index: PageIndex, node: cython.int) -> bool:
    """Whether it stands alone in an element with a class such as `old`, or a line through it."""
    tree = index.packed
    return any(
        FORMER.search(tree.attribute(e, "class")) or "line-through" in tree.attribute(e, "style")
        for e in range(outermost(index, node), node + 1)
    )


def is_label(text: str) -> bool:
    return text.endswith(COLONS) and len(text) <= LONGEST_LABEL


def without_labels(values: list[str], kept: list[str]) -> list[str]:
    """A label heads other values, so the last value is none."""
    last = len(values) - 1
    return [e for at, e in enumerate(values) if at == last or e in kept or not is_label(e)]


def headings_amid(index: PageIndex, items: list[int]) -> list[int]:
    """The headings between the items of a list, and a like one right before the first item."""
    tree = index.packed
    found = []
    for before, item in zip([0, *items], items, strict=False):
        # A heading of a group stands right before its first item.
        start = index.end_of(before) if before else max(0, item - _HEADING_REACH)
        for node in range(item - 1, start - 1, -1):
            if tree.label(node) in _HEADINGS and index.end_of(node) <= item:
                after = index.text_after(node)
                found += [node] if after is None or after >= item else []
                break
    later = [(tree.label(n), tree.attribute(n, "class")) for n in found if n > items[0]]
    return [node for node in found if (tree.label(node), tree.attribute(node, "class")) in later]


def follows_a_gap(index: PageIndex, node: cython.int) -> bool:
    """Whether an empty element stands between the node and the text before it."""
    tree = index.packed
    for before in range(node - 1, max(0, node - _GAP_REACH), -1):
        if tree.label(before) == TEXT:
            if index.phrase_of(before):
                break
        elif index.end_of(before) <= node and tree.label(before) not in _VOID:
            return not index.phrase_of(before)
    return False


def twins_after(index: PageIndex, node: cython.int) -> list[int]:
    """The node's counterparts in the like elements that follow: `<a>A</a>, <a>B</a>`."""
    tree, top = index.packed, outermost(index, node)
    twins: list[int] = []
    if top == 0 or tree.label(top) == TEXT:
        return twins
    is_listed = tree.label(top) in _LISTED
    is_separated = False
    for sibling in children(index, tree.parent(top), index.end_of(top)):
        if tree.label(sibling) == TEXT:
            if not (is_separated := bool(_SEPARATOR.fullmatch(fold(tree.text(sibling))))):
                break
        elif (is_separated or is_listed) and _are_alike(index, top, sibling, node - top):
            is_separated = False
            twins.append(sibling + node - top)
        else:
            break
    return twins


def _are_alike(index: PageIndex, one: int, other: int, reach: int) -> bool:
    """In size, in class, and in the tags as far as `reach` nodes on."""
    if index.end_of(one) - one != index.end_of(other) - other:
        return False
    tree = index.packed
    is_same = all(tree.label(one + at) == tree.label(other + at) for at in range(reach + 1))
    return is_same and tree.attribute(one, "class") == tree.attribute(other, "class")
