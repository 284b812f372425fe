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
from orepipe.formats.pages.examples import Examples
from orepipe.formats.pages.page_trees import Queries, parts_of, record_line
from orepipe.formats.pages.reader import PAGE_FORMATS, Page, read_ahead, read_pages
from orepipe.formats.trees.records import tree_record
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.shaping import labelled, marked
from orepipe.miners.trees.visible_text import visible_text


class _Recipe(NamedTuple):
    queries: Queries
    examples: Examples | None
    to: str
    mark_patterns: dict[str, re.Pattern[str]]
    lca: bool
    label: str
    text: bool
    attrs: bool

    @property
    def has_marks(self) -> bool:
        return bool(self.queries.marks or self.mark_patterns or self.examples)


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


@subcommand(
    reads=PAGE_FORMATS,
    writes=("jsonl", "docs"),
    files="[PATH]...",
    usage=[never("--text, --attrs, --label", "--to docs"), only("--id-key", "--from jsonl")],
    results=rb'\{"id":"[^"]*","(labels|text)":(?!.*"html":)',
    example="orepipe dom2trees samples/reviews --examples samples/reviews/examples.jsonl --lca",
)
@click.option("--text", is_flag=True, help="Add non-blank text nodes, as #text, with `texts`.")
@click.option("--attrs", is_flag=True, help="Add each element's attributes, as `attrs`.")
@click.option(
    "--label",
    type=click.Choice(["tag", "tag+class", "tag+id", "tag+id+class"], case_sensitive=False),
    default="tag",
    help="What a label is made of.  [default: tag]",
)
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
@key_option("id", "a JSONL page's id", "id")
def dom2trees(run: Run, examples: str | None, id_key: str, **options: Any) -> None:
    """Turn pages into trees, or into documents with --to docs.

    Reads HTML and XML files, folders, WARC archives, or JSONL of {"id","html"}. For XML, write
    XPath in place of CSS. A page that lacks a mark is reported and left out. Only a few pages
    are in memory at a time.
    """
    queries = Queries(options.pop("select"), options.pop("drop"), options.pop("mark_queries"))
    taught = Examples(run.side_source(examples)) if examples else None
    recipe = _Recipe(queries, taught, run.to, **options)
    _check_marks(run, recipe)
    matched: set[int] = set()

    def pages() -> Iterator[Page]:
        for source in run.sources():
            for page in read_pages(source, id_key, lazily=run.runner.is_local):
                run.count("pages")
                if recipe.examples and (example := recipe.examples.of(page.id)):
                    matched.add(example.line)
                yield page

    for outcomes in run.runner.map(_convert, recipe, batches(pages()), holds_gil=True):
        for outcome, is_bad in outcomes:
            if isinstance(outcome, bytes):
                run.write(outcome)
                run.count("documents" if run.to == "docs" else "trees")
            else:
                (run.reject if is_bad else run.skip)(outcome)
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


def _convert(recipe: _Recipe, pages: list[Page]) -> list[tuple[bytes | DataError, bool]]:
    """Each line of output, or why there is none and whether that is the fault of bad input."""
    outcomes: list[tuple[bytes | DataError, bool]] = []
    for page in read_ahead(pages):
        try:
            lines = list(_lines(page, recipe))
        except DataError as error:
            outcomes.append((error, True))
        else:
            lines = lines or [page.error("nothing is left of it after --select and --drop")]
            outcomes += ((line, False) for line in lines)
    return outcomes


def _lines(page: Page, recipe: _Recipe) -> Iterator[bytes | DataError]:
    """A line for each part of the page, or the reason that it is left out. A bad page raises."""
    to_docs, examples = recipe.to == "docs", recipe.examples
    texts = to_docs or recipe.text or recipe.has_marks
    attrs = to_docs or recipe.attrs or recipe.label != "tag" or examples is not None
    for tree, places, number in parts_of(page, recipe.queries, texts=texts, attrs=attrs):
        try:
            if recipe.has_marks:
                values = examples.values_on(page.id) if examples else {}
                tree = marked(tree, places, recipe.mark_patterns, values, lca=recipe.lca)
        except DataError as lack:
            yield page.error(f"match {number}: {lack.cause}" if number else lack.cause, lack.fix)
            continue
        if to_docs:
            record = {"id": tree.id, "text": visible_text(tree, is_html=not page.is_xml)}
        else:
            record = tree_record(labelled(tree, recipe.label, text=recipe.text, attrs=recipe.attrs))
        yield record_line(record, page, len(tree))
