import csv
import re

import pytest

from tests.cli.contract import Contract
from tests.support import FIXTURES, SAMPLES, jsonl, orepipe

SHOP = SAMPLES / "shop"
# Learned from both of the shop's example files. Later releases must go on reading it.
WRAPPER = FIXTURES / "wrapper-v1.json"
PRODUCTS = [
    {"id": path.name, "html": path.read_text()} for path in sorted((SHOP / "products").iterdir())
]
STRAY = {"id": "stray", "html": "<h1>Weather</h1><p class=price>$4.00</p>"}
CONTRACT = Contract(["--wrapper", WRAPPER], jsonl(PRODUCTS))


def apply(*arguments, **options):
    return orepipe("wrapper-apply", "--wrapper", WRAPPER, *arguments, **options)


def test_a_wrapper_of_version_1_reads_detail_pages():
    records = apply(stdin=PRODUCTS).records
    assert list(records[8]) == ["id", "fields", "confidence"]
    assert records[8]["fields"] == {
        "name": ["Calico Sample Bags"],
        "price": [],
        "maker": ["Slate & Reed"],
        "weight": [],
        "code": ["SB-4409"],
        "tags": ["geology", "cotton"],
        "image": ["/images/sample-bags.jpg"],
        "link": [],
    }
    assert records[7]["fields"]["price"] == ["$1,150.00"]
    assert records[7]["confidence"] > 0.85


def test_a_list_page_gives_a_line_for_each_item():
    records = apply(SHOP / "lists" / "2.html").records
    assert [
        (each["index"], *each["fields"]["name"], *each["fields"]["price"]) for each in records
    ] == [
        (0, "Gold Pan", "$16.00"),
        (1, "Enamel Mug", "$7.50"),
        (2, "Survey Tent", "$1,150.00"),
        (3, "Calico Sample Bags"),
        (4, "Head Torch", "$29.00"),
    ]


def test_trees_give_what_pages_give():
    trees = orepipe("dom2trees", "--text", "--attrs", SHOP).stdout
    assert apply(stdin=trees).stdout == apply(SHOP).stdout
    bare = orepipe("dom2trees", SHOP).stdout
    assert '<stdin>:1: the tree has no "texts"; make' in apply(stdin=bare, status=1).stderr


def test_csv_is_safe_in_a_spreadsheet():
    page = {"id": "a", "html": PRODUCTS[1]["html"].replace("Storm Lantern", "=1+1, &quot;x")}
    (row,) = csv.DictReader(apply("--to", "csv", stdin=[page]).text.splitlines())
    assert (row["id"], row["index"], row["name"]) == ("a", "", "'=1+1, \"x")
    assert row["tags"] == "light | camp | steel"


@pytest.mark.parametrize(
    "base, image",
    [("", "https://shop.example/a/i.jpg"), ("<base href=/b/>", "https://shop.example/b/i.jpg")],
)
def test_base_url_makes_only_links_absolute(base, image):
    html = (
        PRODUCTS[0]["html"].replace("/images/brass-compass", "i").replace("<head>", "<head>" + base)
    )
    (record,) = apply("--base-url", "https://shop.example/a/", stdin=[{"html": html}]).records
    assert (record["fields"]["image"], record["fields"]["code"]) == ([image], ["BC-1041"])


def test_one_stray_page_is_empty_and_does_not_fail_the_run():
    outcome = apply("--min-confidence", "0.5", stdin=[*PRODUCTS, STRAY])
    assert outcome.stderr == ""
    assert not any(outcome.records[-1]["fields"].values())
    assert outcome.records[-1]["confidence"] < 0.2


def test_a_changed_site_fails_the_run_past_max_low():
    pages = [*PRODUCTS[:4], STRAY]
    apply("--min-confidence", "0.5", stdin=pages)
    apply(stdin=[STRAY])
    failed = apply("--min-confidence", "0.5", "--max-low", "19%", stdin=pages, status=1)
    assert "1 of 5 pages are below --min-confidence 0.5, more than the 19%" in failed.stderr
    assert len(failed.records) == 5


