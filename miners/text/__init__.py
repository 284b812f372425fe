"""Sentences, words, entities and the contexts of words, in English and Japanese."""

from collections.abc import Iterable, Mapping

from orepipe.miners.core import checks

__all__ = ["entities", "sentences", "word_features"]


def sentences(text: str) -> list[list[str]]:
    """Each sentence's tokens, as they are spelt.

    >>> sentences("Dr. Ito left. We stayed.")
    [['Dr.', 'Ito', 'left', '.'], ['We', 'stayed', '.']]
    """
    from orepipe.miners.text.tokens import tokenise

    text = checks.string(text, "text")
    tokens = tokenise(text)
    spellings = [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]
    return [spellings[first:last] for first, last in tokens.sentences]


def entities(text: str, tagger: str = "builtin") -> list[tuple[str, str]]:
    """Each entity's spelling and type. The tagger may also be "spacy:MODEL".

    >>> entities("Ann Lee founded Zenith Ltd in 1990.")
    [('Ann Lee', 'PER'), ('Zenith Ltd', 'ORG'), ('1990', 'DATE')]
    """
    from orepipe.miners.text.document import Document
    from orepipe.miners.text.tagging import Tagger, tag

    [found] = tag(Tagger(tagger), [Document("1", checks.string(text, "text"))])
    return [(text[start:end], type) for start, end, type in found]


def word_features(
    texts: Iterable[str],
    *,
    features: str | None = None,
    ngram: int = 2,
    parser: str | None = None,
    lemma: bool = False,
    terms: Iterable[str] = (),
    phrases: bool = False,
    min_count: int = 1,
    min_feature_count: int = 1,
    content_words: bool = False,
    jobs: int | None = None,
) -> dict[str, dict[str, int]]:
    """Each word's contexts, with their counts. The options are those of `orepipe word-features`.

    >>> word_features(["Robins sing. Wrens sing."])["sing"]
    {'_ .': 2, 'robins _': 1, 'wrens _': 1}
    """
    from orepipe.miners.parallel.tasks import Runner
    from orepipe.miners.text.document import as_documents
    from orepipe.miners.text.features.counting import ContextCounts
    from orepipe.miners.text.features.streams import Recipe

    checks.flags(content_words=content_words)
    min_count = checks.POSITIVE_COUNT(min_count, "min_count")
    min_feature_count = checks.POSITIVE_COUNT(min_feature_count, "min_feature_count")
    # A thesaurus, as `extend` takes it, has its words as keys.
    listed = checks.collection(
        list(terms) if isinstance(terms, Mapping) else terms, "terms", "terms"
    )
    recipe = Recipe.of(features, ngram, parser, lemma, checks.texts(listed, "terms"), phrases)
    counts = ContextCounts(as_documents(texts, "texts"), recipe, Runner(jobs))
    return {
        word: contexts
        for batch in counts.by_word(min_count, min_feature_count, content_words)
        for word, contexts in batch.spelt(counts.names)
    }
