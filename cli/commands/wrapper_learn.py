"""`orepipe wrapper-learn`: a wrapper from example pages."""

import gc
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import EXISTING_FILE, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import only
from orepipe.formats.io.source import Source
from orepipe.formats.pages.examples import Examples
from orepipe.formats.pages.reader import PAGE_FORMATS, Page
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree

if TYPE_CHECKING:
    from orepipe.miners.wrappers import Example, Wrapper

MAX_NOTES = 10
# Selectors are tried on so many pages beside the examples.
MAX_CHECKED_PAGES = 200


class _Pages(NamedTuple):
    examples: dict[int, "Example"]  # by line
    others: list[Tree]
    markups: list[tuple[Tree, str | None]]  # for selectors


def _by_field(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for text in given:
        name, _, value = (part.strip() for part in text.partition("="))
        if not (name and value) or "[" in name:
            raise click.BadParameter(f"{text!r} is not of the form {param.metavar}")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"it is given twice for {name}")
    return settings


@subcommand(
    reads=PAGE_FORMATS,
    writes=("json", "selectors"),
    files="[PAGE]...",
    usage=[only("--id-key", "--from jsonl")],
    results=rb'\{\s+"format": "orepipe-wrapper"|\{"field":',
    example="orepipe wrapper-learn --examples samples/shop/products.jsonl samples/shop/products",
)
@click.option(
    "--examples",
    "examples_file",
    type=EXISTING_FILE,
    help='Lines of {"id","fields"}, or of {"id","records"} for list pages.',
)
@click.option(
    "--css",
    metavar="FIELD=SELECTOR",
    multiple=True,
    callback=_by_field,
    help="Read a field with this selector, which may end in ::text or ::attr(name).",
)
@click.option(
    "--type",
    "field_types",
    metavar="FIELD=KIND",
    multiple=True,
    callback=_by_field,
    help="What wrapper-apply --flat makes of a field: number, date, url or text.",
)
@key_option("id", "a JSONL page's id", "id")
def wrapper_learn(
    run: Run,
    examples_file: str | None,
    css: dict[str, str],
    field_types: dict[str, str],
    id_key: str,
) -> None:
    """Learn a wrapper from the values that you copied from a few pages.

    Reads pages as dom2trees does, or the trees of dom2trees --text --attrs. Pages without an
    example help to tell the template from the data. The examples' pages and 20 others are kept
    in memory, or 200 others for --to selectors.
    """
    gc.set_threshold(50_000)  # learning makes many objects and little garbage
    from orepipe.formats.wrappers.wrapper_file import dumps
    from orepipe.miners.wrappers.learn.learning import learn_wrapper

    if not (examples_file or css):
        raise click.UsageError("give --examples, or --css for each field")
    faults: list[DataError] = []
    given = None
    if examples_file:
        try:
            given = Examples(Source(examples_file, "jsonl", run.encoding, faults.append))
        except DataError:  # no line is left, and the faults say why
            _report(run, faults)
            raise
    pages = _read(run, given, id_key)
    faults += given.unmatched(set(pages.examples)) if given else ()
    lines = {id(example): line for line, example in pages.examples.items()}

    def on_bad(example: "Example", error: DataError) -> None:
        faults.append(
            DataError(error.cause, error.fix, file=examples_file, line=lines[id(example)])
        )

    examples = list(pages.examples.values())
    try:
        wrapper = learn_wrapper(
            examples, pages.others, css=css, field_types=field_types, on_bad=on_bad
        )
    except DataError as error:
        _report(run, faults)
        raise DataError(error.cause, error.fix, file=examples_file) from None
    _report(run, faults)
    _warn(run, wrapper, [e for e in examples if all(lines[id(e)] != f.line for f in faults)])
    if run.to == "selectors":
        from orepipe.miners.wrappers.export.selectors import selectors

        trees, markups = zip(*pages.markups, strict=True)
        for selector in selectors(wrapper, trees, markups):
            run.write_record(selector.as_record())
            if selector.agrees < 1:
                share = f"agrees on only {selector.agrees:.1%} of the pages"
                told = share if selector.agrees else "was not found"
                run.note(f"warning: the selector for {selector.field} {told}")
    else:
        run.write(dumps(wrapper))
    run.count("fields", len(wrapper.field_names))


def _report(run: Run, faults: list[DataError]) -> None:
    faults.sort(key=lambda fault: fault.line or 0)
    if len(faults) > 1 and not run.skip_bad:
        for fault in faults:
            run.note(str(fault))
        cause = f"the examples have {len(faults):,} faults"
        raise DataError(cause, "mend them, or learn the rest with --skip-bad")
    for fault in faults:
        run.reject(fault)


def _warn(run: Run, wrapper: "Wrapper", examples: list["Example"]) -> None:
    from orepipe.miners.wrappers.learn.misses import doubts, guesses, misses

    for name in wrapper.unlearned_names:
        run.note(f"warning: the field {name} is empty in every example, so it will stay empty")
    for name in guesses(wrapper):
        run.note(
            f"warning: the place of {name} is a guess, so it scores at most 0.5; name the field "
            "after its label on the page, add an example with another value, or pin it with --css"
        )
    for doubt in doubts(wrapper, examples):
        run.note(f"warning: --flat will leave {doubt.field} empty where {doubt}")
    found = list(misses(wrapper, examples))
    for miss in found[:MAX_NOTES]:
        run.note(f"warning: {miss}")
    if len(found) > MAX_NOTES:
        run.note(f"warning: and {len(found) - MAX_NOTES:,} more like these, {len(found):,} in all")


def _markup_of(page: Page | Tree) -> str | None:
    from orepipe.formats.pages.decoding import page_text

    if isinstance(page, Tree) or page.is_xml:
        return None
    content: Any = page.loaded().content
    return page_text(content, page.charset) if isinstance(content, bytes) else content


def _read(run: Run, given: Examples | None, id_key: str) -> _Pages:
    from orepipe.formats.wrappers.page_input import Line, read_inputs, tree_of
    from orepipe.miners.wrappers.learn.examples import Example
    from orepipe.miners.wrappers.learn.learning import MAX_OTHER_PAGES

    pages = _Pages({}, [], [])
    most = MAX_CHECKED_PAGES if run.to == "selectors" else MAX_OTHER_PAGES
    for source in run.sources():
        for unparsed in read_inputs(source, id_key):
            try:
                page = unparsed.parsed() if isinstance(unparsed, Line) else unparsed
                each = given.of(page.id) if given else None
                if each.line not in pages.examples if each else len(pages.others) < most:
                    tree = tree_of(page)
                    if each:
                        pages.examples[each.line] = Example(tree, each.fields, each.records)
                    else:
                        pages.others.append(tree)
                    if run.to == "selectors":
                        pages.markups.append((tree, _markup_of(page)))
                run.count("pages")
            except DataError as error:
                run.reject(error)
    return pages._replace(examples=dict(sorted(pages.examples.items())))
