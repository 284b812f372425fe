"""A thesaurus that covers a small part of the words, of which the rest mostly belong nowhere."""

import random
from array import array
from statistics import mean

import numpy as np
import pytest

from orepipe.miners.thesaurus import Settings, evaluate, extend, extend_several
from orepipe.miners.thesaurus.sparse import transposed
from orepipe.miners.thesaurus.vote.dense import matrix_of
from orepipe.miners.thesaurus.vote.lift import company


def corpus(topics, listed, size=30):
    """Words of topics with features of their own. The glossary has half of the first few topics."""
    draw = random.Random(topics + listed)
    features, truth, glossary = {}, {}, {}
    for topic in range(topics):
        for member in range(size):
            word = "".join(draw.choices("abcdefghijklmnop", k=8))
            features[word] = [f"sign{topic}.{each}" for each in draw.sample(range(10), 3)]
            features[word] += [f"noise{draw.randrange(40)}" for _ in range(6)]
            truth[word] = f"topic{topic}"
            if topic < listed and member % 2:
                glossary[word] = truth[word]
    return features, truth, glossary


@pytest.mark.parametrize("method", ["vote", "knn", "concept"])
@pytest.mark.parametrize("listed", [1, 4])
def test_words_that_belong_nowhere_get_no_label(method, listed):
    features, truth, glossary = corpus(20, listed)
    found = {True: [], False: []}
    for each in extend(features, glossary, method):
        belongs = truth[each.word] in glossary.values()
        found[belongs].append(each.labels[:1] == [truth[each.word]] if belongs else each.labels)
        assert belongs or max(each.scores, default=0) < 0.5
        assert bool(each.labels) == bool(each.neighbours)
        assert list(each.scores) == sorted(each.scores, reverse=True)
    assert mean(found[True]) > (0.5 if method == "concept" else 0.85)
    assert mean(map(bool, found[False])) < 0.03


def test_a_small_thesaurus_in_which_every_word_belongs_still_labels_them():
    features, truth, glossary = corpus(6, 6, size=100)
    proposals = extend(features, dict(list(glossary.items())[::5]))
    assert mean(each.labels[:1] == [truth[each.word]] for each in proposals) > 0.9


@pytest.mark.parametrize("step", [2, 10])
def test_unknown_words_that_are_spelt_otherwise_can_belong(step):
    features, truth, _ = corpus(6, 6, size=60)
    names = {word: f"known{n}" if n % step else f"{n}カタカナ" for n, word in enumerate(features)}
    thesaurus = {name: truth[word] for word, name in names.items() if name.isascii()}
    proposals = extend({names[word]: each for word, each in features.items()}, thesaurus)
    assert mean(max(each.scores, default=0) for each in proposals) > 0.7


def ending_scores(ending, sharers):
    """Of two words with the same weak features, the first ends as so many known words do."""
    features, truth, glossary = corpus(40, 4, size=12)
    # The other classes have telling endings, so endings are trusted.
    names = {word: word + truth[word][-1] * 4 for word in glossary if truth[word] != "topic0"}
    first = [word for word in glossary if word not in names]
    names |= {word: word + ending for word in first[:sharers]}
    features = {names.get(word, word): each for word, each in features.items()}
    weak = [features[names[first[0]]][0], "noise1", "noise2", "sign9.1", "sign8.1"]
    features |= {"xyz" + ending: weak, "xyzw": weak}
    found = extend(features, {names.get(word, word): each for word, each in glossary.items()})
    return [dict(zip(it.labels, it.scores, strict=True)).get("topic0", 0) for it in found[-2:]]


@pytest.mark.parametrize("letter", ["8", "q", "ж"])
def test_one_last_letter_of_one_known_word_is_hardly_evidence(letter):
    alike, other = ending_scores(letter, 1)
    assert alike - other < 0.1


@pytest.mark.parametrize("ending", ["鳥", "새", "qrst"])
def test_an_ending_counts_by_the_known_words_that_have_it(ending):
    (one, other), (five, _) = ending_scores(ending, 1), ending_scores(ending, 5)
    assert other < one < five and five > 0.6


@pytest.mark.parametrize("method", ["vote", "knn"])
def test_each_thesaurus_gets_what_it_would_alone(method):
    features, truth, glossary = corpus(10, 2)
    thesauri = {"whole": truth, "most": dict(list(truth.items())[5:]), "glossary": glossary}
    alone = {name: extend(features, each, method) for name, each in thesauri.items()}
    assert extend_several(features, thesauri, Settings(method)) == alone


def test_evaluation_tells_of_the_words_that_belong_nowhere():
    features, _, glossary = corpus(20, 4)
    [vote] = evaluate(features, glossary, 5, [Settings("vote")])
    firsts = [each.scores[0] for each in extend(features, glossary) if each.labels]
    assert vote.expected == pytest.approx(mean(firsts), abs=1e-4)
    assert vote.nowhere < 0.1
    # With no other words about, knn takes every word to belong.
    [knn] = evaluate({word: features[word] for word in glossary}, glossary, 5, [Settings("knn")])
    assert (knn.nowhere, knn.expected) == (1, None)


def test_one_label_cannot_be_hidden():
    features, _, glossary = corpus(5, 1)
    assert evaluate(features, glossary, 3, [Settings("vote")])[0].nowhere is None


@pytest.mark.parametrize("seed", range(10))
def test_company_is_the_sum_over_the_other_words(seed):
    draw = np.random.default_rng(seed)
    cues, masses = (draw.random((12, n)) * (draw.random((12, n)) < 0.4) for n in (7, 3))
    discounts = draw.random(7)
    sparse = [matrix_of(*each.nonzero(), each[each > 0], *each.shape) for each in (cues, masses)]
    words, labels = (
        draw.integers(12, size=20, dtype=np.intc),
        draw.integers(3, size=20, dtype=np.intc),
    )
    order = array("q", np.argsort(labels).tolist())
    members, owns = transposed(sparse[1]), masses[words, labels]
    shared = cues * discounts @ cues.T
    np.fill_diagonal(shared, 0)
    found = company(sparse[0], discounts, members, words, labels, owns, order)
    assert list(found) == pytest.approx((shared @ masses)[words, labels])
