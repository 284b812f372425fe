"""The index, the query learners, and what they save."""

import math
import random

import numpy as np
import pytest

from orepipe.formats.extraction.index import Index
from orepipe.miners.extraction import Document, extract
from orepipe.miners.extraction.bags import BagMaker
from orepipe.miners.extraction.learners import okapi, rocchio, slipper, svm
from orepipe.miners.extraction.repository import all_of
from orepipe.miners.extraction.selection import Selector
from orepipe.miners.extraction.training import Training
from tests.planted import new_name, tagged

TOPICS = {"code": "software linux server compiler", "cars": "engine diesel wheels factory"}


def filler(chance, words):
    return chance.sample(words, 8)


def news(seed=0):
    """One document in ten states a record, on one of two topics. All share the filler words."""
    chance = random.Random(seed)
    words = [new_name(chance).lower() for _ in range(60)]
    documents, facts = [], {topic: [] for topic in TOPICS}
    for number in range(600):
        topic = chance.choice(list(TOPICS))
        pair = new_name(chance), new_name(chance)
        about = " ".join(filler(chance, words) + chance.sample(TOPICS[topic].split(), 3))
        verb = "is based in" if number % 10 == 0 else chance.choice(["sued", "likes", "left"])
        documents.append(tagged(number, f"[{pair[0]} ORG] {verb} [{pair[1]} LOC]. On {about}."))
        if number % 10 == 0:
            facts[topic].append(pair)
    return documents, facts


def bags_of(texts):
    return BagMaker(texts.__getitem__).of(range(len(texts)))


def index_of(texts):
    index = Index()
    index.update(Document(text[:3], text) for text in texts)
    return index


def test_okapi_is_formula_4_with_a_half_added():
    chance = random.Random(1)
    texts = [" ".join(chance.sample("abcdefgh", 3)) for _ in range(30)]
    bags, R, N = bags_of(texts), 10, 30
    for word, value in zip(bags.words, okapi.selection_values(bags, np.arange(N) < R), strict=True):
        r, n = (sum(word in text for text in some) for some in (texts[:R], texts))
        odds = (r + 0.5) / (R - r + 0.5) / ((n - r + 0.5) / (N - n - R + r + 0.5))
        assert value == pytest.approx(max(r / R - (n - r) / (N - R), 0) * math.log(odds))


@pytest.mark.parametrize("learn", [slipper.learn, svm.learn])
def test_rule_learners_find_a_conjunction(learn):
    chance = random.Random(2)
    texts = [" ".join(chance.sample("abcdefghijkl", 4)) for _ in range(900)]
    relevant = np.array(["a" in text and "b" in text for text in texts])
    best = max(learn(bags_of(texts), relevant), key=lambda query: query.weight)
    assert sorted(best.terms) == ["a", "b"]


def test_rocchio_corrects_one_vector():
    learner, relevant = rocchio.Rocchio(), np.array([True, True, False, False])
    (first,) = learner.learn(bags_of(["a", "a", "b", "b"]), relevant)
    second = learner.learn(bags_of(["c", "c", "b", "b"]), relevant)
    assert first == (("a",), pytest.approx(rocchio.BETA))
    assert second == [(("c",), pytest.approx(1)), (("a",), pytest.approx(rocchio.ALPHA))]
    assert learner.vector["b"] == pytest.approx(-rocchio.GAMMA * (1 + rocchio.ALPHA))


@pytest.mark.parametrize("learner", ["okapi", "slipper", "svm"])
def test_the_two_lists_are_joined_with_and(learner):
    texts = ["based software"] * 21 + ["based diesel"] * 21 + ["sued software", "sued diesel"] * 21
    texts = [f"{text} {number}" for number, text in enumerate(texts)]
    selector = Selector(index_of(texts), BagMaker(texts.__getitem__), learner)
    training = Training([*range(20)], [*range(21, 41)], [*range(42, 82)])
    read = {*training.d1, *training.d2, *training.d3}
    chosen, queries = selector.choose(training, 1, read, {})
    assert chosen == [20]
    assert queries[0] == '"based" AND "software"'


@pytest.mark.parametrize("learner", ["okapi", "slipper", "rocchio", "svm", "random"])
def test_a_learner_beats_chance_within_its_allowance(learner):
    documents, facts = news()
    wanted = facts["code"] + facts["cars"]
    done = extract(documents, wanted[:5], max_docs="20%", select=learner)
    found = {each.record for each in done.records}
    assert (done.docs_read, done.docs_total) == (120, 600)
    assert found <= set(wanted)
    assert len(found) < 20 if learner == "random" else len(found) >= 50


