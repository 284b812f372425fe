import json

import pytest

from tests.cli.contract import Contract
from tests.support import SAMPLES, jsonl, orepipe

FRAME = "<title>{title} | Seed Store</title><nav class=top>{links}</nav>{body}<footer>1901"
LINKS = "".join(
    f"<a class=to-{name} href=/{name}>{name}</a>" for name in "abcdefghijklmnopqrstuvwxyz"
)
PLANTS = [
    ("Ash", "12", "Fraxinus", ["wood", "shade"]),
    ("Elm", "30", "Ulmus", ["shade"]),
    ("Yew", "7", "Taxus", ["hedge", "wood", "bows"]),
    ("Oak", "45", "Quercus", ["wood", "acorns"]),
    ("Fir", "9", "Abies", ["resin", "wood"]),
]


def page(id, title, body):
    return {"id": id, "html": FRAME.format(title=title, links=LINKS, body=body)}


def detail(name, price, genus, uses):
    stated = json.dumps({"@type": "Product", "name": name, "sku": f"S-{price}"})
    items = "".join(f"<li>{use}</li>" for use in uses)
    return page(
        f"{name}.html",
        name,
        f'<script type="application/ld+json">{stated}</script><main><h1>{name}</h1>'
        f"<p><b>Genus:</b> {genus}</p><span class=price>${price}</span><ul class=uses>{items}</ul>",
    )


def listing(id, plants):
    rows = "".join(
        f"<tr><td><a href=/{name}>{name}</a><td>{genus}<td>${price}"
        for name, price, genus, _ in plants
    )
    return page(id, "All", f"<main><table><tr><th>Name<th>Genus<th>Price{rows}</table>")


DETAILS = [detail(*plant) for plant in PLANTS]
LISTS = [listing("1.html", PLANTS[:3]), listing("2.html", PLANTS[1:])]
CONTRACT = Contract([], jsonl(DETAILS))


def unedited(pages, folder):
    orepipe("wrapper-suggest", "-o", folder / "examples.jsonl", stdin=pages)
    orepipe(
        "wrapper-learn", "--examples", "examples.jsonl", "-o", "w.json", stdin=pages, cwd=folder
    )
    return orepipe("wrapper-apply", "--wrapper", folder / "w.json", stdin=pages).records


def test_suggested_fields_are_named_and_read_on_every_page(tmp_path):
    examples = orepipe("wrapper-suggest", stdin=DETAILS).records
    assert [(each["template"], len(each["fields"])) for each in examples] == [(1, 5)] * 3
    for found, (name, price, genus, uses) in zip(unedited(DETAILS, tmp_path), PLANTS, strict=True):
        assert sorted(found["fields"].values()) == sorted(
            [[name], [genus], [f"${price}"], [f"S-{price}"], uses]
        )
        assert {"genus", "price", "uses", "sku"} < found["fields"].keys()


def test_a_single_list_page_gives_its_records(tmp_path):
    assert [each["fields"] for each in unedited(LISTS[1:], tmp_path)] == [
        {"name": [name], "genus": [genus], "price": [f"${price}"], "link": [f"/{name}"]}
        for name, price, genus, _ in PLANTS[1:]
    ]


def test_a_single_page_gives_its_json_and_its_lists():
    [example] = orepipe("wrapper-suggest", stdin=DETAILS[2:3]).records
    assert example["fields"]["sku"] == ["S-7"]
    assert example["fields"]["uses"] == ["hedge", "wood", "bows"]


def test_list_pages_and_detail_pages_differ_within_one_frame():
    pages = [DETAILS[0], LISTS[0], *DETAILS[1:], LISTS[1]]
    groups = orepipe("wrapper-suggest", "--to", "groups", stdin=pages).records
    assert groups == [{"id": each["id"], "template": 2 if each in LISTS else 1} for each in pages]


def test_pages_with_nothing_in_common_get_a_message():
    others = SAMPLES / "reviews" / "01.html", SAMPLES / "shop" / "products" / "01.html"
    refused = orepipe("wrapper-suggest", *others, status=1)
    assert "no two of these 2 pages share a template" in refused.stderr
    assert not refused.stdout


def test_the_table_shows_samples_of_the_best_fields():
    lines = orepipe("wrapper-suggest", "--to", "table", "--max-fields", 2, stdin=DETAILS).text
    assert lines.startswith("Template 1: 5 pages")
    assert len(lines.strip().splitlines()) == 3


