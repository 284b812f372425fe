"""The words' vectors, from a pretrained model of sentence-transformers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.text.inference import in_batches
from orepipe.miners.text.models import Model, language_of

ENGLISH_MODEL = "sentence-transformers/all-mpnet-base-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# So many words, from all over the input, decide its language.
LANGUAGE_SAMPLE = 400


def embeddings(
    words: Sequence[str], name: str, threads: int, on_embedded: Callable[[int], None]
) -> NDArray[np.float32]:
    """A row for each word. With no `name`, the words' language chooses the model."""
    sample = list(words[:: 1 + len(words) // LANGUAGE_SAMPLE])
    model = Model(name or (ENGLISH_MODEL if language_of(sample) == "en" else MULTILINGUAL_MODEL))
    if name:
        model.check_language(sample, "give --vectors no model, or one that knows the language")
    embedder = model.embedder()

    def embed(batch: list[int]) -> Any:
        texts = [words[word] for word in batch]
        return embedder.encode(
            texts, batch_size=len(texts), normalize_embeddings=True, show_progress_bar=False
        )

    lengths, pieces = _pieces(embedder, words)
    # This sets the tokenizer up, which two threads cannot do at once.
    vectors = np.empty((len(words), embed([0]).shape[1]), np.float32)
    for batch, rows in in_batches(embed, lengths, threads):
        vectors[batch] = rows
        on_embedded(len(batch))
    vectors = np.hstack([vectors, pieces])
    if not np.isfinite(vectors).all():
        raise OrepipeError(
            f"the model {model.name!r} gives vectors that are not numbers", "choose another"
        )
    return vectors


def _pieces(embedder: Any, words: Sequence[str]) -> tuple[list[int], NDArray[np.float32]]:
    """Each word's number of tokens, and the direction of their vectors in the model's first layer.

    These cost nothing, and keep what the last layer blurs, such as the word's form.
    """
    try:
        table = embedder[0].auto_model.get_input_embeddings().weight.detach()
    except (AttributeError, NotImplementedError):  # a model of static vectors has only one layer
        return [1] * len(words), np.empty((len(words), 0), np.float32)
    tokens = embedder.tokenizer(list(words), add_special_tokens=False, truncation=True)["input_ids"]
    sums = np.array([table[each].float().sum(dim=0).numpy() for each in tokens])
    marks = embedder.tokenizer.num_special_tokens_to_add()
    directions = sums / np.linalg.norm(sums, axis=1, keepdims=True).clip(1e-9)
    return [len(each) + marks for each in tokens], directions
