import pytest

from orepipe.miners.core.errors import DataError
from tests.miners.wrappers.sites import fields, learned, page


def shown(text):
    return page(f'<h1>Offer</h1><p class="value">{text}</p>')


@pytest.mark.parametrize(
    "typed, on_page, other, read",
    [
        ("anns best tea", "Ann's Best Tea!", "Bo's Tea?", "Bo's Tea?"),
        ("TRAIL MAP", "Trail map", "Sea chart", "Sea chart"),
        ("Wanderkarte", "Wander&shy;karte", "See&shy;karte", "Seekarte"),
        ("1150", "$1,150.00", "$12.50", "12.50"),
        ("12.5", "12,50 €", "1.200,00 €", "1.200,00"),
        ("12", "Now $12.00", "Now $7.25", "7.25"),
        ("9781234567897", "978-1-234-56789-7", "979-8-1", "979-8-1"),
        ("450", "Cost: 450 kr.", "Cost: 10&nbsp;800 kr.", "10 800"),
        ("450", "Cost: 450, in stock", "Cost: 1,200, in stock", "1,200"),
        ("450", "CHF 450 net", "CHF 1'200.50 net", "1'200.50"),
        ("5", "Low 5 degrees", "Low −12 degrees", "−12"),
        ("-5", "Low -5 degrees", "Low 3 degrees", "3"),
        ("$5", "Balance $5 today", "Balance -$8 today", "-$8"),
        ("Mug", "Mug", "Big <em>blue</em> mug", "Big blue mug"),
        ("Ode to Rain", "Ode to Rain", "Ode to <a href=/j>Joy</a>", "Ode to Joy"),
        ("Ode to Rain", "Ode to Rain", "<b>Song</b> of the <span>Sea</span>", "Song of the Sea"),
        ("$12.50", "$12.50", "$7<sup>.25</sup>", "$7.25"),
    ],
)
def test_an_example_matches_loosely_and_values_are_read_whole(typed, on_page, other, read):
    extractor = learned((shown(on_page), {"value": typed}))
    assert fields(extractor, shown(other)) == {"value": [read]}


@pytest.mark.parametrize("typed, on_page", [("2400", "$24.00"), ("-5", "5"), ("1.5", "15")])
def test_another_number_is_no_match(typed, on_page):
    with pytest.raises(DataError, match="is not on the page"):
        learned((shown(on_page), {"value": typed}))


@pytest.mark.parametrize(
    "around, item",
    [
        ("<ol class=todo>{}</ol>", "<li>{}</li>"),
        ("<ul>{}</ul>", "<li class=task><span class=box>☐ </span><div>{}</div></li>"),
        ("<div class=todo>{}</div>", "{}<br>"),
    ],
)
def test_the_items_of_a_list_are_whole_in_order_and_all_kept(around, item):
    def todo(texts):
        return page("<h2>Tasks</h2>" + around.format("".join(map(item.format, texts))))

    first = ["Sand the old door.", "Paint it twice.", "Hang it again."]
    extractor = learned((todo(first), {"tasks": first}))
    marked = [
        "<b>Oil</b> the <a href=/h>hinges</a>, then wait.",
        "Rest.",
        "Sweep <i>up</i>",
        "Rest.",
    ]
    plain = ["Oil the hinges, then wait.", "Rest.", "Sweep up", "Rest."]
    assert fields(extractor, todo(marked)) == {"tasks": plain}


def listed(texts):
    return page("<ul class=kit>" + "".join(f"<li>{each}</li>" for each in texts) + "</ul>")


def test_an_example_that_leaves_repeats_out_teaches_that():
    extractor = learned((listed(["rope", "peg", "rope", "map"]), {"kit": ["rope", "peg", "map"]}))
    assert fields(extractor, listed(["tent", "tent", "mat"])) == {"kit": ["tent", "mat"]}


def test_a_label_amid_a_list_is_a_value_only_if_an_example_has_one():
    later = ["tent", "For winter:", "stove"]
    for first, read in (["rope", "map"], ["tent", "stove"]), (["Spare:", "rope", "map"], later):
        assert fields(learned((listed(first), {"kit": first})), listed(later)) == {"kit": read}


@pytest.mark.parametrize(
    "later",
    [
        'src="data:image/gif;base64,R0" data-src="/b.jpg"',
        'src="/img/blank.gif" data-original="/b.jpg"',
        'data-lazy-src="/b.jpg"',
        'src="/b.jpg" data-src="/b-large.jpg"',
    ],
)
def test_an_image_that_is_loaded_late(later):
    extractor = learned((page('<img class="photo" src="/a.jpg">'), {"image": "/a.jpg"}))
    assert fields(extractor, page(f'<img class="photo" {later}>')) == {"image": ["/b.jpg"]}


@pytest.mark.parametrize("with_others", [False, True])
def test_a_link_with_another_caption_is_another_link(with_others):
    def pager(**links):
        items = (
            f'<li class="{n}"><a href="/p/{to}">{n.title()}</a></li>' for n, to in links.items()
        )
        return page(f'<ul class="pager">{"".join(items)}</ul>')

    last = pager(newer=8)
    extractor = learned((pager(older=2), {"more": "/p/2"}), others=[last] * with_others)
    assert fields(extractor, pager(newer=1, older=3)) == {"more": ["/p/3"]}
    assert fields(extractor, last) == {"more": []}


def test_the_next_text_is_not_taken_for_a_missing_value():
    def contact(phone):
        return page(f"<p><b>Phone:</b> {phone} <a href=/book>Book a table</a></p>")

    phones = ["555-0101", "555-0144", "555-0199"]
    extractor = learned(*((contact(f"<i>{each}</i>"), {"phone": each}) for each in phones))
    assert fields(extractor, contact("")) == {"phone": []}


@pytest.mark.parametrize(
    "link", ['<a href="/{0}">{0}</a>', '<script type="application/json">{{"to": "/{0}"}}</script>']
)
def test_a_link_that_stands_as_typed_is_not_read_from_a_like_text(link):
    def tree(name, form):
        stated = f'<script type="application/ld+json">{{"name": "{name}"}}</script>'
        return page(f"{stated}<h1>{name}</h1>{form.format(name)}")

    extractor = learned((tree("Elm", link), {"link": "/Elm"}))
    assert fields(extractor, tree("Oak", link)) == {"link": ["/Oak"]}
    assert fields(extractor, tree("Oak", "")) == {"link": []}


@pytest.mark.parametrize(
    "shown, read",
    [
        ("24<sup>99</sup> €", "24,99 €"),
        ("1.299<sup>95</sup> €", "1.299,95 €"),
        ("$1,024<span class=cents>50</span>", "$1,024.50"),
        ("<b>$7</b><small>25</small>", "$7.25"),
        ("10<sup>12</sup> units", "10^12 units"),
        ("<b>1</b>20 €", "120 €"),
    ],
)
def test_raised_digits_do_not_join_the_number_before_them(shown, read):
    offer = "<h1>Lamp</h1><p>Price: <span class=amount>{}</span></p>".format
    extractor = learned((page(offer("5,00 €")), {"price": "5,00 €"}))
    assert fields(extractor, page(offer(shown))) == {"price": [read]}
    extractor = learned((page(offer(shown)), {"price": read}))
    assert fields(extractor, page(offer(shown))) == {"price": [read]}
