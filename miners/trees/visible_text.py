"""The text that a reader of a page sees: a blank line between blocks, a line feed for `br`."""

import re
from collections.abc import Mapping

from orepipe.miners.trees.tree import Tree, fold

_UNSEEN = frozenset("head script style template noscript iframe noframes title datalist rp".split())
_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog dir div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol optgroup option p pre search section select summary table td textarea th tr ul".split()
)
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)


def visible_text(tree: Tree, *, is_html: bool = True) -> str:
    r"""The tree needs its text nodes as written. In XML, only elements amid text run inline.

    >>> labels = ["div", "#text", "b", "#text", "p", "#text"]
    >>> texts = [None, "a  b", None, "c", None, "d"]
    >>> visible_text(Tree(labels, [-1, 0, 0, 2, 0, 4], texts=texts))
    'a bc\n\nd'
    """
    texts = tree.texts or [None] * len(tree)
    ends = tree.ends()
    has_text = {tree.parents[node] for node, text in enumerate(texts) if text and text.strip()}
    blocks: list[list[str]] = [[""]]  # each a list of lines
    block_ends: set[int] = set()
    preformatted_end = node = 0
    while node < len(tree):
        label, text = tree.labels[node], texts[node]
        if node in block_ends:
            blocks.append([""])
        if text is not None:
            first, *more = text.split("\n") if node < preformatted_end else (text,)
            blocks[-1][-1] += first
            blocks[-1] += more
        elif is_html and (label in _UNSEEN or (tree.attrs and _is_hidden(tree.attrs[node]))):
            node = ends[node]
            continue
        elif is_html and label == "br":
            blocks[-1].append("")
        elif label in _BLOCKS if is_html else tree.parents[node] not in has_text:
            blocks.append([""])
            block_ends.add(ends[node])
            if label == "pre":
                preformatted_end = max(preformatted_end, ends[node])
        node += 1
    joined = "\n\n".join("\n".join(map(fold, lines)) for lines in blocks)
    return re.sub(r"\n{3,}", "\n\n", joined).strip()


def _is_hidden(attributes: Mapping[str, str] | None) -> bool:
    if not attributes:
        return False
    return "hidden" in attributes or bool(_NOT_DISPLAYED.search(attributes.get("style", "")))
