import random

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.wrappers.apply.linear_scorer import LinearScorer, Shortlist
from orepipe.miners.wrappers.features.extractor import SPELLINGS, FeatureExtractor
from orepipe.miners.wrappers.features.feature_types import FEATURE_TYPES, key_of, spelt, type_of
from orepipe.miners.wrappers.features.page_index import PageIndex

PIECES = (
    "<div>|</div>|<p class='a b'>|<b id=x1>|</b>|<h2>|</h2>|<table><tr><th>A<th>B|<tr><td>|<td>|"
    "</table>|<br>|Price:|$1.50|two words| |é 漢字|,|<script>x</script>|<a href=/t/u>|</a>"
).split("|")


def indexed(rng, spellings=None):
    return PageIndex(html_tree("x" + "".join(rng.choices(PIECES, k=60))), spellings)


def candidates(index, is_elements):
    texts = index.packed.unpacked().texts
    elements = [node for node, text in enumerate(texts) if text is None]
    return elements if is_elements else index.candidates(False)


@pytest.mark.parametrize("is_elements", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_features_are_spelt_counted_and_chosen_by_type(seed, is_elements):
    rng = random.Random(seed)
    spellings = dict(SPELLINGS)
    index = indexed(rng, spellings)
    features = {
        node: FeatureExtractor(index).features(node) for node in candidates(index, is_elements)
    }
    every = sorted(set().union(*features.values()))
    assert [key_of(spelt(feature, spellings)) for feature in every] == every
    counts = {feature: sum(feature in each for each in features.values()) for feature in every}
    assert FeatureExtractor(index).frequencies(is_elements) == counts
    for size in (1, 1, 3, 20):
        types = rng.sample(FEATURE_TYPES, size)
        some = FeatureExtractor(
            index, sum(1 << FEATURE_TYPES.index(feature_type) for feature_type in types)
        )
        for node, own in features.items():
            assert some.features(node) == {feature for feature in own if type_of(feature) in types}


@pytest.mark.parametrize("is_elements", [True, False])
@pytest.mark.parametrize("rule_count", [1, 2, 9])
@pytest.mark.parametrize("seed", range(15))
def test_shortlists_hold_the_best_sums_of_shared_features(seed, rule_count, is_elements):
    rng = random.Random(seed)
    index = indexed(rng)
    nodes = candidates(index, is_elements)
    features = {node: FeatureExtractor(index).features(node) for node in nodes}
    every = sorted(set().union(*features.values()))
    rules = [
        {feature: rng.choice([-2, 1, 1, 2, 9]) for feature in rng.sample(every, 15)}
        for _ in range(rule_count)
    ]
    terms = [(rng.randint(2, 14), sorted(rng.sample(nodes, len(nodes) // 5))) for _ in rules]
    shortlists = [Shortlist(floor, 5, favoured, 1) for floor, favoured in terms]
    LinearScorer(rules, [rng.randint(5, 20) for _ in rules]).fill(shortlists, index, is_elements)
    for rule, (floor, favoured), best in zip(rules, terms, shortlists, strict=True):
        scores = [(sum(rule.get(feature, 0) for feature in features[node]), node) for node in nodes]
        ranked = sorted(scores, key=lambda each: (-each[0], each[1]))
        passing = [each for each in ranked if each[0] >= (1 if each[1] in favoured else floor)]
        assert [(each["score"], each["node"]) for each in best.best] == passing[:5]


def test_the_features_of_a_value():
    spellings = dict(SPELLINGS)
    markup = (
        "<title>$1,200.50 each!</title><h2>Offers</h2><table id=t-12><tr><th>Item<th>Prices:"
        "<tr><td><b>Oak  Box</b><td class='p big'> $1,200.50 each <tr><td>End</table>"
    )
    index = PageIndex(html_tree(markup), spellings)
    found = {
        spelt(feature, spellings)
        for feature in FeatureExtractor(index).features(index.candidates(False)[-2])
    }
    assert found >= {
        *("tag 1: td", "tag 3: tbody", "position 1: 2", "position 2: 2", "cell: 2 of 2"),
        *("attribute 1: .p", "attribute 1: .big", "inside: #t-*", "beside tag: td"),
        *("follows: oak box", "distance: 2", "precedes: end", "led by 2: item"),
        *("under heading: offer", "in column: price", "in page title: yes"),
        *("form: $9a", "form starts: $", "last word: each", "length up to: 30"),
    }
