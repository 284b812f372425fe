import random

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.wrappers.clues import key_of, kind_of, spelt
from orepipe.miners.wrappers.collector import SPELLINGS, Collector
from orepipe.miners.wrappers.kinds import KINDS
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Shortlist, Tally

PIECES = (
    "<div>|</div>|<p class='a b'>|<b id=x1>|</b>|<h2>|</h2>|<table><tr><th>A<th>B|<tr><td>|<td>|"
    "</table>|<br>|Price:|$1.50|two words| |é 漢字|,|<script>x</script>|<a href=/t/u>|</a>"
).split("|")


def surveyed(rng, spellings=None):
    return Survey(html_tree("x" + "".join(rng.choices(PIECES, k=60))), spellings)


def candidates(survey, is_elements):
    texts = survey.page.unpacked().texts
    elements = [node for node, text in enumerate(texts) if text is None]
    return elements if is_elements else survey.text_nodes()


@pytest.mark.parametrize("is_elements", [True, False])
@pytest.mark.parametrize("seed", range(15))
def test_clues_are_spelt_counted_and_chosen_by_kind(seed, is_elements):
    rng = random.Random(seed)
    spellings = dict(SPELLINGS)
    survey = surveyed(rng, spellings)
    clues = {node: Collector(survey).clues(node) for node in candidates(survey, is_elements)}
    every = sorted(set().union(*clues.values()))
    assert [key_of(spelt(clue, spellings)) for clue in every] == every
    counts = {clue: sum(clue in each for each in clues.values()) for clue in every}
    assert Collector(survey).frequencies(is_elements) == counts
    for size in (1, 1, 3, 20):
        kinds = rng.sample(KINDS, size)
        some = Collector(survey, sum(1 << KINDS.index(kind) for kind in kinds))
        for node, own in clues.items():
            assert some.clues(node) == {clue for clue in own if kind_of(clue) in kinds}


@pytest.mark.parametrize("is_elements", [True, False])
@pytest.mark.parametrize("rule_count", [1, 2, 9])
@pytest.mark.parametrize("seed", range(15))
def test_shortlists_hold_the_best_sums_of_shared_clues(seed, rule_count, is_elements):
    rng = random.Random(seed)
    survey = surveyed(rng)
    nodes = candidates(survey, is_elements)
    clues = {node: Collector(survey).clues(node) for node in nodes}
    every = sorted(set().union(*clues.values()))
    rules = [
        {clue: rng.choice([-2, 1, 1, 2, 9]) for clue in rng.sample(every, 15)}
        for _ in range(rule_count)
    ]
    terms = [(rng.randint(2, 14), sorted(rng.sample(nodes, len(nodes) // 5))) for _ in rules]
    shortlists = [Shortlist(floor, 5, favoured, 1) for floor, favoured in terms]
    Tally(rules, [rng.randint(5, 20) for _ in rules]).fill(shortlists, survey, is_elements)
    for rule, (floor, favoured), best in zip(rules, terms, shortlists, strict=True):
        scores = [(sum(rule.get(clue, 0) for clue in clues[node]), node) for node in nodes]
        ranked = sorted(scores, key=lambda each: (-each[0], each[1]))
        passing = [each for each in ranked if each[0] >= (1 if each[1] in favoured else floor)]
        assert list(best) == passing[:5]


def test_the_clues_to_a_value():
    spellings = dict(SPELLINGS)
    markup = (
        "<title>$1,200.50 each!</title><h2>Offers</h2><table id=t-12><tr><th>Item<th>Prices:"
        "<tr><td><b>Oak  Box</b><td class='p big'> $1,200.50 each <tr><td>End</table>"
    )
    survey = Survey(html_tree(markup), spellings)
    found = {spelt(clue, spellings) for clue in Collector(survey).clues(survey.text_nodes()[-2])}
    assert found >= {
        *("tag 1: td", "tag 3: tbody", "position 1: 2", "position 2: 2", "cell: 2 of 2"),
        *("attribute 1: .p", "attribute 1: .big", "inside: #t-*", "beside tag: td"),
        *("follows: oak box", "distance: 2", "precedes: end", "led by 2: item"),
        *("under heading: offer", "in column: price", "in page title: yes"),
        *("form: $9a", "form starts: $", "last word: each", "length up to: 30"),
    }