@pytest.mark.parametrize("html", ["", "<p>", "<li>a<li>b<li>c", "<div>" * 3000 + "x", "<th>a<td>:"])
def test_odd_pages_give_no_error(html):
    orepipe("wrapper-suggest", stdin=[{"id": str(n), "html": f"{html}{n}"} for n in range(2)])
    orepipe("wrapper-suggest", stdin=[{"id": "a", "html": html}])


def suggested(*bodies):
    pages = [page(f"{at}.html", f"Page {at}", body) for at, body in enumerate(bodies)]
    return [each["fields"] for each in orepipe("wrapper-suggest", stdin=pages).records]


def test_a_list_stays_whole_across_headings_and_markup():
    plain = "<div class=tools><ul><li>a spade<li>a rake<li>two pots</ul></div>"
    parted = (
        "<div class=tools><p>To sow:<ul><li><b>Fine:</b> a sieve<li>a <i>tray</i></ul>"
        "<p>To cut:<ul><li><span>shears</span></ul></div>"
    )
    assert [each["tools"] for each in suggested(plain, parted)] == [
        ["a spade", "a rake", "two pots"],
        ["Fine: a sieve", "a tray", "shears"],
    ]


def test_a_struck_price_is_a_field_of_its_own():
    usual = "<p class=price><span class=amount>${}</span>"
    sale = "<p class=price><del><span class=amount>$9</span></del><ins><span class=amount>${}"
    found = suggested(usual.format(5), sale.format(7), sale.format(8).replace("$9", "$10"))
    assert [each["amount"] for each in found] == [["$5"], ["$7"], ["$8"]]
    assert [each.get("former_amount") for each in found] == [None, ["$9"], ["$10"]]


def test_the_options_of_a_select_are_a_list():
    sizes = "<select class=sizes><option>{}<option>{}</select>"
    found = suggested(sizes.format("2 l", "5 l"), sizes.format("1 l", "3 l"))
    assert [each["sizes"] for each in found] == [["2 l", "5 l"], ["1 l", "3 l"]]


def test_pages_with_thousands_of_comments_are_suggested_for():
    def body(number):
        posts = (f"<div><b>user {at}</b><p>post {number} {at}</div>" for at in range(3000 + number))
        return f"<address><p>{number} Elm Row<p>Town {number}</address><aside>{''.join(posts)}"

    assert ["1 Elm Row"] in suggested(body(1), body(2))[0].values()


def test_a_field_is_found_although_the_first_pages_share_its_value():
    kinds = ["Trees"] * 40 + ["Herbs"] * 40
    found = suggested(*(f"<h1>No. {at}</h1><p class=kind>{kind}" for at, kind in enumerate(kinds)))
    assert {each["kind"][0] for each in found} == {"Trees", "Herbs"}


def test_what_is_one_pages_own_gives_neither_a_field_nor_a_name():
    def body(at):
        offer = "<p><b>Today only:</b> half price" * (at == 3)
        return (
            f"<div class=name>Page {at}</div>{offer}"
            f"<div class=care><div id=of-{'xyz'[at % 3] * 3}><p>The plant needs {at} cups a day."
        )

    for fields in suggested(*map(body, range(12))):
        at = fields["title"][0].split()[-1]
        assert fields.keys() == {"title", "page_title", "name", "care"}
        assert fields["care"] == [f"The plant needs {at} cups a day."]


def test_raised_cents_stay_with_their_price_and_a_former_price_stands_apart():
    def body(at):
        former = f"<span class='amount compare-at'>{at}9,99 €</span>" * (at % 2)
        return f"<h1>No. {at}</h1><p>{former} <span class='amount'>{at}<sup>95</sup> €</span>"

    for fields in suggested(*map(body, range(1, 7))):
        at = int(fields["title"][0].split()[-1])
        assert fields["amount"] == [f"{at},95 €"]
        assert fields.get("former_amount", []) == [f"{at}9,99 €"] * (at % 2)


@pytest.mark.parametrize("cents", ["<sup>95</sup> €", "<small>95</small> €", "<span>95 €</span>"])
def test_suggested_prices_with_raised_cents_can_be_learned(tmp_path, cents):
    for at in range(1, 5):
        (tmp_path / f"{at}.html").write_text(f"<h1>No. {at}</h1><p class=price>{at}{cents}")
    orepipe("wrapper-suggest", ".", "-o", "found.jsonl", cwd=tmp_path)
    learning = "--examples", "found.jsonl", ".", "--type", "price=number", "-o", "wrapper.json"
    orepipe("wrapper-learn", *learning, cwd=tmp_path)
    read = orepipe("wrapper-apply", "--wrapper", "wrapper.json", ".", "--flat", cwd=tmp_path)
    assert [each["price"] for each in read.records] == [1.95, 2.95, 3.95, 4.95]


