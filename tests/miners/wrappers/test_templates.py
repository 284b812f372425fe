"""A site whose detail pages show a few cards in the markup of its list pages."""

import random
from itertools import product as pairs

import pytest

from tests.miners.wrappers.sites import WORDS, filled, learned, page, product, records

CARD = {"name": "<h3>{}</h3>", "price": '<span class="cost">{}</span>'}
DETAIL = {
    "name": "<h1>{}</h1>",
    "maker": "<p><b>Maker:</b> {}</p>",
    "price": '<p class="offer">{}</p>',
    "stock": "<p><b>In stock:</b> {}</p>",
}


def cards(rng, count):
    items = [{name: product(rng)[name] for name in CARD} for _ in range(count)]
    return "".join(f'<li class="card">{filled(CARD, each)}</li>' for each in items), items


def listing(rng, frame):
    markup, items = cards(rng, 5)
    return page(f'{frame}<h1>Our range</h1><ul class="goods">{markup}</ul>'), items


def detail(rng, frame, **changed):
    own = product(rng) | changed
    related = f"<h2>See also</h2><ul>{cards(rng, 2)[0]}</ul>"
    return page(f"{frame}<article>{filled(DETAIL, own)}</article>{related}"), own


@pytest.mark.parametrize("examples, links", [(1, 0), (2, 0), (2, 300)])
@pytest.mark.parametrize("has_others", [False, True])
def test_each_page_is_read_with_the_template_that_it_is_most_like(examples, links, has_others):
    rng = random.Random(3)
    names = [*map("-".join, pairs(WORDS, WORDS))][:links]
    frame = "".join(f'<a class="{name}">to {name}</a>' for name in names)
    details = [detail(rng, frame) for _ in range(4)] + [detail(rng, frame, stock=[])]
    lists = [listing(rng, frame) for _ in range(4)]
    others = [markup for markup, _ in details[examples:] + lists[examples:] if has_others]
    extractor = learned(*lists[:examples], *details[:examples], others=others)
    for markup, own in details:
        assert records(extractor, markup) == [own]
    for markup, items in lists:
        assert records(extractor, markup) == [each | {"maker": [], "stock": []} for each in items]
    of_details, of_lists = extractor.wrapper.templates
    assert "see also" in of_details.texts
    assert "our range" in of_lists.texts
