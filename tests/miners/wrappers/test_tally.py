import random

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.wrappers.clues import key_of, spelt
from orepipe.miners.wrappers.survey import Survey
from orepipe.miners.wrappers.tally import Tally

PIECES = (
    "<div>|</div>|<p class='a b'>|<b id=x1>|</b>|<h2>|</h2>|<table><tr><th>A<th>B|<tr><td>|<td>|"
    "</table>|<br>|Price:|$1.50|two words| |é 漢字|,|<script>x</script>|<a href=/t/u>|</a>"
).split("|")


@pytest.mark.parametrize("seed", range(25))
def test_scores_are_the_sums_of_shared_clues(seed):
    rng = random.Random(seed)
    spellings = {}
    survey = Survey(html_tree("x" + "".join(rng.choices(PIECES, k=60))), spellings)
    elements = [node for node, text in enumerate(survey.page.unpacked().texts) if text is None]
    for is_elements, nodes in ((True, elements), (False, survey.text_nodes())):
        clues = {node: survey.clues(node) for node in nodes}
        every = sorted(set().union(*clues.values()))
        assert [key_of(spelt(clue, spellings)) for clue in every] == every
        counts = {clue: sum(clue in each for each in clues.values()) for clue in every}
        assert survey.frequencies(is_elements) == counts
        rules = [{clue: rng.randint(-2, 5) for clue in rng.sample(every, 15)} for _ in range(11)]
        found = Tally(rules, 2, [5] * 11).best(survey, is_elements)
        for rule, best in zip(rules, found, strict=True):
            scores = [(sum(rule.get(clue, 0) for clue in clues[node]), node) for node in nodes]
            ranked = sorted(scores, key=lambda each: (-each[0], each[1]))
            assert list(best) == [each for each in ranked if each[0] >= 2][:5]


def test_the_clues_to_a_value():
    spellings = {}
    markup = (
        "<title>$1,200.50 each!</title><h2>Offers</h2><table id=t-12><tr><th>Item<th>Prices:"
        "<tr><td><b>Oak  Box</b><td class='p big'> $1,200.50 each <tr><td>End</table>"
    )
    survey = Survey(html_tree(markup), spellings)
    found = {spelt(clue, spellings) for clue in survey.clues(survey.text_nodes()[-2])}
    assert found >= {
        *("tag 1: td", "tag 3: tbody", "position 1: 2", "position 2: 2", "cell: 2 of 2"),
        *("attribute 1: .p", "attribute 1: .big", "inside: #t-*", "beside tag: td"),
        *("follows: oak box", "distance: 2", "precedes: end", "led by 2: item"),
        *("under heading: offer", "in column: price", "in page title: yes"),
        *("form: $9a", "form starts: $", "last word: each", "length up to: 30"),
    }
