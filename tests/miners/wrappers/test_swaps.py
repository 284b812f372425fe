"""Another value takes a field's place after a redesign."""

import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.formats.wrappers.wrapper_file import dumps, loads
from orepipe.miners.wrappers import Extractor
from tests.miners.wrappers.sites import learned, page

GOODS = [("Storm Lantern", "$38.50"), ("Gold Pan", "$16.00"), ("Enamel Mug", "$7.50")]
PRICE = '<span class="price">{price}</span>'
FEE = '<span class="shipping">$4.95</span>'


def product(form, name="Rock Hammer", price="$42.00", heading='<h1 class="name">{name}</h1>'):
    body = f'{heading}<div class="offer">{form}</div><p class="note">Made to last</p>'
    return page(body.format(name=name, price=price, id=name[::-2].replace(" ", "")), name)


def shop(form, **parts):
    examples = ((product(form, n, p, **parts), {"name": [n], "price": [p]}) for n, p in GOODS)
    return Extractor(learned(*examples).wrapper, explain=True)


def read(extractor, markup, name="price"):
    """The field's values and score, and the page's confidence."""
    extraction = extractor.extract(html_tree(markup))
    (record,) = extraction.records
    assert record.confidence == extraction.confidence
    return record.fields[name], record.explain[name]["score"], record.confidence


@pytest.mark.parametrize(
    "before, after, value",
    [
        (PRICE, FEE, "$4.95"),
        (PRICE, '<span class="cost">{price}</span>', "$42.00"),
        ("<span>{price}</span>", FEE, "$4.95"),
        (f"<b>Price:</b> {PRICE}", f"<b>Price:</b> {FEE}</div><div><b>Usually</b>{PRICE}", "$4.95"),
        (f"<b>Price:</b> {PRICE}", '<b>Price:</b> <span class="price">2 kg</span>', "2 kg"),
    ],
    ids=["replaced", "renamed", "a new class", "moved from its label", "another form"],
)
def test_a_value_that_may_be_another_is_kept_at_an_even_chance(before, after, value):
    assert read(shop(before), product(after)) == ([value], 0.5, 0.5)


@pytest.mark.parametrize("after", [FEE + PRICE, f'{FEE}</div><div class="offer">{PRICE}'])
def test_the_value_is_found_by_its_class(after):
    assert read(shop(PRICE), product(after))[0] == ["$42.00"]


@pytest.mark.parametrize(
    "before, after",
    [
        (PRICE, '<span class="price sale">{price}</span>'),
        (PRICE, '<span class="price"><span class="bold">{price}</span></span>'),
        (f"<b>Price:</b> {PRICE}", '<b>Price:</b> <span class="cost">{price}</span>'),
    ],
    ids=["a second class", "wrapped", "renamed under its label"],
)
def test_a_value_that_keeps_its_class_or_label_is_sure(before, after):
    values, score, confidence = read(shop(before), product(after))
    assert values == ["$42.00"] and min(score, confidence) > 0.8


@pytest.mark.parametrize("name, is_sure", [("{name}", True), ("Winter Sale", False)])
def test_a_renamed_heading_is_sure_if_the_title_has_it(name, is_sure):
    markup = product(PRICE, heading=f'<h1 class="lead">{name}</h1>')
    values, score, _ = read(shop(PRICE), markup, "name")
    assert values == [name.format(name="Rock Hammer")]
    assert score > 0.9 if is_sure else score == 0.5


def test_an_id_that_each_page_has_for_itself_is_not_missed():
    form = '<span id="{id}">{price}</span>'
    values, score, confidence = read(shop(form), product(form))
    assert values == ["$42.00"] and min(score, confidence) > 0.9


def test_a_class_that_one_example_had_is_not_suspect():
    cost = '<span class="cost">{price}</span>'
    forms = zip([PRICE, PRICE, PRICE, cost], [*GOODS, ("Hand Lens", "$14.25")], strict=True)
    examples = ((product(form, n, p), {"name": [n], "price": [p]}) for form, (n, p) in forms)
    wrapper = loads(dumps(learned(*examples).wrapper))
    values, score, confidence = read(Extractor(wrapper, explain=True), product(cost))
    assert values == ["$42.00"] and min(score, confidence) > 0.9


def test_another_source_is_read_in_place_of_a_suspect_one():
    meta = '<meta itemprop="price" content="{price}">'
    assert read(shop(PRICE + meta), product(FEE + meta))[0] == ["$42.00"]


def test_a_suspect_optional_field_does_not_cap_its_record():
    examples = [(product(PRICE, n, p), {"name": [n], "price": [p]}) for n, p in GOODS]
    bare = product("", "Hand Lens"), {"name": ["Hand Lens"], "price": []}
    extractor = Extractor(learned(*examples, bare).wrapper, explain=True)
    values, score, confidence = read(extractor, product(FEE))
    assert (values, score) == (["$4.95"], 0.5) and confidence > 0.7
