"""The words' vectors, from a pretrained model of sentence-transformers."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.text.models import Model, language_of

ENGLISH_MODEL = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WORDS_AT_ONCE = 256
# So many words, from all over the input, decide its language.
LANGUAGE_SAMPLE = 400


def embeddings(
    words: Sequence[str], name: str, on_embedded: Callable[[int], None]
) -> NDArray[np.float32]:
    """A row of unit length for each word. With no `name`, the words' language chooses the model."""
    sample = list(words[:: 1 + len(words) // LANGUAGE_SAMPLE])
    model = Model(name or (ENGLISH_MODEL if language_of(sample) == "en" else MULTILINGUAL_MODEL))
    if name:
        model.check_language(sample, "give --vectors no model, or one that knows the language")
    embedder = model.embedder()
    # A batch is padded to its longest word.
    order = sorted(range(len(words)), key=lambda word: len(words[word]))
    parts = []
    for at in range(0, len(order), WORDS_AT_ONCE):
        batch = [words[word] for word in order[at : at + WORDS_AT_ONCE]]
        parts.append(
            embedder.encode(
                batch, batch_size=64, normalize_embeddings=True, show_progress_bar=False
            )
        )
        on_embedded(len(batch))
    vectors = np.concatenate(parts).astype(np.float32)[np.argsort(order)]
    if not np.isfinite(vectors).all():
        raise OrepipeError(
            f"the model {model.name!r} gives vectors that are not numbers", "choose another"
        )
    return vectors