def test_only_the_allowed_documents_are_tagged(monkeypatch):
    seen = set()

    def tag(tagger, documents):
        seen.update(each.id for each in documents)
        return [each.entities for each in documents]

    monkeypatch.setattr("orepipe.miners.extraction.reading.tag", tag)
    documents, facts = news()
    for limit in (1, 3, 50):
        seen.clear()
        assert extract(documents, facts["code"][:5], max_docs=limit).docs_read == limit == len(seen)


def test_a_new_pattern_is_tried_on_old_documents():
    lines = [
        "[Ax ORG] is based in [Oslo LOC]. From [Graz LOC] comes [Fi ORG].",
        "[Bo ORG] is based in [Lima LOC].",
        "[Du ORG] is based in [Nice LOC]. From [Nice LOC] comes [Du ORG].",
        "[Ek ORG] is based in [Bern LOC]. From [Bern LOC] comes [Ek ORG].",
    ]
    documents = [
        tagged(n, line) for n, line in enumerate(lines + [f"It rained {n}." for n in range(96)])
    ]
    done = extract(documents, [("Ax", "Oslo"), ("Bo", "Lima")], max_docs=12, method="dipre")
    assert done.rounds[0].records == 0
    assert (("Fi", "Graz"), ["0"]) in [(each.record, each.docs) for each in done.records]


@pytest.mark.parametrize("max_docs", [None, "20%"])
def test_a_few_answers_keep_a_topic_out(max_docs):
    documents, facts = news()
    done = extract(
        documents,
        facts["code"][:5],
        judge=lambda record: record.record in facts["code"],
        ask=3,
        max_docs=max_docs,
    )
    found = {each.record for each in done.records}
    assert len(found & set(facts["code"])) > 0.8 * (len(facts["code"]) - 5)
    assert len(found & set(facts["cars"])) < 0.25 * len(facts["cars"])


def test_answers_that_follow_no_topic_lose_no_other_record():
    documents, facts = news()
    code, cars = facts.values()
    feedback = {pair: n % 2 == 0 for each in (code, cars) for n, pair in enumerate(each[3:9])}
    done = extract(documents, code[:3] + cars[:3], feedback=feedback)
    assert {each.record for each in done.records} >= {*code[9:], *cars[9:]}


@pytest.mark.parametrize(
    "word", ["AND", "OR", "NOT", "NEAR(", 'a"b', "fo*", "^x", "body:y", "-z", "東京"]
)
def test_a_word_never_changes_a_querys_meaning(word):
    index = index_of([f"key {word}", "key foo", f"lock {word}", "key 京東"])
    assert set(index.search(all_of(["key", word]))) == {0}


@pytest.mark.parametrize("seed", range(10))
def test_an_updated_index_is_like_a_new_one(seed):
    chance = random.Random(seed)
    pool = [
        " ".join(chance.choices(["a", "b", "c", "é", "東"], k=chance.randint(0, 6)))
        for _ in range(9)
    ]
    index = Index()
    for _ in range(4):
        texts = chance.choices(pool, k=chance.randint(0, 9))
        index.update(Document(text[:3], text) for text in texts)
        distinct = list(dict.fromkeys(texts))
        assert [index.stored(place).text for place in range(len(index))] == distinct
        assert index.lengths() == list(map(len, distinct)) and index.total == len(texts)
        for word in "aé東":
            found = index.search(all_of([word]))
            assert found == index_of(texts).search(all_of([word]))
            assert set(found) == {place for place, text in enumerate(distinct) if word in text}


def test_rejections_bring_in_no_new_record():
    documents, facts = news()
    before = {each.record for each in extract(documents, facts["code"][:5]).records}
    feedback = dict.fromkeys(facts["code"][5:13] + facts["cars"][:8], False)
    after = extract(documents, facts["code"][:5], feedback=feedback).records
    assert {each.record for each in after} <= before - set(feedback)


def test_the_cut_does_not_change_the_confidences_after_answers():
    documents, facts = news()
    answers = dict.fromkeys(facts["code"][5:9], True) | dict.fromkeys(facts["cars"][:4], False)
    low, high = (
        extract(documents, facts["code"][:5], feedback=answers, min_confidence=cut).records
        for cut in (0.001, 0.9)
    )
    assert [each for each in low if each.confidence >= 0.9] == list(high)
    assert len(high) > 4