def test_no_pages_fail_a_guarded_run_and_keep_its_output(tmp_path):
    apply("-o", out := tmp_path / "out.jsonl", stdin=PRODUCTS)
    before = out.read_bytes()
    assert "no page" in apply("--min-confidence", "0.5", "-o", out, stdin=[], status=1).stderr
    assert out.read_bytes() == before != b""
    assert apply("--min-confidence", "0.5", "--max-low", "1", stdin=[]).records == []


def test_a_page_below_min_confidence_gets_empty_fields():
    outcome = apply("--min-confidence", "0.9", "--max-low", "1", stdin=[PRODUCTS[0], PRODUCTS[8]])
    assert [record["fields"]["name"] for record in outcome.records] == [
        ["Brass Pocket Compass"],
        [],
    ]


def test_a_damaged_wrapper_is_named(tmp_path):
    path = tmp_path / "cut.json"
    path.write_text("".join(WRAPPER.read_text().splitlines(keepends=True)[:20]))
    failed = orepipe("wrapper-apply", "--wrapper", path, SHOP, status=1)
    assert failed.stderr.startswith(f"orepipe: {path}:2")
    assert "the wrapper is damaged: not valid JSON" in failed.stderr


def test_a_file_that_cannot_be_unpacked_is_reported_in_its_turn(tmp_path):
    for name in ("a.html", "c.html"):
        (tmp_path / name).write_text(PRODUCTS[0]["html"])
    (tmp_path / "b.html.gz").write_text("not packed")
    stopped = apply(tmp_path, status=1)
    assert [each["id"] for each in stopped.records] == [str(tmp_path / "a.html")]
    assert "b.html.gz: cannot be unpacked" in stopped.stderr
    assert len(apply(tmp_path, "--skip-bad").records) == 2


def priceless(count):
    return [
        {
            "id": f"new{n}",
            "html": PRODUCTS[0]["html"].replace('<span class="price">$24.00</span>', ""),
        }
        for n in range(count)
    ]


@pytest.mark.parametrize(
    "lacking, whole, is_dead",
    [(3, 2, True), (3, 0, True), (2, 0, False), (3, 1, False), (3, 3, False)],
)
def test_a_field_that_dies_is_reported(lacking, whole, is_dead):
    pages = [*priceless(lacking), *PRODUCTS[:whole]]
    report = f"price, which every example of its template had, is missing from 3 of {len(pages)} "
    assert (report in apply(stdin=pages).stderr) == is_dead
    guarded = apply("--min-confidence", "0.5", stdin=pages, status=int(is_dead))
    assert (report in guarded.stderr, len(guarded.records)) == (is_dead, len(pages))


@pytest.mark.parametrize(
    "price, count, is_stuck",
    [
        ('<span class="shipping">$4.95', 9, True),
        ('<span class="shipping">$4.95', 3, True),
        ('<span class="shipping">$4.95', 2, False),
        ('<span class="price">$4.95', 9, False),
        ('<span class="price sale">$4.95', 9, False),
        ('<span class="price"><span class="bold">$4.95</span>', 9, False),
        ('<span class="cost">${}.95', 9, False),
    ],
)
def test_one_value_in_another_element_fails_a_guarded_run(price, count, is_stuck):
    html = PRODUCTS[0]["html"].replace('<span class="price">$24.00', price)
    pages = [{"html": html.replace("{}", str(n))} for n in range(count)]
    report = f"the field price is '$4.95' on all {count} pages, in an element of another"
    assert (report in apply(stdin=pages).stderr) == is_stuck
    guarded = apply("--min-confidence", "0.5", stdin=pages, status=int(is_stuck))
    assert report in guarded.stderr if is_stuck else not guarded.stderr


def test_a_minimum_above_an_even_chance_empties_a_page_with_a_replaced_value():
    pages = [{"html": PRODUCTS[0]["html"].replace('"price">$24.00', '"shipping">$4.95')}]
    (kept,) = apply("--min-confidence", "0.5", stdin=pages).records
    assert (kept["fields"]["price"], kept["confidence"]) == (["$4.95"], 0.5)
    (emptied,) = apply("--min-confidence", "0.6", stdin=pages, status=1).records
    assert (emptied["fields"]["price"], emptied["confidence"]) == ([], 0.5)


