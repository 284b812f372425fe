import csv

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
