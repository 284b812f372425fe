"""`orepipe dom2trees`: pages to trees or documents."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import EXISTING_FILE, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import never, only
from orepipe.formats.io.batches import batches
from orepipe.formats.pages import dom
from orepipe.formats.pages.examples import Examples
from orepipe.formats.pages.page_trees import Queries, parts_of, record_line
from orepipe.formats.pages.reader import Page, read_ahead
from orepipe.formats.trees.other_trees import (
    ANY_TREES,
    OTHER_TREES,
    as_declared,
    labelled_dom,
    read_any,
)
from orepipe.formats.trees.records import tree_record
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.shaping import labelled, marked
from orepipe.miners.trees.visible_text import visible_text

# A line of output, or why there is none and whether that is the fault of bad input.
_Outcome = tuple[bytes | DataError, bool]


class _Recipe(NamedTuple):
    queries: Queries
    examples: Examples | None
    to: str
    guessed: set[str]  # the named files, if no --from says what they are
    mark_patterns: dict[str, re.Pattern[str]]
    lca: bool
    label: str
    text: bool
    attrs: bool
    values: bool

    @property
    def has_marks(self) -> bool:
        return bool(self.queries.marks or self.mark_patterns or self.examples)

    @property
    def searches(self) -> list[str]:
        """The options that would do nothing, and say nothing, if they were mistyped."""
        return [
            *(f"--select {query}" for query in self.queries.select),
            *(f"--drop {query}" for query in self.queries.drop),
            *(f"--label {part}" for part in self.label.split("+") if part[0] == "@"),
        ]

    @property
    def needs_attrs(self) -> bool:
        return self.to == "docs" or self.attrs or self.label != "tag" or self.examples is not None


def _named(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    named: dict[str, str] = {}
    for each in given:
        name, _, value = each.partition("=")
        if not re.fullmatch(r"[\w.\- ]+", name) or not value or name in named:
            raise click.BadParameter(f"{each!r} is not {param.metavar} with a name of its own")
        named[name] = value
    return named


def _patterns(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    try:
        return {name: re.compile(pattern) for name, pattern in _named(ctx, param, given).items()}
    except re.error as error:
        raise click.BadParameter(f"not a regular expression: {error}") from None


def _label(ctx: click.Context, param: click.Parameter, given: str) -> str:
    if not re.fullmatch(r"tag(\+(id|class|@[^+]+))*", given, re.IGNORECASE):
        raise click.BadParameter(f"{given!r} is not tag with any of +id, +class and +@NAME")
    return "+".join(part if part[0] == "@" else part.lower() for part in given.split("+"))


@subcommand(
    reads=ANY_TREES,
    writes=("jsonl", "docs"),
    files="[PATH]...",
    usage=[
        never("--text, --attrs, --label", "--to docs"),
        only("--id-key", "--from jsonl|links"),
        only("--parent-key, --label-key, --order-key", "--from links"),
        only("--values", "--from json|python"),
        only("--text, --mark-text, --examples, --to docs", "--from html|xml|warc|jsonl"),
        never("--attrs, --label", "--from json|brackets"),
    ],
    results=rb'\{"id":"[^"]*","(labels|text)":(?!.*"html":)',
    example="orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca",
)
@click.option("--text", is_flag=True, help="Add non-blank text nodes, as #text, with `texts`.")
@click.option("--attrs", is_flag=True, help="Add each element's attributes, as `attrs`.")
@click.option(
    "--label",
    metavar="PARTS",
    default="tag",
    callback=_label,
    help="What a label is made of, as in tag+id+class or tag+@role.  [default: tag]",
)
@click.option("--values", is_flag=True, help="Add JSON's scalars, or Python's names, as leaves.")
@click.option("--select", multiple=True, metavar="CSS", help="Write each match as its own tree.")
@click.option("--drop", multiple=True, metavar="CSS", help="Remove the matching subtrees.")
@click.option(
    "--mark",
    "mark_queries",
    multiple=True,
    metavar="NAME=CSS",
    callback=_named,
    help="Mark a matching element.",
)
@click.option(
    "--mark-text",
    "mark_patterns",
    multiple=True,
    metavar="NAME=REGEX",
    callback=_patterns,
    help="Mark a text node that holds a match.",
)
@click.option("--examples", type=EXISTING_FILE, help="Mark where each field's first value stands.")
@click.option("--lca", is_flag=True, help="Keep only the smallest subtree that holds the marks.")
@click.option(
    "--id-key",
    metavar="KEY",
    multiple=True,
    help="The key that holds the id of a JSONL page or of a link. For links it is repeatable: an "
    "id is then unique only among the rows that agree in the keys before it.  [default: id]",
)
@key_option("parent", "a link's parent", "parent")
@key_option("label", "a link's label", "label")
@click.option("--order-key", metavar="KEY", help="Sort sibling links by this key, such as a time.")
def dom2trees(run: Run, examples: str | None, **options: Any) -> None:
    """Turn pages, JSON, treebanks, Python or links into trees.

    Reads HTML and XML files, folders, WARC archives, or JSONL of {"id","html"}; other trees need
    --from. For XML, write XPath in place of CSS, and for other trees a label. --to docs gives a
    page's text. A page that lacks a mark is reported and left out. Only a few pages are in memory
    at a time, but a table of links is held whole.
    """
    *scope, id_key = options.pop("id_key") or ["id"]
    if scope and run.from_format != "links":
        raise click.UsageError("--id-key can be repeated only with --from links")
    keys = (
        id_key,
        options.pop("parent_key"),
        options.pop("label_key"),
        options.pop("order_key"),
        tuple(scope),
    )
    queries = Queries(options.pop("select"), options.pop("drop"), options.pop("mark_queries"))
    taught = Examples(run.side_source(examples)) if examples else None
    recipe = _Recipe(queries, taught, run.to, set(() if run.from_format else run.paths), **options)
    _check_marks(run, recipe)
    matched: set[int] = set()

    def pages() -> Iterator[Page]:
        for source in run.sources():
            for page in read_any(
                source, keys, lazily=run.runner.is_local, attrs=recipe.needs_attrs
            ):
                run.count("pages")
                if recipe.examples and (example := recipe.examples.of(page.id)):
                    matched.add(example.line)
                yield page

    unused = recipe.searches
    for outcomes, used in run.runner.map(_convert, recipe, batches(pages()), holds_gil=True):
        unused = [each for each in unused if each not in used]
        for outcome, is_bad in outcomes:
            if isinstance(outcome, bytes):
                run.write(outcome)
                run.count("documents" if run.to == "docs" else "trees")
            else:
                (run.reject if is_bad else run.skip)(outcome)
    if unused and run.progress.counts["pages"]:
        run.note(f"no node matches {' or '.join(unused)}")
    if recipe.examples:
        recipe.examples.check_all_matched(matched)


def _check_marks(run: Run, recipe: _Recipe) -> None:
    fields = recipe.examples.filled_fields if recipe.examples else []
    names = [*recipe.queries.marks, *recipe.mark_patterns, *fields]
    if len(set(names)) < len(names):
        raise click.UsageError(f"two marks share a name, among {', '.join(names)}")
    if recipe.lca and not recipe.has_marks:
        raise click.UsageError("--lca needs marks: give --mark, --mark-text or --examples")
    if recipe.examples and not fields:
        raise DataError('no example has a value under "fields"', file=recipe.examples.file)
    if recipe.examples:
        for name in sorted({name for each in recipe.examples.all for name in each.fields}):
            if name not in names:
                run.note(f"the field {name} is empty in every example, so it is not marked")


def _convert(recipe: _Recipe, pages: list[Page]) -> tuple[list[_Outcome], set[str]]:
    """With the `searches` that matched."""
    outcomes: list[_Outcome] = []
    used: set[str] = set()
    for page in read_ahead(pages):
        try:
            lines = list(_lines(page, recipe, used))
        except DataError as error:
            outcomes.append((error, True))
        else:
            if not lines and page.syntax not in OTHER_TREES:  # many files have no function
                lines = [page.error("nothing is left of it after --select and --drop")]
            outcomes += ((line, False) for line in lines)
    return outcomes, used


def _lines(page: Page, recipe: _Recipe, used: set[str]) -> Iterator[bytes | DataError]:
    """A line for each part of the page, or the reason that it is left out. A bad page raises."""
    to_docs, examples = recipe.to == "docs", recipe.examples
    texts = to_docs or recipe.text or recipe.has_marks
    attrs = recipe.needs_attrs
    page, lines = page.loaded(), None
    if page.syntax == "html" and page.id == page.file and page.file in recipe.guessed:
        page = as_declared(page)
    parsed: dom.Dom
    if page.syntax in OTHER_TREES:
        parsed = other = labelled_dom(page, values=recipe.values, attrs=attrs)
        lines = other.lines
    else:
        parsed = dom.parse(page, texts=texts, attrs=attrs)
    for part in recipe.label.split("+"):
        if part[0] == "@" and any(part[1:] in each for each in parsed.tree.attrs or () if each):
            used.add(f"--label {part}")
    for tree, places, number, root in parts_of(page, parsed, recipe.queries, used):
        try:
            if recipe.has_marks:
                values = examples.values_on(page.id) if examples else {}
                tree = marked(tree, places, recipe.mark_patterns, values, lca=recipe.lca)
        except DataError as lack:
            yield page.error(f"match {number}: {lack.cause}" if number else lack.cause, lack.fix)
            continue
        record: dict[str, Any]
        if to_docs:
            record = {"id": tree.id, "text": visible_text(tree, is_html=not page.is_xml)}
        else:
            record = tree_record(labelled(tree, recipe.label, text=recipe.text, attrs=recipe.attrs))
        if lines:
            record["place"] = f"{page.file}:{lines[root]}"
        yield record_line(record, page, len(tree))