def test_a_replaced_value_lowers_only_its_own_item(tmp_path):
    examples, wrapper = SAMPLES / "shop" / "lists.jsonl", tmp_path / "w.json"
    orepipe("wrapper-learn", "--examples", examples, SAMPLES / "shop" / "lists", "-o", wrapper)
    html = (SAMPLES / "shop" / "lists" / "2.html").read_text()
    pages = [{"html": html.replace('"price">$7.50', '"shipping">$4.95')}]
    run = orepipe("wrapper-apply", "--wrapper", wrapper, "--min-confidence", "0.6", stdin=pages)
    assert [it["fields"]["price"] for it in run.records if it["confidence"] <= 0.5] == [["$4.95"]]


def test_a_field_is_not_stuck_while_some_pages_are_like_the_examples():
    free = PRODUCTS[0]["html"].replace('<span class="price">$24.00', '<span class="free">$0.00')
    assert apply("--min-confidence", "0.5", stdin=[{"html": free}] * 8 + PRODUCTS[1:2]).stderr == ""


def test_a_field_that_keeps_its_label_is_not_stuck(tmp_path):
    def page(name, look, state):
        stock = f'<p>Availability: <span class="{look}">{state}</span></p>'
        frame = "".join(f"<div class={it}>{it}</div>" for it in ("nav", "cart", "help", "logo"))
        return {"id": name, "html": f"{frame}<h2 class=name>{name}</h2>{stock}"}

    names = "Pan", "Map", "Rope"
    examples = [{"id": name, "fields": {"name": name, "stock": "In stock"}} for name in names]
    (path := tmp_path / "examples.jsonl").write_bytes(jsonl(examples))
    learn = "wrapper-learn", "--examples", path, "-o", (wrapper := tmp_path / "w.json")
    orepipe(*learn, stdin=[page(name, "good", "In stock") for name in names])
    later = [page(name, "bad", "Sold out") for name in ("Axe", "Lamp", "Mug", "Tent")]
    run = orepipe("wrapper-apply", "--wrapper", wrapper, "--min-confidence", "0.3", stdin=later)
    assert ([it["fields"]["stock"] for it in run.records], run.stderr) == ([["Sold out"]] * 4, "")


def test_a_column_of_one_list_page_can_be_stuck(tmp_path):
    examples, wrapper = SAMPLES / "shop" / "lists.jsonl", tmp_path / "w.json"
    orepipe("wrapper-learn", "--examples", examples, SAMPLES / "shop" / "lists", "-o", wrapper)
    html = (SAMPLES / "shop" / "lists" / "2.html").read_text()
    guarded = "wrapper-apply", "--wrapper", wrapper, "--min-confidence", "0.5"
    orepipe(*guarded, stdin=[{"html": re.sub(r"\$[\d,.]+", "$4.95", html)}])
    swapped = re.sub(r'"price">[^<]*', '"shipping">$4.95', html)
    outcome = orepipe(*guarded, stdin=[{"html": swapped}], status=1)
    assert "the field price is '$4.95' on the page" in outcome.stderr


def test_pages_that_max_low_allows_do_not_kill_a_field():
    pages = [*PRODUCTS[:2], *[STRAY] * 6]
    assert apply("--min-confidence", "0.5", "--max-low", "80%", stdin=pages).stderr == ""


def test_flat_records_of_a_wrapper_of_version_1():
    (record,) = apply("--flat", stdin=[PRODUCTS[8]]).records
    assert (record["id"], record["price"], record["code"]) == ("09.html", None, "SB-4409")
    assert record["tags"] == ["geology", "cotton"]


def test_flat_values_are_typed_and_never_guessed(tmp_path):
    form = "<h1>Lot</h1><p>Weight: <b>{} kg</b></p><p>Sold: <i>{}</i></p>".format
    pages = [
        {"id": n, "html": form(*each)}
        for n, each in enumerate([(3, "1/2/2027"), ("1.250", "13/2/2027")])
    ]
    (tmp_path / "e.jsonl").write_bytes(jsonl([{"id": 0, "fields": {"kg": 3, "on": "1/2/2027"}}]))
    learning = "--examples", tmp_path / "e.jsonl", "--type", "on=date", "-o", tmp_path / "w.json"
    applying = "wrapper-apply", "--wrapper", tmp_path / "w.json", "--flat", "--to", "csv"
    orepipe("wrapper-learn", *learning, stdin=pages)
    outcome = orepipe(*applying, stdin=pages)
    rows = [row[:3] for row in csv.reader(outcome.text.splitlines())]
    assert rows == [["id", "kg", "on"], ["0", "3", "2027-02-01"], ["1", "", "2027-02-13"]]
    assert "on 1, '1.250' can be read in several ways" in outcome.stderr
    orepipe("wrapper-learn", *learning, "--type", "kg=number:,", stdin=pages)
    assert "\n1,1250,2027-02-13," in orepipe(*applying, stdin=pages).text


