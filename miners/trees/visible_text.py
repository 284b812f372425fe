"""The text that a reader of a page sees: a blank line between blocks, a line feed for `br`."""

import re
from collections.abc import Mapping

from orepipe.miners.trees.tree import Tree, fold

UNSEEN = frozenset("head script style template noscript iframe noframes title datalist rp".split())
BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol optgroup option p pre search section select summary table td textarea th tr ul".split()
)
_BREAK = "\0"  # outlives the folding of white space, and no parsed page holds it
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(r"(?:^|;)\s*(display|visibility)\s*:\s*([\w-]+)\s*(!\s*important)?")
_IS_VISIBLE = {"visible": True, "initial": True, "hidden": False, "collapse": False}


def visible_text(tree: Tree, *, is_html: bool = True) -> str:
    r"""The tree needs its text nodes as written. In XML, only elements amid text run inline.

    >>> labels = ["div", "#text", "b", "#text", "p", "#text"]
    >>> texts = [None, "a  b", None, "c", None, "d"]
    >>> visible_text(Tree(labels, [-1, 0, 0, 2, 0, 4], texts=texts))
    'a bc\n\nd'
    """
    labels, ends, attrs = tree.labels, tree.ends(), tree.attrs if is_html else None
    texts = tree.texts or [None] * len(tree)
    inline_in = (
        ()
        if is_html
        else {tree.parents[at] for at, text in enumerate(texts) if text and text.strip()}
    )
    pieces: list[str] = []
    block_ends: set[int] = set()
    preformatted_end = unseen_end = 0
    # Visibility is inherited. These are the ends of the subtrees that set it, innermost last.
    visibility = [(len(tree), True)]
    for node, text in enumerate(texts):
        if node < unseen_end:
            continue
        if node in block_ends:
            pieces.append(_BREAK * 2)
        while visibility[-1][0] <= node:
            visibility.pop()
        if text is not None:
            text = text if visibility[-1][1] else " "  # invisible text still takes room
            pieces.append(text.replace("\n", _BREAK) if node < preformatted_end else text)
            continue
        own = attrs[node] if attrs else None
        style = _style(own) if own and ("style" in own or "hidden" in own) else None
        if style and style.get("visibility") in _IS_VISIBLE:
            visibility.append((ends[node], _IS_VISIBLE[style["visibility"]]))
        if (is_html and labels[node] in UNSEEN) or (style and style.get("display") == "none"):
            unseen_end = ends[node]
        elif is_html and labels[node] == "br":
            pieces.append(_BREAK)
        elif labels[node] in BLOCKS if is_html else tree.parents[node] not in inline_in:
            pieces.append(_BREAK * 2)
            block_ends.add(ends[node])
            if labels[node] == "pre":
                preformatted_end = max(preformatted_end, ends[node])
    folded = fold("".join(pieces)).replace(f" {_BREAK}", _BREAK).replace(f"{_BREAK} ", _BREAK)
    return re.sub(r"\n\n\n+", "\n\n", folded.replace(_BREAK, "\n")).strip()


def _style(attributes: Mapping[str, str]) -> dict[str, str]:
    """An element's own display and visibility. The last declaration wins, or an important one.

    >>> _style({"hidden": "", "style": "VISIBILITY: hidden !important; visibility: visible"})
    {'display': 'none', 'visibility': 'hidden'}
    """
    style = {"display": "none"} if "hidden" in attributes else {}
    declarations = _DECLARATION.findall(_COMMENT.sub("", attributes.get("style", "").lower()))
    for name, value, _ in sorted(declarations, key=lambda declaration: bool(declaration[2])):
        style[name] = value
    return style