def test_a_numbered_title_is_whole_and_a_link_beside_a_running_head_is_no_field():
    def section(number, name, genus):
        head = "<td><a href=/p>Prev</a><td><a href=/u>Up</a><th>Trees<td><a href=/>Home</a>"
        title = f"<h2 class=title>5.{number}. <code>{name}</code></h2>"
        return page(name, name, f"<table><tr>{head}</table>{title}<p><b>Genus:</b> {genus}")

    pages = [section(at, name, genus) for at, (name, _, genus, _) in enumerate(PLANTS, 1)]
    examples = orepipe("wrapper-suggest", stdin=pages).records
    values = {value for each in examples for own in each["fields"].values() for value in own}
    assert "Home" not in values and not any(value.endswith(".") for value in values)
    assert any(value.startswith("5.") and value[-1].isalpha() for value in values)


def test_a_list_that_ends_its_page_keeps_its_last_item():
    pages = [
        {"id": name, "html": f"<h1>{name}</h1><ol><li>" + "<li>".join(uses)}
        for name, _, _, uses in PLANTS
    ]
    uses = {name: own for name, _, _, own in PLANTS}
    for each in orepipe("wrapper-suggest", stdin=pages).records:
        assert sorted(each["fields"].values()) == [[each["id"]], uses[each["id"]]]


def test_a_tables_sections_are_no_records_and_a_column_of_flags_is_a_field():
    rows = "".join(
        f"<tr><td colspan=3>Bed {at}" * (at % 2 == 0)
        + f"<tr><td>{name}<td>{'Yes' * ('wood' in uses and at < 3)}<td>{genus}"
        for at, (name, _, genus, uses) in enumerate(PLANTS)
    )
    table = {"id": "all", "html": f"<table><tr><th>Name<th>Timber<th>Genus{rows}</table>"}
    (example,) = orepipe("wrapper-suggest", stdin=[table]).records
    assert example["records"] == [
        {"name": [name], "genus": [genus]} | ({"timber": ["Yes"]} if name in "Ash Yew" else {})
        for name, _, genus, _ in PLANTS
    ]


def test_each_column_of_a_small_table_amid_prose_is_a_field():
    rows = "".join(f"<tr><td>{name}<td>{genus}" for name, _, genus, _ in PLANTS)
    prose = "".join(f"<p>{f'The {name} grows in our woods. ' * 9}</p>" for name, *_ in PLANTS)
    trees = page("all", "All", f"{prose}<table><tr><th>Name<th>Genus{rows}</table>")
    (example,) = orepipe("wrapper-suggest", stdin=[trees]).records
    assert example["fields"]["genus"] == [genus for _, _, genus, _ in PLANTS]


def test_each_page_is_read_with_the_fields_of_its_own_template(tmp_path):
    notes = [("Hours", "Ann", "Nine"), ("Post", "Bo", "Gate"), ("Pay", "Cy", "Cash")]
    notes = [(title, by, f"{text} is the rule. " * 40 + "Thanks.") for title, by, text in notes]
    body = "<main><h1>{}</h1><div class=note><p class=by>{}<pre class=memo>{}".format
    found = unedited([*DETAILS, *(page(each[0], each[0], body(*each)) for each in notes)], tmp_path)
    wanted = [[[n], [genus], [f"${p}"], [f"S-{p}"], uses] for n, p, genus, uses in PLANTS]
    wanted += [[[value] for value in each] for each in notes]
    for each, values in zip(found, wanted, strict=True):
        assert sorted(filter(None, each["fields"].values())) == sorted(values)
        assert each["confidence"] > 0.9


@pytest.mark.parametrize(
    "form, count, wanted",
    [
        ("New {}", 3, "New {}"),
        ("{} Example", 2, "{} Example"),
        ("{} & Sons", 3, "{} & Sons"),
        ("» The {} Inn | Guide", 2, "The {} Inn"),
        ("Grown by {}", 8, "{}"),
        ("(702) {}", 8, "(702) {}"),
        ("Call us on 020 {}", 8, "020 {}"),
    ],
)
def test_shared_words_are_cut_only_where_they_are_the_templates(form, count, wanted):
    names = "Ash Elm Yew Oak Fir Box Bay Fig".split()[:count]
    found = suggested(*(f"<p class=place>{form.format(name)}" for name in names))
    assert all(each["place"] in [[wanted.format(name)] for name in names] for each in found)
    assert all(("place_2" in each) == (form != wanted) for each in found)
