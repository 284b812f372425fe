# cython: language_level=3, annotation_typing=False, wraparound=True, boundscheck=True
"""From a node that a rule has chosen to its values."""

import re
from collections.abc import Iterator
from itertools import islice

from orepipe.miners.trees.tree import TEXT, Tree, fold
from orepipe.miners.trees.visible_text import visible_text
from orepipe.miners.wrappers.cuts import apply_cut
from orepipe.miners.wrappers.model import ELEMENT, TEXT_NODE, Markup, Rule
from orepipe.miners.wrappers.survey import Survey

_INLINE = frozenset(
    f"{TEXT} a abbr acronym b cite code em i kbd mark q samp strong sub tt u var wbr".split()
)
_INLINE_IN_PROSE = _INLINE | {"br", "font", "small", "span", "sup", "time"}
_SEPARATOR = re.compile(r"(\(.*\))? ?([,;/|&·•、・]|,? ?(and|und|et|y))")
# These stand in a row with nothing but space between them.
_LISTED = ("a", "li")


def text_at(survey: Survey, node: int, source: str) -> str:
    tree = survey.tree
    if source == TEXT_NODE:
        return fold(survey.strings[node])
    if source != ELEMENT:
        return fold(attribute(tree, node, source[1:]))
    return _joined(tree, node, node + 1, survey.end_of(node))


def values_at(survey: Survey, node: int, rule: Rule) -> list[str]:
    text = rule.markup and _text_through(survey, node, rule.markup)
    return apply_cut(rule.cut, text or text_at(survey, node, rule.source))


def _text_through(survey: Survey, node: int, markup: Markup) -> str | None:
    """None if there is no markup to run through, or if there is more than markup."""
    tree = survey.tree
    inline = _INLINE_IN_PROSE if markup.is_prose else _INLINE
    element = tree.parents[node]
    while element > 0 and tree.labels[element] != markup.within and tree.labels[element] in inline:
        node, element = element, tree.parents[element]
    start, end = element + 1 if markup.from_start else node, survey.end_of(element)
    # A span within other markup, as in <code><span>, only styles it.
    is_inline = all(
        tree.labels[each] in inline
        or (tree.labels[each] == "span" and tree.parents[each] != element)
        for each in range(start, end)
    )
    # A link after the last word, such as "Map", is no part of a short value.
    ends_in_link = not markup.is_prose and tree.labels[[*children(survey, element)][-1]] == "a"
    if end - start > 1 and is_inline and not ends_in_link:
        return _joined(tree, element, start, end)
    return None


def _joined(tree: Tree, element: int, start: int, end: int) -> str:
    part = tree.restricted([element, *range(start, end)])
    # The element was chosen, so it is read even if a browser would hide it.
    part.labels[0], part.attrs = "div", None
    return fold(visible_text(part))


def attribute(tree: Tree, node: int, name: str) -> str:
    return ((tree.attrs and tree.attrs[node]) or {}).get(name, "")


def children(survey: Survey, parent: int, start: int | None = None) -> Iterator[int]:
    """From the first, or from the child `start`. Blank text is passed over."""
    texts, end = survey.strings, survey.end_of(parent)
    child = parent + 1 if start is None else start
    while child < end:
        if texts[child] is None or texts[child].strip():
            yield child
        child = survey.end_of(child)


def is_only_child(survey: Survey, node: int) -> bool:
    return node > 0 and list(islice(children(survey, survey.tree.parents[node]), 2)) == [node]


def is_last_child(survey: Survey, node: int) -> bool:
    return list(islice(children(survey, survey.tree.parents[node], node), 2)) == [node]


def twins_after(survey: Survey, node: int) -> Iterator[int]:
    """The node's counterparts in the like elements that follow: `<a>A</a>, <a>B</a>`."""
    tree, top = survey.tree, node
    while is_only_child(survey, top):
        top = tree.parents[top]
    if top == 0 or tree.labels[top] == TEXT:
        return
    path = tree.labels[top : node + 1]
    is_separated = False
    for sibling in children(survey, tree.parents[top], survey.end_of(top)):
        if tree.labels[sibling] == TEXT:
            if not (is_separated := bool(_SEPARATOR.fullmatch(fold(survey.strings[sibling])))):
                return
        elif (
            (is_separated or path[0] in _LISTED)
            and tree.labels[sibling : sibling + len(path)] == path
            and survey.end_of(sibling) - sibling == survey.end_of(top) - top
            and attribute(tree, sibling, "class") == attribute(tree, top, "class")
        ):
            is_separated = False
            yield sibling + node - top
        else:
            return
