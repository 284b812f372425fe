"""`orepipe mail-links`: which mails are about which source files."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import EXISTING_FILE, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import never
from orepipe.formats.csv import csv_output
from orepipe.formats.io.discovery import Formats
from orepipe.formats.mail.folders import MAIL_FORMATS
from orepipe.miners.mail.confidence import Model, fit_model

if TYPE_CHECKING:
    from orepipe.miners.mail.evidence import SourceIndex
    from orepipe.miners.mail.linking import Pair

_LABEL_FORMATS = Formats({"csv": (".csv", ".tsv")})


@subcommand(
    reads=MAIL_FORMATS,
    writes=("jsonl", "evidence", "csv"),
    files="[MAIL]...",
    usage=[never("--weights, --bias", "--fit", "--fit finds the weights and the bias")],
    results=rb'\{"id":".*","items":\[|\{"file":.*"evidence":|file,mail,title,confidence,',
    example="orepipe mail-links --source samples/source samples/mail |\n"
    "  orepipe fca-lattice --min-attributes 2 --min-introduced 1 --to svg",
)
@click.option(
    "--source",
    required=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False),
    help="The source tree.",
)
@click.option(
    "--weights",
    metavar="A1,A2,A3,A4",
    help="Of a name in the subject, in prose, in code, and of quoted lines."
    "  [default: 0.141,0.459,0.373,0.027]",
)
@click.option("--bias", metavar="B", help="Added to each sum.  [default: -0.033]")
@click.option("--fit", metavar="LABELS", type=EXISTING_FILE, help="Fit both to labelled links.")
@click.option(
    "--candidates", is_flag=True, help="Keep the pairs whose confidence is 0 or less too."
)
@click.option(
    "--keep-repeats", is_flag=True, help="Count every issue of a recurring automatic post."
)
@click.option(
    "--exclude",
    multiple=True,
    metavar="REGEX",
    help="Leave out mails whose subject or sender matches, in any letter case. Repeatable.",
)
@key_option("id", "a document's id")
@key_option("text", "its text")
def mail_links(
    run: Run,
    source: str,
    weights: str | None,
    bias: str | None,
    fit: str | None,
    candidates: bool,
    keep_repeats: bool,
    exclude: tuple[str, ...],
    id_key: str | None,
    text_key: str | None,
) -> None:
    """Link mails, issues or commits to the source files that they discuss.

    Reads mbox, pipermail text, Maildir, JSONL documents and the output of git log. Writes one set
    for each file, whose items are the mails' ids; --to evidence shows each link with its reasons.
    Memory holds an index of the source's lines, the ids and the links.
    """
    from concurrent.futures import ThreadPoolExecutor

    from orepipe.formats.mail.links import (
        CSV_HEADER,
        link_record,
        link_row,
        read_labels,
        set_record,
    )
    from orepipe.formats.mail.reader import read_mails
    from orepipe.formats.mail.source_tree import checkout_of, read_source_tree
    from orepipe.miners.mail.evidence import SourceIndex
    from orepipe.miners.mail.linking import exclusions

    gc.set_threshold(50_000)  # mails and links make many objects and little garbage
    patterns = exclusions(exclude)
    given: dict[str, Any] = {"weights": weights and weights.split(","), "bias": bias}
    model = Model(**{name: value for name, value in given.items() if value is not None})
    labels = read_labels(run.side_source(fit, _LABEL_FORMATS)) if fit else None
    with ThreadPoolExecutor(1) as git:
        checkout = git.submit(checkout_of, source).result
        index = SourceIndex(*read_source_tree(source, without=run.outputs), checkout)
    run.count("files", len(index.paths))
    mails = read_mails(
        run.sources(), run.skip, lambda fault: run.note(str(fault)), id_key, text_key
    )
    pairs: Iterable[Pair] = _pairs(run, index, mails, keep_repeats, patterns)
    if labels is not None:
        pairs = list(pairs)
        model = _fitted(run, pairs, labels)

    titles: dict[str, dict[str, str]] = {path: {} for path in index.paths}
    if run.to == "csv":
        run.write(csv_output.row(CSV_HEADER))
    for pair in pairs:
        confidence = model.confidence(pair.candidate.rivals)
        if candidates or confidence > 0:
            run.count("links")
            if run.to == "jsonl":
                titles[pair.file][pair.mail] = pair.title
            elif run.to == "csv":
                run.write(csv_output.row(link_row(pair, confidence)))
            else:
                run.write_record(link_record(pair, confidence))
    if run.to == "jsonl":
        for path in index.paths:
            run.write_record(set_record(path, titles[path]))


def _pairs(
    run: Run,
    index: SourceIndex,
    mails: Iterable[Any],
    keep_repeats: bool,
    exclude: list[re.Pattern[str]],
) -> Iterator[Pair]:
    from orepipe.formats.io.batches import batches
    from orepipe.formats.mail.reader import decoded
    from orepipe.miners.mail.linking import find_pairs

    decode = partial(decoded, encoding=run.encoding)
    for found in find_pairs(index, batches(mails), decode, run.runner, keep_repeats, exclude):
        run.count("mails", found.mails)
        for noun, number in (("repeats", found.repeats), ("excluded", found.excluded)):
            if number:
                run.count(noun, number)
        for fault in found.faults:
            run.note(str(fault))
        yield from found.pairs


def _fitted(run: Run, pairs: list[Pair], labels: dict[tuple[str, str], bool]) -> Model:
    from orepipe.formats.mail.links import label_key

    rivals = {label_key(pair.file, pair.mail): pair.candidate.rivals for pair in pairs}
    examples = [(rivals[key], is_link) for key, is_link in labels.items() if key in rivals]
    if unused := len(labels) - len(examples):
        run.note(f"{unused:,} of {len(labels):,} labels are for pairs with no evidence: not used")
    model = fit_model(examples)
    weights = ",".join(f"{float(weight):g}" for weight in model.weights)
    run.note(
        f"fitted to {len(examples):,} labels: --weights {weights} --bias {float(model.bias):g}"
    )
    return model
