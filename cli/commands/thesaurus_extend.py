"""`orepipe thesaurus-extend`: labels for the words that a thesaurus lacks."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.lists import list_source
from orepipe.cli.options import COUNT, POSITIVE_COUNT, SHARE, Checked, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import SET_KEYS, check_usage, never, only
from orepipe.formats.sets.reader import SET_FORMATS, read_sets
from orepipe.formats.thesauri.reader import THESAURUS_FORMATS, read_thesaurus
from orepipe.miners.core import checks
from orepipe.miners.thesaurus.settings import (
    DEFAULT_K,
    DEFAULT_SEARCH_LIMIT,
    METHODS,
    Settings,
    compared,
)

if TYPE_CHECKING:
    from orepipe.miners.thesaurus.problem import Proposal

_RDF = ("skos", "turtle")
_THESAURUS_USAGE = [
    only("--wordnet-labels", "--thesaurus-from wordnet"),
    only("--skos-labels, --language", "--thesaurus-from skos|turtle"),
]


def _choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def _model(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    if name and (name == "-" or os.path.isfile(name)):
        raise click.BadParameter(f"{name} is a file, not a model; name it before --vectors")
    return name


@subcommand(
    reads=SET_FORMATS,
    writes=("jsonl", "csv", "tsv", *_RDF, "table"),
    files="[FEATURES]...",
    usage=[
        only("-k", "--method knn, --evaluate"),
        never("-k", "--method vote|concept"),
        only("--search-limit", "--method concept, --evaluate"),
        never("--search-limit", "--method vote|knn"),
        never("--vectors", "--method concept|knn"),
        only("--to table", "--evaluate"),
        never("--explain, --to skos|turtle", "--evaluate"),
        only("--base-iri", "--to skos|turtle"),
        *SET_KEYS,
    ],
    results=rb'\{"id":.*"scores":.*"because":|id.label.score.|\{"method":.*"f1":|method.k.',
    example="orepipe thesaurus-extend --thesaurus samples/wildlife/thesaurus.csv \\\n"
    "    samples/wildlife/features.jsonl",
)
@click.option(
    "--thesaurus",
    "paths_of_thesauri",
    required=True,
    multiple=True,
    type=click.Path(exists=True),
    help="JSONL, CSV, TSV, SKOS or a WordNet folder. May be repeated.",
)
@click.option(
    "--method",
    type=_choice(*METHODS),
    help="vote is the most accurate; concept and knn are Ikeda et al.'s.  [default: vote]",
)
@click.option(
    "-k", type=POSITIVE_COUNT, metavar="N", help=f"Neighbours for knn.  [default: {DEFAULT_K}]"
)
@click.option(
    "--vectors",
    is_flag=False,
    flag_value="",
    callback=_model,
    metavar="[MODEL]",
    help="Let vote use a pretrained model's embeddings: a Hugging Face name or a folder. "
    "Needs the models extra.  [default: one for the words' language]",
)
@click.option("--min-score", type=SHARE, default="0", help="Leave out labels that score less.")
@click.option(
    "--evaluate",
    "folds",
    type=Checked(checks.FOLDS),
    metavar="FOLDS",
    help="Instead, cross-validate every method, or the one named.",
)
@click.option(
    "--explain",
    type=COUNT,
    metavar="N",
    help="Most neighbours and features to show.  [default: 5 for vote, else all]",
)
@click.option(
    "--search-limit",
    type=Checked(checks.SEARCH_LIMIT),
    metavar="STEPS",
    default=DEFAULT_SEARCH_LIMIT,
    help=f"What concept may spend on one word.  [default: {DEFAULT_SEARCH_LIMIT:,}]",
)
@click.option("--fold", is_flag=True, help="Match words whatever their case and Unicode form.")
@click.option(
    "--thesaurus-from",
    "format",
    type=_choice(*THESAURUS_FORMATS.extensions),
    help="The format of the thesauri.  [default: by extension]",
)
@click.option(
    "--wordnet-labels",
    type=_choice("lexname", "synset"),
    default="lexname",
    help="noun.animal, or dog.n.01.  [default: lexname]",
)
@click.option(
    "--skos-labels",
    type=_choice("concept", "broader"),
    help="A word's own concept, or the broader ones.  [default: what the vocabulary has more of]",
)
@click.option("--language", metavar="TAG", help="Read only the SKOS labels in this language.")
@click.option(
    "--base-iri",
    metavar="IRI",
    default="urn:orepipe:",
    help="How the IRIs of new SKOS concepts start.  [default: urn:orepipe:]",
)
@key_option("id", "a set's word")
@key_option("items", "its features")
def thesaurus_extend(
    run: Run,
    paths_of_thesauri: tuple[str, ...],
    method: str | None,
    k: int | None,
    vectors: str | None,
    min_score: Fraction,
    folds: int | None,
    explain: int | None,
    search_limit: int,
    fold: bool,
    base_iri: str,
    id_key: str | None,
    items_key: str | None,
    **reading: Any,
) -> None:
    """Propose labels for the words that a thesaurus lacks, and say why.

    Reads sets, each a word with its features, as word-features writes them. All of them are held
    in memory. --to skos (RDF/XML) and turtle are for proposals, and --to table is for --evaluate.
    """
    from orepipe.formats.thesauri.proposals import evaluation_lines, proposal_lines
    from orepipe.miners.thesaurus.extension import Extension

    sources = [
        list_source(run, path, THESAURUS_FORMATS) for path in dict.fromkeys(paths_of_thesauri)
    ]
    formats = [
        "wordnet" if os.path.isdir(each.path) else reading["format"] or each.format
        for each in sources
    ]
    check_usage(_THESAURUS_USAGE, {"--thesaurus-from": lambda: formats})
    thesauri = {source.name: read_thesaurus(source, **reading) for source in sources}
    sets = read_sets(run.sources(), id_key=id_key, items_key=items_key, ids=True, weights=True)
    run.count("words", len(sets))
    entries = {name: thesaurus.labels for name, thesaurus in thesauri.items()}
    extension = Extension(sets, entries, run.runner, fold)
    for hint in extension.hints():
        run.note(hint)
    if vectors is not None:
        extension.add_vectors(vectors, partial(run.count, "embedded"))

    several = len(paths_of_thesauri) > 1
    lines: Iterable[bytes]
    if folds:
        methods = [replace(each, search_limit=search_limit) for each in compared(method, k)]
        evaluations = extension.evaluations(folds, methods, float(min_score))
        for name in extension.glossaries():
            run.note(
                f"{name} lacks most of the words, and many of them may belong nowhere in it: "
                "judge its proposals by `expected` and `nowhere`, not by the known words' precision"
            )
        lines = evaluation_lines(evaluations, run.to, several)
    else:
        settings = Settings(method or METHODS[0], k or DEFAULT_K, search_limit, explain)
        proposals = _counted(run, extension.proposals(settings, float(min_score)))
        if run.to in _RDF:
            from orepipe.formats.thesauri.skos_output import skos_document

            lines = [
                skos_document(proposals, thesauri, sets.ids or (), base_iri, run.to == "turtle")
            ]
        else:
            lines = proposal_lines(proposals, run.to, several)
    for line in lines:
        run.write(line)


def _counted(run: Run, proposals: Iterable[tuple[str, Proposal]]) -> Iterator[tuple[str, Proposal]]:
    for name, proposal in proposals:
        run.count("labelled" if proposal.labels else "left unlabelled")
        if not proposal.exact:
            run.count("inexact")
        yield name, proposal
