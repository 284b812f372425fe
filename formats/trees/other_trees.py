"""Trees that are not pages. They travel as pages do, and a query names labels."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats, extension
from orepipe.formats.io.source import Source
from orepipe.formats.pages.reader import PAGE_FORMATS, Page, read_pages
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree

OTHER_TREES = {
    "json": JSONL_EXTENSIONS,
    "brackets": (".mrg", ".prd", ".ptb", ".psd", ".tree", ".trees", ".lisp", ".scm", ".txt"),
    "python": (".py", ".pyi"),
    "links": (".csv", ".tsv", *JSONL_EXTENSIONS),
}
_MARKUP = re.compile(rb"<\0?[A-Za-z!/?][^<>]*>")
# A declaration, with no element of a page after it.
_XML = rb"(?is)(?:\xef\xbb\xbf)?<\?xml\s(?!.*?<(?:html|body)[\s>])"


class _PagesUnlessNamed(Formats):
    """An extension such as `.txt` or `.csv` does not say that a file holds trees."""

    def of(self, path: str) -> str:
        return PAGE_FORMATS.of(path)


ANY_TREES = _PagesUnlessNamed({**PAGE_FORMATS.extensions, **OTHER_TREES}, PAGE_FORMATS.in_folders)


def as_declared(page: Page) -> Page:
    """For a file that is only assumed to be a page. A browser would take any text for one."""
    content = page.content
    is_other = extension(page.file) in (".py", ".pyi", ".mrg", ".csv", ".tsv")
    if is_other or (isinstance(content, bytes) and not _MARKUP.search(content)):
        raise page.error(
            "this is not HTML" if is_other else "this has no markup, so it is not HTML",
            "for other trees give --from json, brackets, python or links",
        )
    is_unknown = extension(page.file) not in PAGE_FORMATS.extensions["html"]
    is_xml = is_unknown and isinstance(content, bytes) and re.match(_XML, content)
    return page._replace(syntax="xml") if is_xml else page


def read_any(source: Source, keys: tuple[Any, ...], *, lazily: bool, attrs: bool) -> Iterator[Page]:
    """`keys` are those of `LinkKeys`."""
    if source.format == "json":
        from orepipe.formats.trees.json_values import json_texts

        yield from _numbered(source, json_texts(source))
    elif source.format == "brackets":
        from orepipe.formats.trees.brackets import bracket_trees

        yield from _numbered(source, bracket_trees(source))
    elif source.format == "links":
        from orepipe.formats.trees.links import LinkKeys, linked_trees

        for tree, line in linked_trees(source, LinkKeys(*keys), attrs=attrs):
            yield Page(tree.id, tree, source.name, line, source.format)
    else:
        yield from read_pages(source, keys[0], lazily=lazily)


def _numbered(source: Source, found: Iterator[tuple[Any, int]]) -> Iterator[Page]:
    """The only tree of a file has the file's name. Several have `#1`, `#2` and so on after it."""
    first = list(islice(found, 1))
    try:
        first += islice(found, 1)
    except DataError:
        yield Page(f"{source.name}#1", first[0][0], source.name, first[0][1], source.format)
        raise
    for number, (content, line) in enumerate(chain(first, found), 1):
        id = f"{source.name}#{number}" if len(first) > 1 else source.name
        yield Page(id, content, source.name, line, source.format)


@dataclass
class LabelledDom:
    """`lines` has the line of each node, if they are known."""

    tree: Tree
    lines: list[int] | None = None

    def find(self, query: str) -> list[int]:
        """The nodes with this label, or with any of several that commas separate."""
        wanted = {query, *map(str.strip, query.split(","))}
        return [node for node, label in enumerate(self.tree.labels) if label in wanted]


def labelled_dom(page: Page, *, values: bool, attrs: bool) -> LabelledDom:
    content: Any = page.content
    lines = None
    if page.syntax == "json":
        from orepipe.formats.trees.json_values import json_tree

        content = json_tree(content, values=values)
    elif page.syntax == "python":
        from orepipe.formats.trees.python_source import syntax_tree

        try:
            code = content.decode(page.charset) if page.charset else content
            content, lines = syntax_tree(code, values=values, attrs=attrs)
        except DataError as error:
            raise page.error(error.cause, error.fix, error.line) from None
        except UnicodeError:
            raise page.error(f"this is not {page.charset} text") from None
    content.id = page.id
    return LabelledDom(content, lines)
