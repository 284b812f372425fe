"""`orepipe word-features`: documents to words with their contexts."""

import click

from orepipe.cli.command import subcommand
from orepipe.cli.lists import list_source
from orepipe.cli.options import POSITIVE_COUNT, Checked, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import never, only
from orepipe.formats.text.documents import DOCUMENT_FORMATS, read_documents
from orepipe.miners.core import checks


@subcommand(
    reads=DOCUMENT_FORMATS,
    files="[PATH]...",
    usage=[never("--ngram", "--parser"), only("--id-key, --text-key", "--from jsonl|csv")],
    results=rb'\{"id":"[^"]*","items":\{',
    example="orepipe word-features samples/texts/en --lemma --min-count 3",
)
@click.option(
    "--features",
    "kind",
    type=click.Choice(["ngram", "dependency", "case-frame"], case_sensitive=False),
    help="The kind of context.  [default: ngram, or dependency with --parser]",
)
@click.option(
    "--ngram",
    type=Checked(checks.NGRAM),
    metavar="N",
    default=2,
    help="Longest n-gram, the word included: 2 to 5.  [default: 2]",
)
@click.option(
    "--parser", metavar="spacy:MODEL", help="Such as spacy:en_core_web_sm, spacy:ja_ginza."
)
@click.option("--lemma", is_flag=True, help="Use dictionary forms: mice is mouse.")
@click.option(
    "--terms",
    "term_files",
    multiple=True,
    type=click.Path(exists=True),
    metavar="FILE",
    help="A thesaurus or a list, whose entries are found whole and spelt as it spells them.",
)
@click.option("--phrases", is_flag=True, help="Find multi-word terms, such as bone marrow, too.")
@click.option(
    "--min-count",
    type=POSITIVE_COUNT,
    metavar="N",
    default=1,
    help="Least number of times that a word occurs.  [default: 1]",
)
@click.option(
    "--min-feature-count",
    type=POSITIVE_COUNT,
    metavar="N",
    default=1,
    help="Least number of times that a word has a context.  [default: 1]",
)
@click.option("--content-words", is_flag=True, help="Write no set for words such as the and of.")
@key_option("id", "a document's id", "id")
@key_option("text", "a document's text", "text")
def word_features(
    run: Run,
    kind: str | None,
    ngram: int,
    parser: str | None,
    lemma: bool,
    term_files: tuple[str, ...],
    phrases: bool,
    min_count: int,
    min_feature_count: int,
    content_words: bool,
    id_key: str,
    text_key: str,
) -> None:
    """Describe each word by the contexts in which it occurs, for thesaurus-extend.

    Reads English or Japanese: JSONL of {"id","text"}, text files, or folders. Writes one set per
    word, such as {"id":"robin","items":{"_ sings":3}}. Memory holds each different n-gram once,
    and only with --phrases the text.
    """
    from orepipe.formats.sets.word_sets import context_names, set_lines
    from orepipe.formats.thesauri.terms import TERM_FORMATS, read_terms
    from orepipe.miners.text.features.counting import ContextCounts
    from orepipe.miners.text.features.streams import Recipe

    terms = [
        term for path in term_files for term in read_terms(list_source(run, path, TERM_FORMATS))
    ]
    recipe = Recipe.of(kind, ngram, parser, lemma, terms, phrases)
    documents = run.counted("documents", lambda source: read_documents(source, id_key, text_key))
    counts = ContextCounts(documents, recipe, run.runner)
    names = context_names(counts.names)
    for batch in counts.by_word(min_count, min_feature_count, content_words):
        run.write(set_lines(batch, names))
        run.count("words", len(batch.words))
