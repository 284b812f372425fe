import random

import pytest

from orepipe.miners.core.errors import DataError
from tests.miners.wrappers.sites import filled, learned, page, product, records


def layout(around, item, name, maker, price, stock, **gaps):
    return around, item, {"name": name, "maker": maker, "price": price, "stock": stock, **gaps}


CELL = "<td>{}</td>"
EMPTY_CELLS = {f"no_{name}": "<td></td>" for name in ("maker", "price", "stock")}
CLASSED = (
    '<h3><a href="/p">{}</a></h3>',
    '<p class="maker">{}</p>',
    '<span class="price">{}</span>',
    '<span class="stock">{} left</span>',
)
LAYOUTS = {
    "cards": layout("<div class='grid'>{}</div>", "<div class='card'>{}</div>", *CLASSED),
    "list": layout("<ol>{}</ol>", "<li>{}</li>", *CLASSED),
    "no classes": layout(
        "<div>{}</div>", "<div>{}</div>", "<b>{}</b>", "<p>{}</p>", "<i>{}</i>", "<u>{}</u>"
    ),
    "table": layout("<table>{}</table>", "<tr>{}</tr>", *[CELL] * 4, **EMPTY_CELLS),
    "table with a header": layout(
        "<table><tr><th>Name<th>Maker<th>Price<th>Stock</tr>{}"
        "<tr><td colspan=4>More on the next page</table>",
        "<tr>{}</tr>",
        *[CELL] * 4,
        **EMPTY_CELLS,
    ),
    "labels": layout(
        "{}",
        "<section>{}</section>",
        "<h2>{}</h2>",
        *(f"<p><b>{label}:</b> {{}}</p>" for label in ("Maker", "Price", "Stock")),
    ),
    "labels in the text": layout(
        "<ul>{}</ul>",
        "<li>{}</li>",
        "<a>{}</a>",
        *(f"<div>{label}: {{}}</div>" for label in ("Maker", "Price", "Stock")),
    ),
    "flat": layout("<h1>All</h1>{}<p>That is all</p>", "{}<hr>", *CLASSED),
    "definitions": layout(
        "<dl>{}</dl>",
        "{}",
        "<dt>{}</dt>",
        *(f"<dd class={name}>{{}}</dd>" for name in ("maker", "price", "stock")),
    ),
}


def listing(name, items):
    around, item, forms = LAYOUTS[name]
    return page(around.format("\n".join(item.format(filled(forms, each)) for each in items)))


@pytest.mark.parametrize("given", [1, 2, 3])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_item_has_its_own_values_and_no_neighbours(name, given):
    for seed in range(3):
        rng = random.Random(seed)
        first = [product(rng) for _ in range(3)] + [product(rng, 0.2) for _ in range(4)]
        extractor = learned((listing(name, first), first[:given]))
        for items in (first, [product(rng, 0.25) for _ in range(12)], [product(rng)]):
            assert records(extractor, listing(name, items)) == items


REDESIGNS = {
    "wrapped list": lambda text: text.replace("<div class='grid'>", "<div><div class='grid'>"),
    "wrapped items": lambda text: text.replace(
        "<div class='card'>", "<div><div class='card'>"
    ).replace("left</span></div>", "left</span></div></div>"),
    "wrapped names": lambda text: text.replace("<h3>", "<div><h3>").replace("</h3>", "</h3></div>"),
    "badges": lambda text: text.replace("<h3>", "<span>New</span><h3>"),
    "adverts": lambda text: text.replace("</div>\n", "</div><div class=ad><a>Win</a> $1.00</div>"),
    "renamed": lambda text: text.replace('class="', 'class="x').replace("class='", "class='x"),
}


@pytest.mark.parametrize("change", REDESIGNS)
def test_survives_a_redesign(change):
    rng = random.Random(0)
    first, second = ([product(rng) for _ in range(6)] for _ in range(2))
    extractor = learned((listing("cards", first), first[:3]))
    assert records(extractor, REDESIGNS[change](listing("cards", second))) == second


def cards(items, per_row):
    _, item, forms = LAYOUTS["cards"]
    texts = [item.format(filled(forms, each)) for each in items]
    rows = ("".join(texts[at : at + per_row]) for at in range(0, len(texts), per_row))
    return "".join(f"<div class=row>{row}</div>" for row in rows)


@pytest.mark.parametrize("per_row", [1, 2, 3])
def test_a_grid_beside_a_box_that_repeats_an_item(per_row):
    rng = random.Random(per_row)
    first, second = ([product(rng) for _ in range(7)] for _ in range(2))

    def grid(items):
        return page(f"<aside>{cards(items[:1], 1)}</aside><main>{cards(items, per_row)}</main>")

    assert records(learned((grid(first), first[:3])), grid(second)) == second


def test_items_with_one_price_and_several_tags():
    def tagged(items):
        return page(
            "".join(
                f"<div class=item><h2>{each['name'][0]}</h2><em>$5</em><ul class=tags>"
                + "".join(f"<li>{tag}</li>" for tag in each["tags"])
                + "</ul></div>"
                for each in items
            )
        )

    tags = [["a", "b"], ["b"], ["c", "a", "d"], [], ["d", "e", "f", "g"]]
    items = [{"name": [f"Box {n}"], "price": ["$5"], "tags": each} for n, each in enumerate(tags)]
    assert records(learned((tagged(items), items[:2])), tagged(items)) == items


def test_items_that_are_lines_of_text():
    given = [{"name": "ash", "price": "$1"}, {"name": "elm", "price": "$2"}]
    extractor = learned(("<p>ash: $1<br>elm: $2<br>oak: $3</p>", given))
    assert records(extractor, "<p>yew: $4</p>") == [{"name": ["yew"], "price": ["$4"]}]


def test_every_item_of_a_long_list_may_be_an_example():
    items = [{"name": [f"Box {number} x"], "price": ["$5"]} for number in range(300)]
    markup = listing("cards", items)
    assert records(learned((markup, items)), markup) == items


def test_a_list_with_no_items_gives_no_record():
    items = [product(random.Random(seed)) for seed in range(4)]
    extractor = learned((listing("cards", items), items[:2]))
    assert records(extractor, page("<p>Nothing was found</p>")) == []


def test_refuses_records_that_run_across_the_page():
    table = "<p><b>Ash</b><b>Elm</b></p><p><i>$1</i><i>$2</i></p>"
    with pytest.raises(DataError, match=r"overlap.*without the field name"):
        learned((table, [{"name": "Ash", "price": "$1"}, {"name": "Elm", "price": "$2"}]))
