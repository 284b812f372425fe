import pytest

from orepipe.miners.wrappers.apply.cuts import apply_cut
from orepipe.miners.wrappers.learn.spans import find_span, learn_cut

# The value is in brackets. All texts but the last are examples.
CASES = [
    ["ISBN: [978-1]", "ISBN: [0-19 X]"],
    ["ISBN: [978-1]", "Pages: 300"],
    ["Knopf; First edition ([May 2010])", "Anchor ([June 3, 2009])"],
    ["[Knopf]; First edition", "[Bell & Son]; Reprint"],
    ["[Spider-Man] - Films", "[Up] - Films", "[X-Men - The End] - Films"],
    ["Shop: [Tea]", "Shop: [Pot: large]"],
    ["Warwick, RI [02886]", "Salt Lake City, UT [84101]"],
    ["Warwick, [RI] 02886", "Salt Lake City, [UT] 84101"],
    ["[2010] Hyundai Accent", "[2011] Kia Soul Sport"],
    ["2010 [Hyundai Accent]", "2011 [Kia Soul Sport]"],
    ["Only [3] left", "Hurry, [12] remain", "Just [1,200] in all"],
    ["Now [$5.00] only", "Today [$12.50]", "Save 10% at [$1,300.00] each"],
    ["In stock ([22] available)", "In stock ([3] available)"],
    ["by [Ann Lee]", "by [Abby Bo]"],
    ["Posted by [Ann] on 3 May", "Posted by [Bo Dale] on 1 June", "Posted by [Jon Stone] on 2 May"],
    ["List price: $9 Our price: [$7]", "List price: $5 Our price: [$4]", "Our price: [$3]"],
    ["/item/[12]?ref=a", "/item/[345]?ref=b"],
    ["star-rating [Three]", "star-rating [One]"],
    ["[4.5] out of 5", "[3] out of 5"],
    ["価格[900]円", "価格[1,200]円"],
]


def parts(case):
    text = case.replace("[", "").replace("]", "")
    return text, [case[case.index("[") + 1 : case.index("]")]] if "[" in case else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_a_cut_carries_over(case):
    *examples, (text, values) = map(parts, case)
    assert apply_cut(learn_cut([find_span(*each) for each in examples]), text) == values


def test_a_value_that_markup_spaces_out():
    assert apply_cut(learn_cut([find_span("$ 12 .99", ["$12.99"])]), "$ 7 .50") == ["$7.50"]
