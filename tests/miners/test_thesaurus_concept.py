"""The concept method and its baseline, against their definitions."""

import random
from fractions import Fraction
from itertools import combinations

import pytest

from orepipe.miners.thesaurus import Settings, evaluate, extend, extend_several


def jaccard(one, other):
    return Fraction(len(one & other), len(one | other))


def random_case(seed, words, features, labels):
    draw = random.Random(seed)
    density, known = draw.uniform(0.2, 0.8), draw.uniform(0.3, 0.9)
    context = {
        f"w{word}": {f"f{each}" for each in range(features) if draw.random() < density}
        for word in range(words)
    }
    thesaurus = {
        word: set(draw.sample("abcdefg"[:labels], draw.randint(1, min(labels, 4))))
        for word in context
        if word == "w0" or draw.random() < known
    }
    return {word: sorted(each) for word, each in context.items()}, thesaurus


def scored_concepts(context, thesaurus):
    """(score, size, extent) of every concept with a non-empty intent and a known word."""
    rows = {word: frozenset(features) for word, features in context.items()}
    intents = set()
    for row in rows.values():
        intents |= {row} | {row & intent for intent in intents}
    for intent in intents - {frozenset()}:
        extent = {word for word, row in rows.items() if intent <= row}
        if known := [thesaurus[word] for word in extent if word in thesaurus]:
            pairs = [jaccard(*pair) for pair in combinations(known, 2)] or [1]
            yield Fraction(sum(pairs)) / len(pairs), len(extent), extent


@pytest.mark.parametrize(
    "cases, words, features, labels",
    [(150, 7, 4, 2), (120, 14, 7, 3), (60, 30, 5, 7), (25, 25, 11, 2), (5, 90, 9, 3)],
)
def test_concept_equals_brute_force(cases, words, features, labels):
    ties = mixed = 0
    for seed in range(cases):
        context, thesaurus = random_case(seed, words, features, labels)
        concepts = list(scored_concepts(context, thesaurus))
        proposals = extend(context, thesaurus, "concept", jobs=1)
        assert [each.word for each in proposals] == [w for w in context if w not in thesaurus]
        for proposal in proposals:
            candidates = [each for each in concepts if proposal.word in each[2]]
            best = max((each[:2] for each in candidates), default=(0, 0))
            winners = [each[2] for each in candidates if each[:2] == best]
            neighbours = set().union(*winners) & thesaurus.keys()
            assert set(proposal.neighbours) == neighbours, seed
            assert sorted(proposal.labels) == sorted(set().union(*map(thesaurus.get, neighbours)))
            assert proposal.scores == pytest.approx([best[0]] * len(proposal.labels), abs=1e-4)
            assert set(proposal.because) <= set(context[proposal.word])
            assert proposal.exact
            ties += len(winners) > 1
            mixed += 0 < best[0] < 1
    assert ties and mixed


def test_unknown_words_count_towards_the_size_of_an_extent():
    context = {"new": "ab", "cat": "a", "oak": "b", "stranger": "b"}
    context = {word: list(features) for word, features in context.items()}
    proposal = extend(context, {"cat": "animal", "oak": "tree"}, "concept")[0]
    assert (proposal.labels, proposal.because) == (["tree"], ["b"])


def test_a_word_that_runs_out_of_steps_is_flagged_and_still_labelled():
    context, thesaurus = random_case(4, 140, 9, 3)
    exact = extend(context, thesaurus, "concept")
    hurried = extend(context, thesaurus, "concept", search_limit=1)
    assert sum(not each.exact for each in hurried) > len(hurried) / 2
    for full, quick in zip(exact, hurried, strict=True):
        assert bool(full.labels) == bool(quick.labels)
        assert not quick.exact or quick == full


@pytest.mark.parametrize("k", [1, 3, 50])
def test_knn_equals_brute_force(k):
    for seed in range(40):
        context, thesaurus = random_case(seed, 40, 2 + seed, 5)
        for proposal in extend(context, thesaurus, "knn", k=k, jobs=1):
            own = set(context[proposal.word])
            sharing = [word for word in thesaurus if own & set(context[word])]
            nearest = sorted(sharing, key=lambda word: -jaccard(own, set(context[word])))[:k]
            assert proposal.neighbours == nearest
            assert set(proposal.labels) == set().union(*map(thesaurus.get, nearest))


@pytest.mark.parametrize("method", ["concept", "knn", "vote"])
def test_several_thesauri_give_what_each_gives_alone(method):
    context, first = random_case(1, 600, 6, 3)
    thesauri = {"first": first, "small": dict(list(first.items())[:9])}
    thesauri["other"] = random_case(2, 600, 6, 5)[1]
    together = extend_several(context, thesauri, Settings(method), jobs=2)
    for name, thesaurus in thesauri.items():
        assert together[name] == extend(context, thesaurus, method, jobs=1)


@pytest.mark.parametrize("method", ["concept", "knn", "vote"])
def test_evaluation_equals_hiding_each_fold_by_hand(method):
    context, thesaurus = random_case(3, 50, 9, 4)
    per_word = []
    for fold in range(3):
        hidden = {word for number, word in enumerate(context, 1) if number % 3 == fold}
        shown = {word: labels for word, labels in thesaurus.items() if word not in hidden}
        for proposal in extend(context, shown, method):
            if truth := thesaurus.get(proposal.word):
                hits = len(truth & set(proposal.labels))
                precision, recall = hits and hits / len(proposal.labels), hits / len(truth)
                f1 = hits and 2 * precision * recall / (precision + recall)
                per_word.append((precision, recall, f1))
    [found] = evaluate(context, thesaurus, 3, [Settings(method)])
    means = [sum(column) / len(thesaurus) for column in zip(*per_word, strict=True)]
    assert [found.precision, found.recall, found.f1] == pytest.approx(means, abs=1e-4)
    assert found.words == len(thesaurus)
