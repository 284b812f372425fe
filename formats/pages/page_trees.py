"""From a page to the trees or documents that `dom2trees` writes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from orepipe.formats.pages import dom
from orepipe.formats.pages.examples import Examples
from orepipe.formats.pages.reader import Page
from orepipe.miners.errors import DataError
from orepipe.miners.trees.marking import PageText, closest_together, common_ancestor
from orepipe.miners.trees.tree import TEXT, Tree, fold
from orepipe.miners.trees.visible_text import visible_text

# Matches of --select that nest are each written whole, so together they can dwarf the page.
MAX_SELECTED_NODES = 20_000_000


@dataclass(frozen=True)
class Recipe:
    """How to cut, mark and label a page. Queries are CSS for HTML and XPath for XML."""

    text: bool = False
    attrs: bool = False
    label: str = "tag"
    select: Sequence[str] = ()
    drop: Sequence[str] = ()
    mark_queries: Mapping[str, str] = field(default_factory=dict)
    mark_patterns: Mapping[str, re.Pattern[str]] = field(default_factory=dict)
    examples: Examples | None = None
    lca: bool = False

    @cached_property
    def example_marks(self) -> list[str]:
        """The fields that have a value in some example."""
        examples = self.examples.all if self.examples else ()
        return list({name: 0 for each in examples for name in each.fields if each.fields[name]})

    @property
    def has_marks(self) -> bool:
        return bool(self.mark_queries or self.mark_patterns or self.examples)


def trees_of(page: Page, recipe: Recipe) -> Iterator[Tree | DataError]:
    """The page's trees, and the reason for each that is left out. A bad page raises."""
    attrs = recipe.attrs or recipe.label != "tag" or recipe.examples is not None
    for part in _parts(page, recipe, recipe.text or recipe.has_marks, attrs):
        yield part if isinstance(part, DataError) else _labelled(part, recipe)


def documents_of(page: Page, recipe: Recipe) -> Iterator[dict[str, str] | DataError]:
    for part in _parts(page, recipe, texts=True, attrs=True):
        if isinstance(part, DataError):
            yield part
        else:
            yield {"id": part.id, "text": visible_text(part, is_html=not page.is_xml)}


def _parts(page: Page, recipe: Recipe, texts: bool, attrs: bool) -> Iterator[Tree | DataError]:
    parsed = dom.parse(page, texts=texts, attrs=attrs)
    if not (recipe.select or recipe.drop or recipe.has_marks):
        yield parsed.tree
        return
    cuts = _cuts(page, parsed, recipe)
    if not cuts:
        yield page.error("nothing is left of it after --select and --drop")
    matches = {name: set(parsed.find(query)) for name, query in recipe.mark_queries.items()}
    for number, nodes in enumerate(cuts, 1):
        tree = parsed.tree.restricted(nodes) if len(nodes) < len(parsed.tree) else parsed.tree
        if len(cuts) > 1:
            tree.id = f"{page.id}#{number}"
        places = {
            name: [index for index, node in enumerate(nodes) if node in matched]
            for name, matched in matches.items()
        }
        try:
            yield _marked(tree, page.id, places, recipe) if recipe.has_marks else tree
        except DataError as lack:
            which = f"match {number}: " if len(cuts) > 1 else ""
            yield page.error(which + lack.cause, lack.fix)


def _cuts(page: Page, parsed: dom.Dom, recipe: Recipe) -> list[list[int]]:
    """The nodes of each selected subtree, without the dropped ones."""
    ends = parsed.tree.ends()
    kept: list[int] = []
    start = 0
    for node in sorted(node for query in recipe.drop for node in parsed.find(query)):
        kept += range(start, node)
        start = max(start, ends[node])
    kept += range(start, len(ends))
    roots = {node for query in recipe.select for node in parsed.find(query)}
    spans = [
        (bisect_left(kept, root), bisect_left(kept, ends[root]))
        for root in (sorted(roots) if recipe.select else [0])
    ]
    if sum(end - start for start, end in spans) > MAX_SELECTED_NODES:
        raise page.error(
            f"the selected subtrees exceed the limit of {MAX_SELECTED_NODES:,} nodes",
            "select elements that do not nest",
        )
    return [kept[start:end] for start, end in spans if start < end]


def _marked(tree: Tree, page_id: str, places: dict[str, list[int]], recipe: Recipe) -> Tree:
    text = PageText(tree)
    places |= {name: text.matching(pattern) for name, pattern in recipe.mark_patterns.items()}
    if recipe.examples is not None:
        example = recipe.examples.of(page_id)
        if example is None:
            raise DataError(f"it has no example in {recipe.examples.file}")
        for name in recipe.example_marks:
            values = example.fields.get(name)
            places[name] = text.places(values[0]) if values else []
            if values and not places[name]:
                raise DataError(
                    f"the mark {name} is missing: {values[0]!r} is not on the page",
                    f"the nearest text is {text.nearest(values[0])!r}",
                )
    for name, nodes in places.items():
        if not nodes:
            raise DataError(f"the mark {name} is missing")
    tree.marks = closest_together(tree, dict(sorted(places.items())))
    if not recipe.lca:
        return tree
    root = common_ancestor(tree, list(tree.marks.values()))
    return tree.restricted(range(root, tree.ends()[root]))


def _labelled(tree: Tree, recipe: Recipe) -> Tree:
    """With its final labels, and only the text nodes and attributes that were asked for."""
    if recipe.label != "tag" and tree.attrs is not None:
        parts = recipe.label.split("+")
        tree.labels = [
            _refined(tag, attributes, parts) if attributes else tag
            for tag, attributes in zip(tree.labels, tree.attrs, strict=True)
        ]
    if not recipe.attrs:
        tree.attrs = None
    if tree.texts is None:
        return tree
    texts = [text and fold(text) for text in tree.texts] if recipe.text else None
    tree.texts = texts
    special = {0, *tree.marks.values()}
    return tree.restricted(
        node
        for node, label in enumerate(tree.labels)
        if label != TEXT or (texts and texts[node]) or node in special
    )


def _refined(tag: str, attributes: Mapping[str, str], parts: list[str]) -> str:
    """
    >>> _refined("div", {"class": "b a", "id": "x"}, ["tag", "id", "class"])
    'div#x.a.b'
    """
    if "id" in parts and attributes.get("id"):
        tag += "#" + attributes["id"]
    if "class" in parts:
        return ".".join((tag, *sorted(set(attributes.get("class", "").split()))))
    return tag
