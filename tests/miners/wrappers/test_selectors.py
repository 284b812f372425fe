"""Selectors that the user gives, and those that a wrapper is turned into, beside parsel."""

import random

import parsel
import pytest

from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.wrappers import Example, Extractor, Miss, learn_wrapper, selectors
from tests.miners.wrappers.sites import fields, learned, product, records
from tests.miners.wrappers.test_lists import LAYOUTS, listing

ODD = (
    '<div xmlns="x" @click="go" data-n="1 &amp; 2"><fb:like>Like</fb:like><p class="a b">one'
    '<b>two</b> three &lt;</p><p lang=en>four</p><img src="/i.png"></div><script>a<b</script>'
)


def run(selected, css="", xpath="", then="", re="", **_):
    found = selected.css(css) if css else selected.xpath(xpath)
    found = found.xpath(then) if then else found
    return [
        " ".join(each.split()) for each in (found.re(re) if re else found.getall()) if each.strip()
    ]


@pytest.mark.parametrize(
    "css",
    ["p::text", "p.a ::text", "[data-n]::attr(data-n)", "p + p[lang=en]::text", "script::text",
     "img::attr(src), b::text", "p:not(.b):contains('our')::text", "div > .a::text",
     "P.b ::text", ".a b::text"],
)  # fmt: skip
def test_a_pin_reads_what_parsel_does(css):
    extractor = Extractor(learn_wrapper([], [html_tree(ODD)], css={"x": css}))
    assert fields(extractor, ODD) == {"x": run(parsel.Selector(ODD), css)}


def test_on_a_list_page_a_pin_is_read_in_each_item_or_else_once():
    rng = random.Random(0)
    first, second = [product(rng) for _ in range(4)], [product(rng, 0.4) for _ in range(6)]
    example = Example(
        html_tree(listing("cards", first)), records=[{"name": e["name"]} for e in first]
    )
    wrapper = learn_wrapper([example], css={"price": ".grid .price::text", "tip": ".side a"})
    wanted = [{"name": each["name"], "price": each["price"], "tip": ["Kettle"]} for each in second]
    assert records(Extractor(wrapper), listing("cards", second)) == wanted


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_selectors_of_a_list_give_its_values(name):
    rng = random.Random(0)
    lists = [[product(rng) for _ in range(count)] for count in (4, 6)]
    markups = [listing(name, items) for items in lists]
    wrapper = learned((markups[0], lists[0][:3])).wrapper
    found = selectors(wrapper, map(html_tree, markups), markups)
    assert [(each.field, each.agrees) for each in found] == [(field, 1) for field in lists[0][0]]
    for each in found:
        items = parsel.SelectorList([parsel.Selector(markups[1])])
        for css in each.within:
            items = items.css(css)
        values = [value for item in items for value in run(item, **each._asdict())]
        assert values == [item[each.field][0] for item in lists[1]]


def test_a_selector_names_the_pages_on_which_it_differs():
    form = "<h1>Mug</h1><p class=note>{}</p>".format
    markups = [form("Fine and white"), form("Tall and blue"), form("Old and red")]
    wrapper = learned((markups[0], {"note": "Fine and white"})).wrapper
    trees = [html_tree(markup, str(n)) for n, markup in enumerate(markups)]
    (found,) = selectors(wrapper, trees, [*markups[:2], "<p>What parsel sees</p>"])
    assert (found.css, found.agrees, found.differs) == ("p.note::text", 0.666, ("2",))


def test_a_json_path_spells_out_its_arrays():
    graph = '{"@graph":[{"@type":"Book","by":[{"n":"Al"},{"n":"Bo"}]}]}'
    markup = f"<script type=application/ld+json>{graph}</script>"
    wrapper = learned((markup, {"by": ["Al", "Bo"]})).wrapper
    (found,) = selectors(wrapper, [html_tree(markup)])
    assert (found.json, found.agrees) == ("$..[?@['@type']=='Book'].by[*].n", 1)


def test_a_miss_shows_the_first_value_that_differs():
    start = "Stir well. " * 9
    miss = Miss(Example(html_tree("<p>")), "steps", ["a", start + "Bake."], ["a", start + "Boil."])
    assert "well. Boil.' for value 2 of steps" in str(miss)
    assert str(miss).endswith("well. Bake.'")
