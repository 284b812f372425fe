"""The quick ways to run a model give what the plain ways do. These skip without the extra."""

import gc
import random

import numpy as np
import pytest

from orepipe.miners.text import inference
from orepipe.miners.text.models import Model
from orepipe.miners.thesaurus.embedding import ENGLISH_MODELS, embeddings
from tests.miners.text.test_models import ENGLISH, needs_extra

pytestmark = needs_extra


def test_each_text_is_in_one_batch_of_bounded_size():
    lengths = random.Random(1).choices([0, 3, 4, 50, 600], k=400)
    done = list(inference.in_batches(len, lengths, 2))
    assert sorted(text for batch, _ in done for text in batch) == list(range(400))
    for batch, size in done:
        assert size == len(batch)
        assert size == 1 or size * max(lengths[text] for text in batch) <= inference.BATCH_TOKENS


def test_each_word_gets_its_own_vector(monkeypatch):
    monkeypatch.setattr(inference, "BATCH_TOKENS", 8)
    words = ["heart attack", "owl", "antidisestablishmentarianism", "tin", "", "x " * 600]
    plain = Model(ENGLISH).embedder().encode(words, normalize_embeddings=True)
    whole, pieces = np.hsplit(embeddings(words, ENGLISH, 2, lambda _: None), 2)
    assert whole == pytest.approx(plain, abs=0.01)
    assert np.linalg.norm(pieces, axis=1) == pytest.approx([1, 1, 1, 1, 0, 1], abs=1e-4)


def test_the_default_models_stop_early_and_sum_a_words_own_tokens():
    words = ["heart attack", "owl", "the", "x " * 600, ""]
    small, large, _ = np.hsplit(embeddings(words, "", 2, lambda _: None), [384, 384 + 768])
    for found, (name, layers, weight) in zip((small, large), ENGLISH_MODELS, strict=True):
        model = Model(f"sentence-transformers/{name}")
        whole = model.encoder(model.config().num_hidden_layers).requires_grad_(False)
        for row, word in zip(found[:3], words, strict=False):
            states = whole(
                **model.tokenizer()(word, return_tensors="pt"), output_hidden_states=True
            )
            plain = states.hidden_states[layers][0, 1:-1].float().mean(dim=0).numpy()
            assert row == pytest.approx(weight * plain / np.linalg.norm(plain), abs=0.01)
    assert gc.isenabled()


def test_the_pieces_of_a_phrase_are_those_of_its_words():
    pieces = embeddings(["red fox", "fox red", "red owl"], ENGLISH, 1, lambda _: None)[:, 384:]
    assert pieces[0] == pytest.approx(pieces[1])
    assert pieces[0] @ pieces[2] < 0.9


def test_a_model_of_static_vectors(tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.models import StaticEmbedding

    layer = StaticEmbedding(Model(ENGLISH).tokenizer(), embedding_dim=4)
    SentenceTransformer(modules=[layer]).save(str(tmp_path), create_model_card=False)
    assert embeddings(["red", "fox"], str(tmp_path), 2, lambda _: None).shape == (2, 4)
