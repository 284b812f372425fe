"""Finds the entities of documents, with the tagger that the user names."""

from collections.abc import Sequence
from dataclasses import dataclass

from orepipe.miners.core import checks
from orepipe.miners.core.errors import DataError
from orepipe.miners.text import spacy_models
from orepipe.miners.text.borders import mended
from orepipe.miners.text.document import Document, Entity
from orepipe.miners.text.entity_types import entity_type
from orepipe.miners.text.tokens import tokenise

# Raise this with any change to rules/, borders or the tokeniser: users' cached tags go stale.
RULES_VERSION = 8


@dataclass(frozen=True)
class Tagger:
    """Named given, builtin, spacy:MODEL, or auto: the given ones mended, or else the built-in."""

    name: str = "auto"

    def __post_init__(self) -> None:
        name = checks.instance(self.name, "tagger", str)
        if name.lower() not in ("auto", "given", "builtin") and not self.model:
            raise checks.wrong("tagger", "auto, given, builtin or spacy:MODEL", name)

    @property
    def model(self) -> str:
        return spacy_models.model_of(self.name)

    @property
    def version(self) -> str:
        """Differs between any two taggers that may tag differently."""
        if self.model:
            digest = spacy_models.digest(spacy_models.pipeline(self.model, "ner"))
            return f"{self.name} {digest} {RULES_VERSION}"
        return f"{self.name} {RULES_VERSION}"

    @property
    def takes_given(self) -> bool:
        """Whether a document's own entities are used, if it has any."""
        return self.name.lower() in ("auto", "given")


def tag(tagger: Tagger, documents: Sequence[Document]) -> list[list[Entity]]:
    """Each document's entities, in order. This is a task for `Runner.map`, and holds the GIL."""
    if tagger.model:
        return _by_spacy(tagger.model, documents)
    return [_without_model(tagger, document) for document in documents]


def _without_model(tagger: Tagger, document: Document) -> list[Entity]:
    if tagger.takes_given and document.entities is not None:
        given = [Entity(start, end, entity_type(type)) for start, end, type in document.entities]
        return given if tagger.name.lower() == "given" else mended(document.text, given)
    if tagger.name.lower() == "given":
        raise DataError(
            f'the document {document.id} has no "entities"', "choose the tagger auto or builtin"
        )
    tokens = tokenise(document.text, document.sentences)
    if tokens.japanese:
        from orepipe.miners.text.rules.japanese_names import japanese_entities

        return japanese_entities(document.text, tokens)
    from orepipe.miners.text.rules.english_types import english_entities

    return english_entities(document.text, tokens)


def _by_spacy(model: str, documents: Sequence[Document]) -> list[list[Entity]]:
    entities: list[list[Entity]] = [[] for _ in documents]
    nlp = spacy_models.pipeline(model, "ner")
    for piece, (index, offset) in spacy_models.analysed(nlp, documents):
        for span in piece.ents:
            # "the Bank of Japan's" is the same entity as "Bank of Japan".
            words = [token for token in span if not token.is_space]
            words = words[len(words) > 1 and words[0].lower_ == "the" :]
            words = words[: -1 if len(words) > 1 and words[-1].text in ("'s", "’s") else None]
            if words:
                start, end = words[0].idx, words[-1].idx + len(words[-1])
                entities[index].append(
                    Entity(offset + start, offset + end, entity_type(span.label_))
                )
    return [mended(each.text, found) for each, found in zip(documents, entities, strict=True)]
