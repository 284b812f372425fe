# cython: language_level=3, infer_types=True
"""From a node that a rule has chosen to its values."""

import re
from collections.abc import Iterator
from typing import Any

import cython
from cython.cimports.orepipe.miners.trees.packed import TEXT_LABEL, PackedTree
from cython.cimports.orepipe.miners.wrappers.survey import Survey

from orepipe.miners.trees.tree import TEXT, fold
from orepipe.miners.trees.visible_text import visible_text
from orepipe.miners.wrappers.cuts import apply_cut
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Markup, Rule

_INLINE = frozenset(
    f"{TEXT} a abbr acronym b cite code em i kbd mark q samp strong sub tt u var wbr".split()
)
_INLINE_IN_PROSE = _INLINE | {"br", "font", "small", "span", "sup", "time"}
_SEPARATOR = re.compile(r"(\(.*\))? ?([,;/|&·•、・]|,? ?(and|und|et|y))")
# These stand in a row with nothing but space between them.
_LISTED = ("a", "li")


def text_at(survey: Survey, node: cython.int, source: str) -> str:
    if source == TEXT_NODE:
        return fold(survey.page.text(node))
    if source != ELEMENT:
        return fold(survey.page.attribute(node, source[1:]))
    return _joined(survey.page, node, node + 1, survey.nodes[node].end)


def values_at(survey: Survey, node: cython.int, rule: Rule) -> list[str]:
    text = rule.markup and _text_through(survey, node, rule.markup)
    return apply_cut(rule.cut, text or text_at(survey, node, rule.source))


@cython.cfunc
def _text_through(survey: Survey, node: cython.int, markup: Markup) -> str | None:
    """None if there is no markup to run through, or if there is more than markup."""
    page: PackedTree = survey.page
    inline = _INLINE_IN_PROSE if markup.is_prose else _INLINE
    element: cython.int = page.parent(node)
    while element > 0 and page.label(element) != markup.within and page.label(element) in inline:
        node, element = element, page.parent(element)
    if element < 0:
        return None
    start: cython.int = element + 1 if markup.from_start else node
    end: cython.int = survey.nodes[element].end
    if end - start <= 1:
        return None
    for each in range(start, end):
        # A span within other markup, as in <code><span>, only styles it.
        is_styling = page.label(each) == "span" and page.parent(each) != element
        if page.label(each) not in inline and not is_styling:
            return None
    # A link after the last word, such as "Map", is no part of a short value.
    if not markup.is_prose and page.label(max(children(survey, element), default=node)) == "a":
        return None
    return _joined(page, element, start, end)


@cython.cfunc
def _joined(page: Any, element: cython.int, start: cython.int, end: cython.int) -> str:
    part = page.part(element, start, end).unpacked(attrs=False)
    # The element was chosen, so it is read even if a browser would hide it.
    part.labels[0] = "div"
    return fold(visible_text(part))


def children(survey: Survey, parent: cython.int, start: int | None = None) -> Iterator[int]:
    """From the first, or from the child `start`. Blank text is passed over."""
    child: cython.int = _child_from(survey, parent, parent + 1 if start is None else start)
    while child >= 0:
        yield child
        child = _child_from(survey, parent, survey.nodes[child].end)


@cython.cfunc
@cython.exceptval(check=False)
def _child_from(survey: Survey, parent: cython.int, child: cython.int) -> cython.int:
    """The first from this one on that is not blank text, or -1."""
    while child < survey.nodes[parent].end:
        if survey.page.nodes[child].label != TEXT_LABEL or survey.is_text(child):
            return child
        child += 1
    return -1


@cython.ccall
def is_only_child(survey: Survey, node: cython.int) -> cython.bint:
    parent: cython.int = survey.page.parent(node)
    return is_last_child(survey, node) and _child_from(survey, parent, parent + 1) == node


@cython.ccall
def is_last_child(survey: Survey, node: cython.int) -> cython.bint:
    return node > 0 and _child_from(survey, survey.page.parent(node), survey.nodes[node].end) < 0


def twins_after(survey: Survey, node: cython.int) -> list[int]:
    """The node's counterparts in the like elements that follow: `<a>A</a>, <a>B</a>`."""
    page: PackedTree = survey.page
    top: cython.int = node
    while is_only_child(survey, top):
        top = page.parent(top)
    twins: list[int] = []
    if top == 0 or page.label(top) == TEXT:
        return twins
    is_listed = page.label(top) in _LISTED
    is_separated = False
    for sibling in children(survey, page.parent(top), survey.nodes[top].end):
        if page.label(sibling) == TEXT:
            if not (is_separated := bool(_SEPARATOR.fullmatch(fold(page.text(sibling))))):
                break
        elif (is_separated or is_listed) and _are_alike(survey, top, sibling, node - top):
            is_separated = False
            twins.append(sibling + node - top)
        else:
            break
    return twins


@cython.cfunc
def _are_alike(
    survey: Survey, one: cython.int, other: cython.int, reach: cython.int
) -> cython.bint:
    """In size, in class, and in the tags as far as `reach` nodes on."""
    if survey.nodes[one].end - one != survey.nodes[other].end - other:
        return False
    for step in range(reach + 1):
        if survey.nodes[one + step].tag != survey.nodes[other + step].tag:
            return False
    return survey.page.attribute(one, "class") == survey.page.attribute(other, "class")
