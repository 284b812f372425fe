"""`orepipe bootstrap-extract`: from a few example pairs to a table of records."""

import os
import re
import sys
from collections import defaultdict
from contextlib import ExitStack
from itertools import chain
from typing import Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.lists import list_source
from orepipe.cli.options import EXISTING_FILE, POSITIVE_COUNT, SHARE, Checked, key_option
from orepipe.cli.outputs import KEPT_FILE, OUTPUT_FILE, open_output
from orepipe.cli.questions import questions
from orepipe.cli.run import Run
from orepipe.cli.usage import only
from orepipe.formats.csv import csv_output
from orepipe.formats.extraction.feedback import read_feedback
from orepipe.formats.extraction.pairs import COLUMNS, SEED_FORMATS, csv_row, read_seeds
from orepipe.formats.extraction.report import report_bytes
from orepipe.formats.extraction.terms import TERM_FORMATS, read_terms
from orepipe.formats.text.documents import DOCUMENT_FORMATS, read_documents
from orepipe.miners.core import checks
from orepipe.miners.extraction.records import Record
from orepipe.miners.extraction.settings import LEARNERS, METHODS, Settings


class Typed(str):
    """The value of `TYPE=VALUE`, which knows its entity type."""

    type: str

    @classmethod
    def of(cls, text: str) -> "Typed":
        type, _, value = text.partition("=")
        if not re.fullmatch(r"[\w -]*\w", type) or not value:
            raise click.BadParameter(f"{text!r} must be an entity type, = and a value")
        typed = cls(value)
        typed.type = type
        return typed


