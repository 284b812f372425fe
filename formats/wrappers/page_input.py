"""Pages or tree records, as the trees with texts and attributes that wrappers work on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.pages import dom
from orepipe.formats.pages.reader import Page, parse_page, read_pages
from orepipe.formats.trees.records import parse_tree
from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.packed import PackedTree, packed
from orepipe.miners.trees.tree import Tree

# Writing has no space after or before these, nor beside the scripts from the first CJK block on.
_TIGHT_AFTER = "-/([{“‘$€£¥#@"
_TIGHT_BEFORE = "-/.,;:!?)]}”’%"
_UNSPACED = "\u2e80"


class Line(NamedTuple):
    """A line of JSONL that holds a page or a tree. It is left for a worker to parse."""

    content: bytes
    file: str
    number: int
    id_key: str

    def parsed(self) -> Page | Tree:
        try:
            value = jsonl.loads(self.content)
            if not (isinstance(value, dict) and "parents" in value):
                return parse_page(value, Source(self.file), self.number, self.id_key)
            return _spaced(parse_tree(value, self.number, self.id_key))
        except DataError as error:
            raise DataError(error.cause, error.fix, file=self.file, line=self.number) from None


def read_inputs(
    source: Source, id_key: str = "id", *, lazily: bool = False
) -> Iterator[Page | Line]:
    if source.format != "jsonl":
        yield from read_pages(source, lazily=lazily)
        return
    for number, line in jsonl.lines(source):
        if line and not line.isspace():
            yield Line(line, source.name, number, id_key)


def tree_of(given: Page | Line | Tree) -> Tree:
    given = given.parsed() if isinstance(given, Line) else given
    return dom.parse(given, texts=True, attrs=True).tree if isinstance(given, Page) else given


def packed_of(given: Page | Line, attributes: Iterable[str] | None = None) -> PackedTree:
    """Given `attributes`, the values of others may be left out."""
    page = given.parsed() if isinstance(given, Line) else given
    if isinstance(page, Page) and not page.is_xml:
        from orepipe.formats.pages.html_dom import packed_html

        return packed_html(page.loaded(), attributes)
    return packed(tree_of(page))


def html_page(
    markup: str | bytes, id: str = "page", attributes: Iterable[str] | None = None
) -> PackedTree:
    """What an `Extractor` reads fastest, above all if it is cut down to its `attributes`."""
    names = None if attributes is None else checks.texts(attributes, "attributes")
    return packed_of(_page(markup, id), names)


def html_tree(markup: str | bytes, id: str = "page") -> Tree:
    """
    >>> html_tree("<p>Hello").texts
    [None, None, None, None, 'Hello']
    """
    return tree_of(_page(markup, id))


def _page(markup: str | bytes, id: str) -> Page:
    if not isinstance(markup, str | bytes):
        raise checks.wrong("markup", "text or bytes", markup)
    return Page(id, markup, id)


def _spaced(tree: Tree) -> Tree:
    """A record's texts are trimmed, so the spaces between them go back where writing has them."""
    if tree.texts is None:
        raise DataError('the tree has no "texts"', "make trees with dom2trees --text --attrs")
    is_tight = True  # after the text before
    for node, text in enumerate(tree.texts):
        if text:
            if not (is_tight or text[0] in _TIGHT_BEFORE or text >= _UNSPACED):
                tree.texts[node] = " " + text
            is_tight = text[-1] in _TIGHT_AFTER or text[-1] >= _UNSPACED
    return tree
