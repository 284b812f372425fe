"""`orepipe wrapper-learn`: a wrapper from example pages."""

from typing import TYPE_CHECKING

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import EXISTING_FILE, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import only
from orepipe.formats.json.jsonl import brief
from orepipe.formats.pages.examples import Examples
from orepipe.formats.pages.reader import PAGE_FORMATS
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree

if TYPE_CHECKING:
    from orepipe.miners.wrappers import Example

MAX_NOTES = 10


@subcommand(
    reads=PAGE_FORMATS,
    writes=("json",),
    files="[PAGE]...",
    usage=[only("--id-key", "--from jsonl")],
    results=rb'\{\s+"format": "orepipe-wrapper"',
    example="orepipe wrapper-learn --examples samples/shop/products.jsonl samples/shop/products",
)
@click.option(
    "--examples",
    "examples_file",
    type=EXISTING_FILE,
    required=True,
    help='Lines of {"id","fields"}, or of {"id","records"} for list pages.',
)
@key_option("id", "a JSONL page's id", "id")
def wrapper_learn(run: Run, examples_file: str, id_key: str) -> None:
    """Learn a wrapper from the values that you copied from a few pages.

    Reads pages as dom2trees does, or the trees of dom2trees --text --attrs. Pages without an
    example help to tell the template from the data. The examples' pages and 20 others are kept
    in memory.
    """
    from orepipe.formats.wrappers.wrapper_file import dumps
    from orepipe.miners.wrappers.learn.learning import learn_wrapper, misses

    given = Examples(run.side_source(examples_file))
    by_line, others = _read(run, given, id_key)
    examples = list(by_line.values())
    try:
        wrapper = learn_wrapper(examples, others)
    except DataError as error:
        lines = (line for line, each in by_line.items() if each.page.id == error.file)
        raise DataError(error.cause, error.fix, file=given.file, line=next(lines, None)) from None
    for name in wrapper.unlearned_names:
        run.note(f"warning: the field {name} is empty in every example, so it will stay empty")
    for _, miss in zip(range(MAX_NOTES), misses(wrapper, examples), strict=False):
        run.note(
            f"warning: on {miss.example.page.id} the wrapper reads {miss.field} as "
            f"{brief(miss.found)}, not {brief(miss.wanted)}"
        )
    run.write(dumps(wrapper))
    run.count("fields", len(wrapper.field_names))


def _read(run: Run, given: Examples, id_key: str) -> tuple[dict[int, "Example"], list[Tree]]:
    from orepipe.formats.wrappers.page_input import Line, read_inputs, tree_of
    from orepipe.miners.wrappers.learn.learning import MAX_OTHER_PAGES, Example

    examples: dict[int, Example] = {}
    others: list[Tree] = []
    for source in run.sources():
        for unparsed in read_inputs(source, id_key):
            try:
                page = unparsed.parsed() if isinstance(unparsed, Line) else unparsed
                if (each := given.of(page.id)) and each.line not in examples:
                    examples[each.line] = Example(tree_of(page), each.fields, each.records)
                elif not each and len(others) < MAX_OTHER_PAGES:
                    others.append(tree_of(page))
                run.count("pages")
            except DataError as error:
                run.reject(error)
    given.check_all_matched(set(examples))
    return dict(sorted(examples.items())), others
