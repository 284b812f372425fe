"""spaCy's pipelines, GiNZA among them, for entities and for dependency parses."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.text.document import Document
from orepipe.miners.text.japanese import LONGEST_PIECE

# A model is slow enough that small batches spread better over the cores.
BATCH_CHARACTERS = 32 << 10

# A pipeline's memory grows with its batch.
_PIECES_AT_ONCE = 64

_NOT_FOR_ENTITIES = """parser tagger morphologizer lemmatizer attribute_ruler senter
    compound_splitter bunsetu_recognizer""".split()

# Japanese pipelines hold a tokeniser of Sudachi's, which threads cannot share.
_this_thread = threading.local()


def model_of(name: str) -> str:
    """
    >>> model_of("spacy:ja_ginza"), model_of("builtin")
    ('ja_ginza', '')
    """
    library, _, model = name.partition(":")
    return model if library.lower() == "spacy" else ""


def pipeline(model: str, job: str) -> Any:
    """A package's name or a folder, for the job "ner" or "parser".

    A thread loads it once, and again if its files have changed: a worker can outlive a model.
    """
    loaded = vars(_this_thread).setdefault("pipelines", {})
    nlp, stamps = loaded.get((model, job), (None, None))
    if nlp is None or stamps != _stamps(nlp):
        nlp = _load(model, job)
        loaded[model, job] = nlp, _stamps(nlp)
    return nlp


def digest(nlp: Any) -> str:
    """Of a pipeline's files. Retraining changes these, but not the version that it states."""
    from hashlib import blake2b

    contents = blake2b(digest_size=16)
    for file in _files(nlp):
        contents.update(file.read_bytes())
    return contents.hexdigest()


def _stamps(nlp: Any) -> list[tuple[Any, int]]:
    return [(file, file.stat().st_ctime_ns) for file in _files(nlp)]


def _files(nlp: Any) -> list[Any]:
    return sorted(file for file in nlp.path.rglob("*") if file.is_file()) if nlp.path else []


def _load(model: str, job: str) -> Any:
    spacy = import_extra("spacy", "spacy")
    try:
        nlp = spacy.load(model, exclude=_NOT_FOR_ENTITIES if job == "ner" else ["ner"])
    except (OSError, ValueError, ImportError) as error:
        raise OrepipeError(
            f"the spaCy model {model!r} does not load ({str(error).splitlines()[0]})",
            "install it, as with python -m spacy download en_core_web_sm or pip install ja-ginza",
        ) from None
    gives = "doc.ents" if job == "ner" else "token.dep"
    if not any(gives in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names):
        raise OrepipeError(f"the spaCy model {model!r} has no {job} component", "choose another")
    for name, component in nlp.pipeline:
        # A shared encoder whose listeners were all left out would run for nothing.
        if hasattr(component, "listening_components") and not component.listening_components:
            nlp.disable_pipe(name)
    return nlp


def analysed(nlp: Any, documents: Sequence[Document]) -> Iterator[tuple[Any, tuple[int, int]]]:
    """spaCy's reading of each piece of the documents, with the document's index and the offset."""
    pieces = (
        # Models read a hard wrap as a boundary. A space in its place keeps the offsets.
        (document.text[start:end].replace("\n", " "), (index, start))
        for index, document in enumerate(documents)
        for start, end in _pieces(document.text)
    )
    return nlp.pipe(pieces, as_tuples=True, batch_size=_PIECES_AT_ONCE)


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    """Paragraphs, with long ones cut after a sentence, or failing that after a word."""
    start = 0
    while start < len(text):
        limit = start + LONGEST_PIECE
        end = text.find("\n\n", start, limit) + 2
        if end == 1 and limit < len(text):
            end = max(text.rfind(stop, start, limit) for stop in (". ", ".\n", "。")) + 1
            end = end or text.rfind(" ", start, limit) + 1 or limit
        elif end == 1:
            end = len(text)
        yield start, end
        start = end