class TypedFile(click.Path):
    """As a `Path`, it is among the inputs that no output may replace."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Typed:
        typed = Typed.of(value)
        super().convert(typed, param, ctx)
        return typed


@subcommand(
    reads=DOCUMENT_FORMATS,
    writes=("jsonl", "csv"),
    files="[DOCS]...",
    usage=[
        only("--ask", "--feedback", "that file keeps the answers"),
        only("--rounds", "--max-docs, --ask"),
        only("--select", "--max-docs"),
        only("--tau1, --tau2", "--max-docs, --report"),
        only("--model, --max-checks", "--claim"),
        only("--id-key, --text-key", "--from jsonl|csv"),
    ],
    results=rb'\{"record":.*"evidence":|left,right,confidence,|\{\s+"version": \d+,\s+"types":',
    example="orepipe bootstrap-extract --seeds samples/companies/seeds.csv \\\n"
    "  samples/companies/news.jsonl",
)
@click.option("--seeds", type=EXISTING_FILE, help="Example pairs, as JSONL or CSV.")
@click.option("--types", metavar="A,B", help="Entity types.  [default: those of the seeds]")
@click.option(
    "--tagger",
    metavar="NAME",
    help="given, builtin or spacy:MODEL.  [default: a document's own entities, or else builtin]",
)
@click.option(
    "--terms",
    type=TypedFile(exists=True, dir_okay=False),
    multiple=True,
    metavar="TYPE=FILE",
    help="Take this word list's terms for entities.  Repeatable.",
)
@click.option(
    "--pattern",
    type=Typed.of,
    multiple=True,
    metavar="TYPE=REGEX",
    help="Take these matches for entities.  Repeatable.",
)
@click.option(
    "--claim", metavar="TEXT", help='Let a pretrained model check a claim: "{1} acquired {2}."'
)
@click.option(
    "--model", metavar="NAME", help=f"A hub name or a folder.  [default: {Settings.model}]"
)
@click.option(
    "--max-checks",
    type=POSITIVE_COUNT,
    metavar="N",
    help=f"Most sentences that the model checks.  [default: {Settings.max_checks}]",
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    help=f"Tolerant or exact patterns.  [default: {Settings.method}]",
)
@click.option(
    "--min-confidence",
    type=SHARE,
    help="Write records from this confidence up.  [default: the best expected F1]",
)
@click.option(
    "--feedback", type=KEPT_FILE, help='Answers, as CSV or lines of {"record":[...],"ok":false}.'
)
@click.option(
    "--ask",
    type=POSITIVE_COUNT,
    metavar="K",
    help="Ask about K records each round, and add the answers to --feedback.",
)
@click.option("--max-docs", metavar="N|N%", help="Tag and read only this many documents.")
@click.option(
    "--rounds",
    type=Checked(checks.ROUNDS),
    metavar="N",
    help=f"Most rounds of reading and asking.  [default: {Settings.rounds}]",
)
@click.option(
    "--select",
    type=click.Choice(LEARNERS, case_sensitive=False),
    help=f"The query learner for --max-docs.  [default: {Settings.select}]",
)
@click.option(
    "--tau1",
    type=SHARE,
    help=f"A document with more right records is on topic.  [default: {Settings.tau1}]",
)
@click.option(
    "--tau2",
    type=SHARE,
    help=f"One with fewer right records is off topic.  [default: {Settings.tau2}]",
)
@click.option("--index", type=KEPT_FILE, help="Keep the search index and the tags in this file.")
@click.option(
    "--report", type=OUTPUT_FILE, help="Write each round's queries and patterns here, as JSON."
)
@key_option("id", "a document's id", "id")
@key_option("text", "a document's text", "text")
def bootstrap_extract(
    run: Run,
    seeds: str | None,
    terms: tuple[Typed, ...],
    pattern: tuple[Typed, ...],
    feedback: str | None,
    index: str | None,
    report: str | None,
    id_key: str,
    text_key: str,
    **options: Any,
) -> None:
    """Find new pairs that are related as a few seed pairs are.

    Reads JSONL documents, text files or folders, in English or Japanese, and writes records, best
    first. The documents wait in an index on disk; memory holds the sentences that have a pair.
    """
    from orepipe.formats.extraction.index import open_index
    from orepipe.miners.extraction.loop import Loop, User

    given = {name: value for name, value in options.items() if value is not None}
    given |= {"terms": defaultdict(list), "patterns": defaultdict(list)}
    for path in terms:
        given["terms"][path.type] += read_terms(
            list_source(run, str(path), TERM_FORMATS), path.type
        )
    for regex in pattern:
        given["patterns"][regex.type].append(regex)
    settings = Settings(**given)
    if not seeds and not (settings.claim and settings.types):
        raise click.UsageError("give --seeds, or both --claim and --types")
    source = list_source(run, seeds, SEED_FORMATS) if seeds else None
    pairs, headed = read_seeds(source) if source else [], bool(source and source.format == "csv")
    is_new = settings.ask and feedback and not os.path.exists(feedback)
    answers = read_feedback(feedback) if feedback and not is_new else {}
    with ExitStack() as stack:
        report_file = stack.enter_context(open_output(report)) if report else None
        judge = stack.enter_context(questions(run, feedback)) if settings.ask and feedback else None
        repository = stack.enter_context(open_index(index))
        documents = run.counted(
            "documents", lambda source: read_documents(source, id_key, text_key)
        )
        if run.paths != ("-",) or not len(repository):
            repository.update(documents)
        # With nothing named and nothing piped in, the index is searched as it stands.
        elif sys.stdin and not sys.stdin.isatty() and (first := next(documents, None)):
            repository.update(chain([first], documents))
        if settings.claim:
            run.progress.totals["checks"] = settings.max_checks
        user = User(judge, run.note, run.count)
        extraction = Loop(repository, pairs, answers, settings, run.runner, user, headed).run()
        if report_file:
            report_file.write(report_bytes(extraction))
    _write(run, extraction.records)


def _write(run: Run, records: list[Record]) -> None:
    run.count("records", len(records))
    if run.to == "csv":
        run.write(csv_output.row(COLUMNS) + b"".join(map(csv_row, records)))
    else:
        for record in records:
            run.write_record(record._asdict())
