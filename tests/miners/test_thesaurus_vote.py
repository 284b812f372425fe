import math
import random

import numpy as np
import pytest

from orepipe.miners.core import logistic
from orepipe.miners.core.errors import DataError
from orepipe.miners.thesaurus import Settings, evaluate, extend

METHODS = ["concept", "knn", "vote"]


def planted(size, *, in_features, in_spelling, labels=6):
    """Words whose label shows in their features, in their last character, in both or in neither."""
    draw = random.Random(0)
    features, thesaurus = {}, {}
    for number in range(size):
        label = draw.randrange(labels)
        word = f"{number}{'鳥魚木山川花'[label if in_spelling else draw.randrange(6)]}"
        features[word] = {f"noise{draw.randrange(60)}": draw.randint(1, 9) for _ in range(6)}
        if in_features:
            features[word] |= {f"sign{label}.{draw.randrange(8)}": 3 for _ in range(2)}
        thesaurus[word] = f"label{label}"
    return features, thesaurus


def vote_score(features, thesaurus):
    return evaluate(features, thesaurus, 3, [Settings("vote")])[0]


@pytest.mark.parametrize("in_features, in_spelling", [(True, False), (False, True)])
def test_learns_which_evidence_to_trust(in_features, in_spelling):
    features, thesaurus = planted(400, in_features=in_features, in_spelling=in_spelling)
    assert vote_score(features, thesaurus).f1 > 0.95
    proposals = extend(features, dict(list(thesaurus.items())[:350]))
    for proposal in proposals:
        assert {thesaurus[each] for each in proposal.neighbours} <= set(proposal.labels)
        assert set(proposal.because) <= features[proposal.word].keys()
        assert (f"…{proposal.word[-1]}" in proposal.spelling) == in_spelling


def test_no_label_leaks_into_its_own_evidence():
    features, thesaurus = planted(900, in_features=False, in_spelling=False)
    assert vote_score(features, thesaurus).precision < 0.22  # chance is 1 in 6
    proposals = extend(features, dict(list(thesaurus.items())[:800]))
    assert all(score < 0.4 for each in proposals for score in each.scores)


def test_nor_where_there_are_more_labels_than_a_profile_keeps():
    features, thesaurus = planted(2000, in_features=False, in_spelling=False, labels=400)
    proposals = extend(features, dict(list(thesaurus.items())[:1900]))
    assert all(score < 0.05 for each in proposals for score in each.scores)


def test_a_thesaurus_with_one_word_for_each_label():
    features = {f"known{n}": [f"own{n}", f"common{n % 7}"] for n in range(300)}
    thesaurus = {word: word.upper() for word in features}
    [proposal] = extend(features | {"new": ["own5", "common5"]}, thesaurus)
    assert proposal.labels[0] == "KNOWN5"


def test_weights_decide_even_beyond_32_bits():
    features = {"cat": {"purrs": 1}, "dog": {"barks": 1}}
    features |= {"kit": {"purrs": 2**40, "barks": 2**32}, "pup": {"purrs": 2**32, "barks": 2**40}}
    proposals = extend(features, {"cat": "feline", "dog": "canine"})
    assert [each.labels[0] for each in proposals] == ["feline", "canine"]


def test_extreme_weights_give_scores_that_are_numbers():
    features = {"a": {"x": 1e300, "y": 5e-324}, "b": {"z": 5e-324}, "c": {"x": 5e-324, "y": 1e300}}
    features["b"]["x"] = 5e-324
    [proposal] = extend(features, {"a": "one", "b": "two"})
    assert proposal.labels[0] == "one" and 0 < proposal.scores[0] < 1


@pytest.mark.parametrize("method", METHODS)
def test_no_evidence_gives_no_labels(method):
    features = {"robin": ["sings"], "trout": ["swims"], "robins": ["glows"], "robinet": []}
    features |= {"zero": {"sings": 0}, "ember": ["glows"]}
    proposals = extend(features, {"robin": "bird", "trout": "fish"}, method)
    assert [list(each.labels) for each in proposals] == [[]] * 4


def test_a_feature_of_every_known_word_is_evidence_only_if_they_agree():
    features = {"robin": ["the"], "wren": ["the"], "new": ["the"]}
    assert extend(features, {"robin": "bird", "wren": "bird"})[0].labels == ["bird"]
    assert extend(features, {"robin": "bird", "wren": "fish"})[0].labels == []


def test_a_word_with_two_senses_gets_both():
    features = {f"bird{n}": ["sings", "flies"] for n in range(5)}
    features |= {f"tool{n}": ["lifts", "rusts"] for n in range(5)}
    thesaurus = {word: word[:4] for word in features}
    [crane] = extend(features | {"crane": ["sings", "flies", "lifts", "rusts"]}, thesaurus)
    assert sorted(crane.labels) == ["bird", "tool"]


@pytest.mark.parametrize(
    "theirs, ours, shown",
    [
        ("Robin", "robin", "it has 'Robin' where the features have 'robin'; ignore"),
        ("cafe\u0301", "caf\xe9", r"it has 'cafe\u0301' where the features have 'caf\xe9'; ignore"),
        ("oak", "robin", "it has 'oak', and the features have 'robin'"),
    ],
)
def test_no_shared_word_shows_one_from_each_side(theirs, ours, shown):
    features = {ours: ["x"], "new": ["x"]}
    with pytest.raises(DataError) as raised:
        extend(features, {theirs: "label"})
    assert shown in str(raised.value)
    if "ignore" in shown:
        assert extend(features, {theirs: "label"}, fold=True)[0].neighbours == [ours]


@pytest.mark.parametrize("weight", [-1, math.nan, math.inf])
def test_refuses_a_weight_that_is_no_count(weight):
    with pytest.raises(ValueError, match="weight"):
        extend({"a": {"x": 1}, "b": {"x": weight}}, {"a": "label"})


def test_the_regression_finds_the_weights_and_respects_floors():
    draw = np.random.default_rng(0)
    inputs, true = draw.normal(size=(20_000, 3)), np.array([1.5, -2, 0.5])
    outcomes = (draw.random(20_000) < logistic.chances(inputs, true)).astype(float)
    free = logistic.fit(inputs, outcomes, np.full(3, 4.0), np.full(3, -np.inf))
    assert free == pytest.approx(true, abs=0.08)
    floored = logistic.fit(inputs, outcomes, np.full(3, 4.0), np.zeros(3))
    assert floored[1] == 0 and floored[0] > floored[2] > 0