def test_explain_says_where_and_why():
    page = {"html": PRODUCTS[0]["html"].replace("</article>", "<h1>Our Other Gear</h1></article>")}
    (record,) = apply("--explain", stdin=[page]).records
    name = record.pop("explain")["name"]
    assert [record] == apply(stdin=[page]).records
    assert name["where"].endswith("article.product > h1:nth-of-type(1)::text")
    assert name["runner_up"]["score"] < name["score"]
    assert name["runner_up"]["value"] == "Our Other Gear"
    assert name["features"] and "tag 1: h1" not in name["features"]


def test_a_wrapper_of_version_4_reads_all_that_it_was_taught():
    wrapper = "--wrapper", FIXTURES / "wrapper-v4.json"
    (record,) = orepipe("wrapper-apply", *wrapper, FIXTURES / "wrapper-v4.html").records
    assert record["fields"] == {"name": ["Elm Desk"], "origin": ["Mali"]}


def test_a_wrapper_of_version_3_reads_all_that_it_was_taught():
    wrapper = "--wrapper", FIXTURES / "wrapper-v3.json"
    (record,) = orepipe("wrapper-apply", *wrapper, FIXTURES / "wrapper-v3.html").records
    stage = "Walk on along the river until you come to the {}, and rest there.".format
    assert record["fields"] == {
        "name": ["Elm Ridge"],
        "guide": ["Ann Lee"],
        "price": [],
        "stages": ["Morning", stage("mill"), "Evening", stage("inn")],
    }


def test_a_wrapper_of_version_2_reads_all_that_it_was_taught():
    wrapper = "--wrapper", FIXTURES / "wrapper-v2.json", "--flat"
    records = orepipe("wrapper-apply", *wrapper, FIXTURES / "wrapper-v2.html").records
    assert [list(each.values())[2:] for each in records] == [
        [
            "Spring fair",
            "F-2",
            "2027-04-03",
            "Hall B",
            "Ash",
            1150.5,
            [{"by": "ann"}, {"by": "bo"}],
        ],
        ["Spring fair", "F-2", "2027-04-03", "Hall B", "Elm", 7, []],
        ["Spring fair", "F-2", "2027-04-03", "Yard", "Oak", 8.25, [{"by": "cy"}]],
    ]


def test_an_optional_block_does_not_choose_the_template(tmp_path):
    talk = "".join(f"<div class=talk-{it}>{it}</div>" for it in "who when what why how".split())

    def product(name, more=""):
        facts = f"<p class=price>${len(name)}.00</p><p class=sku>K-{name[::-1]}</p>"
        return {"id": name, "html": f"<main><h1>{name}</h1><section>{facts}</section>{more}"}

    def article(name, more=talk):
        prose = "".join(f"<h3>Part {at}</h3><p>On {name}, {at}.</p>" for at in range(6))
        by = f"<address class=by>Ann {name}son</address>"
        return {"id": f"on {name}", "html": f"<article><h1>{name}</h1>{by}{prose}{more}"}

    names = "Pan", "Rope", "Stove"
    values = [{"name": it, "price": f"${len(it)}.00", "sku": f"K-{it[::-1]}"} for it in names]
    values += [{"headline": it, "author": f"Ann {it}son"} for it in names]
    pages = [*map(product, names), *map(article, names)]
    examples = ({"id": it["id"], "fields": own} for it, own in zip(pages, values, strict=True))
    (path := tmp_path / "examples.jsonl").write_bytes(jsonl(examples))
    orepipe("wrapper-learn", "--examples", path, "-o", tmp_path / "w.json", stdin=pages)
    later = [product("Lantern", talk), article("Lantern", "")]
    one, other = orepipe("wrapper-apply", "--wrapper", tmp_path / "w.json", stdin=later).records
    assert (one["fields"]["price"], other["fields"]["author"]) == (["$7.00"], ["Ann Lanternson"])
