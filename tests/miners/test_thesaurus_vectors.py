"""vote with the words' vectors. The last tests run real models, and skip without the extra."""

import sys

import numpy as np
import pytest

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.thesaurus import Settings, embedding, evaluate, extend
from orepipe.miners.thesaurus.sparse import transposed
from orepipe.miners.thesaurus.vote import space
from orepipe.miners.thesaurus.vote.dense import entries_of, matrix_of
from tests.miners.text.test_models import ENGLISH, needs_extra

KINDS = {
    "bird": "robin eagle owl duck pigeon crow swan sparrow",
    "metal": "iron copper zinc silver gold tin nickel aluminium",
    "": "democracy tuesday sorrow algebra whisper motorway",
}


def random_space(seed, words=30, labels=4):
    draw = np.random.default_rng(seed)
    truths = draw.random((words, labels)) * (draw.random((words, labels)) < 0.3)
    masses = matrix_of(*truths.nonzero(), truths[truths > 0], words, labels)
    return space.Space.of(draw.normal(size=(words, 8)).astype(np.float32)), truths, masses


def dense(matrix):
    rows, columns, weights = entries_of(matrix)
    result = np.zeros((len(matrix), matrix.width))
    result[rows, columns] = weights
    return result


@pytest.mark.parametrize("seed", range(5))
def test_kernel_ridge_equals_a_fit_without_the_word(seed, monkeypatch):
    monkeypatch.setattr(space, "CELLS_AT_ONCE", 9000)
    made, truths, masses = random_space(seed)
    near, predicted = (dense(each.cues) for each in made.channels(masses, range(30)))
    kernel = np.exp(space.KERNEL_SHARPNESS * (made.vectors @ made.vectors.T - 1))
    for word in range(30):
        others = np.flatnonzero(truths.any(axis=1) & (np.arange(30) != word))
        gram = kernel[np.ix_(others, others)] + space.KERNEL_PENALTY * np.eye(len(others))
        expected = kernel[word, others] @ np.linalg.solve(gram, truths[others])
        assert predicted[word] == pytest.approx(expected.clip(0), abs=0.005)
        assert set(near[word].nonzero()[0]) == set(
            others[made.vectors[others] @ made.vectors[word] > 0]
        )


@pytest.mark.parametrize("seed", range(5))
def test_closeness_equals_a_fit_without_the_word(seed):
    made, truths, masses = random_space(seed)
    words = np.arange(30)
    found = made.closeness(
        made.label_weights(transposed(masses)), words, words % 4, truths[words, words % 4]
    )
    for word in words:
        inputs, outcomes = made.vectors[words != word], truths[words != word, word % 4]
        scatter = inputs.T @ inputs + space.LINEAR_PENALTY * np.eye(8)
        expected = made.vectors[word] @ np.linalg.solve(scatter, inputs.T @ outcomes)
        assert found[word] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("signal, labels", [(1, 5), (0, 5), (0, 200)])
def test_vectors_are_trusted_as_far_as_they_deserve(signal, labels, monkeypatch):
    draw = np.random.default_rng(0)
    truth = draw.integers(labels, size=400)
    vectors = signal * draw.normal(size=(labels, 32))[truth] + draw.normal(size=(400, 32))
    monkeypatch.setattr(embedding, "embeddings", lambda *_: vectors.astype(np.float32))
    monkeypatch.setattr(space, "LANDMARKS", 100)
    features = {f"w{word}": [] for word in range(400)}
    thesaurus = dict(zip(features, truth.tolist(), strict=True))
    [row] = evaluate(features, thesaurus, 3, [Settings("vote")], vectors=True)
    assert row.f1 > 0.95 if signal else row.precision < 1 / labels + 0.05
    proposals = extend(features, dict(list(thesaurus.items())[::2]), vectors=True)
    assert (max(max(each.scores, default=0) for each in proposals) > 0.5) == bool(signal)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(OrepipeError, match="needs the models extra"):
        extend({"a": ["x"], "b": ["x"]}, {"a": "label"}, vectors=True)


@needs_extra
def test_a_real_model_places_words_that_no_feature_tells_of():
    features = {word: ["the _"] for words in KINDS.values() for word in words.split()}
    thesaurus = {word: kind for kind in ("bird", "metal") for word in KINDS[kind].split()[:-1]}
    found = {each.word: each for each in extend(features, thesaurus, vectors=ENGLISH)}
    best = sorted(found.values(), key=lambda each: each.scores[:1])[-2:]
    assert {each.word: each.labels for each in best} == {
        "sparrow": ["bird"],
        "aluminium": ["metal"],
    }
    assert best[0].scores[0] > 0.9
    assert {thesaurus[word] for word in found["sparrow"].neighbours} == {"bird"}


@needs_extra
def test_the_language_chooses_the_default_model_and_is_checked_for_another():
    features = {word: ["_ が"] for word in "犬 猫 馬 鉄 銅 銀 牛".split()}
    thesaurus = dict.fromkeys("犬猫馬", "動物") | dict.fromkeys("鉄銅銀", "金属")
    with pytest.raises(OrepipeError, match=r"does not know Japanese.*--vectors"):
        extend(features, thesaurus, vectors=ENGLISH)
    assert extend(features, thesaurus, vectors=True)[0].labels[0] == "動物"
