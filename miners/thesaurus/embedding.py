"""The words' vectors, from pretrained models of sentence-transformers."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.text.inference import BATCH_TOKENS, in_batches
from orepipe.miners.text.models import Model, language_of

# The default models, how many of their layers run (later ones mostly serve sentences), and their
# weights. The two English ones do as well as all twelve layers of the larger.
ENGLISH_MODELS = ("all-MiniLM-L6-v2", 6, 0.6), ("all-mpnet-base-v2", 3, 1)
MULTILINGUAL_MODELS = (("paraphrase-multilingual-MiniLM-L12-v2", 7, 1),)
# So many words, from all over the input, decide its language.
LANGUAGE_SAMPLE = 400

Vectors = NDArray[np.float32]


class _Embedder(NamedTuple):
    embed: Callable[[list[str]], Vectors]
    tokenizer: Any
    network: Any  # a model of static vectors has none
    weight: float = 1


def embeddings(
    words: Sequence[str], name: str, threads: int, on_embedded: Callable[[int], None]
) -> Vectors:
    """A row for each word. With no `name`, the words' language chooses the models."""
    sample = list(words[:: 1 + len(words) // LANGUAGE_SAMPLE])
    defaults = ENGLISH_MODELS if language_of(sample) == "en" else MULTILINGUAL_MODELS
    embedders = [_whole(name, sample)] if name else list(starmap(_first_layers, defaults))

    def embed(batch: list[int]) -> Vectors:
        texts = [words[word] for word in batch]
        return np.hstack([each.weight * _directions(each.embed(texts)) for each in embedders])

    lengths, pieces = _pieces(embedders[-1], words)
    # This sets the tokenizers up, which two threads cannot do at once.
    vectors = np.empty((len(words), embed([0]).shape[1]), np.float32)
    for batch, rows in in_batches(embed, lengths, threads):
        vectors[batch] = rows
        on_embedded(len(batch))
    vectors = np.hstack([vectors, _directions(pieces)])
    if not np.isfinite(vectors).all():
        raise OrepipeError(
            f"the model {name!r} gives vectors that are not numbers", "choose another"
        )
    return vectors


def _whole(name: str, sample: list[str]) -> _Embedder:
    model = Model(name)
    model.check_language(sample, "give --vectors no model, or one that knows the language")
    embedder = model.embedder()
    embed = partial(embedder.encode, batch_size=BATCH_TOKENS, show_progress_bar=False)
    return _Embedder(embed, embedder.tokenizer, getattr(embedder[0], "auto_model", None))


def _first_layers(name: str, layers: int, weight: float) -> _Embedder:
    """Sums the states of a word's own tokens, without the marks of a sentence's start and end."""
    model = Model(f"sentence-transformers/{name}")
    tokenizer, network = model.tokenizer(), model.encoder(layers).requires_grad_(False)
    options = {"padding": True, "truncation": True, "return_special_tokens_mask": True}

    def embed(texts: list[str]) -> Vectors:
        inputs = tokenizer(texts, return_tensors="pt", **options)
        is_own = 1 - inputs.pop("special_tokens_mask")
        return (network(**inputs).last_hidden_state.float() * is_own[..., None]).sum(dim=1).numpy()

    return _Embedder(embed, tokenizer, network, weight)


def _pieces(embedder: _Embedder, words: Sequence[str]) -> tuple[list[int], Vectors]:
    """Each word's number of tokens, and the sum of their vectors in the model's first layer.

    These cost nothing, and keep what the last layer blurs, such as the word's form.
    """
    _, tokenizer, network, _ = embedder
    try:
        table = network.get_input_embeddings().weight.detach()
    except (AttributeError, NotImplementedError):
        return [1] * len(words), np.empty((len(words), 0), np.float32)
    tokens = tokenizer(list(words), add_special_tokens=False, truncation=True)["input_ids"]
    sums = np.array([table[each].float().sum(dim=0).numpy() for each in tokens])
    return [len(each) + tokenizer.num_special_tokens_to_add() for each in tokens], sums


def _directions(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
