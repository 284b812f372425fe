"""`orepipe wrapper-suggest`: an examples file from pages alone."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import POSITIVE_COUNT, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import never, only
from orepipe.formats.io.batches import batches
from orepipe.formats.pages.reader import PAGE_FORMATS, Page, read_ahead
from orepipe.formats.wrappers.page_input import Line, packed_of, read_inputs, tree_of
from orepipe.miners.core.errors import DataError
from orepipe.miners.wrappers import DEFAULT_MAX_FIELDS

if TYPE_CHECKING:
    from orepipe.miners.wrappers.suggest.signature import Signature
    from orepipe.miners.wrappers.suggest.suggestion import Suggestion
    from orepipe.miners.wrappers.suggest.templates import Templates

Unparsed = Page | Line


@subcommand(
    reads=PAGE_FORMATS,
    writes=("jsonl", "table", "groups"),
    files="[PAGE]...",
    usage=[only("--id-key", "--from jsonl"), never("--max-fields", "--to groups")],
    results=rb'\{"id":"[^"]*","template":|Template \d',
    example="orepipe wrapper-suggest samples/shop --to table",
)
@click.option(
    "--max-fields",
    type=POSITIVE_COUNT,
    metavar="N",
    default=DEFAULT_MAX_FIELDS,
    help=f"Most fields for a template.  [default: {DEFAULT_MAX_FIELDS}]",
)
@key_option("id", "a JSONL page's id", "id")
def wrapper_suggest(run: Run, max_fields: int, id_key: str) -> None:
    """Suggest the fields of a site's pages, with no examples.

    Groups the pages by template, finds what varies in each, and writes an examples file. Delete
    and rename its fields, and give it to wrapper-learn. Reads pages as dom2trees does. Up to 20
    pages of each template are kept in memory.
    """
    from orepipe.formats.wrappers.suggestions import example_record, field_table

    templates, ids = _sorted(run, id_key)
    numbers = templates.numbers()
    run.count("templates", len(set(numbers)))
    if run.to == "groups":
        for id, number in zip(ids, numbers, strict=True):
            run.write_record({"id": id, "template": number})
        return
    samples, sizes = templates.samples(), Counter(numbers)
    found = run.runner.map(_suggest, max_fields, samples.items(), holds_gil=True)
    for number, suggestions in zip(samples, found, strict=True):
        if not suggestions:
            run.note(f"nothing varies or repeats in {ids[numbers.index(number)]} and pages like it")
        elif run.to == "table":
            run.write(field_table(suggestions, sizes[number]).encode())
        else:
            for each in suggestions:
                run.write_record(example_record(each))


def _sorted(run: Run, id_key: str) -> tuple["Templates[Unparsed]", list[str]]:
    from orepipe.miners.wrappers.suggest.templates import Templates

    templates: Templates[Unparsed] = Templates()
    ids = []
    waiting: deque[Unparsed] = deque()

    def pages() -> Iterator[Unparsed]:
        for source in run.sources():
            for page in read_inputs(source, id_key, lazily=run.runner.is_local):
                waiting.append(page)
                yield page

    for outcomes in run.runner.map(_signatures, None, batches(pages()), holds_gil=True):
        for outcome in outcomes:
            page = waiting.popleft()
            if isinstance(outcome, DataError):
                run.reject(outcome)
                continue
            ids.append(outcome[0])
            templates.add(page, outcome[1])
            run.count("pages")
    return templates, ids


def _signatures(_: None, pages: list[Unparsed]) -> list[tuple[str, "Signature"] | DataError]:
    from orepipe.miners.wrappers.suggest.signature import signature_of

    outcomes: list[tuple[str, Signature] | DataError] = []
    for page in read_ahead(pages):
        try:
            tree = packed_of(page, ["class"])
        except DataError as error:
            outcomes.append(error)
        else:
            outcomes.append((tree.id, signature_of(tree)))
    return outcomes


def _suggest(max_fields: int, sample: tuple[int, list[Unparsed]]) -> list["Suggestion"]:
    from orepipe.miners.wrappers.suggest.suggestion import suggest_for

    number, pages = sample
    return suggest_for(list(map(tree_of, pages)), number, max_fields)
