"""The selectors of `wrapper-learn --to selectors`, run under parsel beside their wrapper."""

import json
import subprocess
from collections import Counter

from benchmarks.harness import OREPIPE, Bench, Missing, read_records, table, write_records


def selected(line, page) -> list[str]:
    """As the manual tells a Scrapy user to run a selector."""
    found = page.css(line["css"]) if "css" in line else page.xpath(line["xpath"])
    found = found.xpath(line["then"]) if "then" in line else found
    texts = found.re(line["re"]) if "re" in line else found.getall()
    return [" ".join(text.split()) for text in texts if text.strip()]


def output(*arguments) -> bytes:
    return subprocess.run([OREPIPE, *arguments], check=True, capture_output=True).stdout


def tally(bench: Bench, folder, examples: int, given: int | None) -> Counter:
    """Of one site's fields. The selectors are made from its first `given` pages."""
    from parsel import Selector
    from w3lib.encoding import html_to_unicode

    truth = sorted(read_records(folder / "truth.jsonl"), key=lambda each: each["id"])[:10]
    pages = [folder / each["id"] for each in truth]
    taught = [each | {"id": str(folder / each["id"])} for each in truth[:examples]]
    learning = "wrapper-learn", "--examples", write_records(bench.scratch("examples.jsonl"), taught)
    wrapper = bench.scratch("wrapper.json")
    output(*learning, *pages[:given], "-o", wrapper)
    lines = output(*learning, *pages[:given], "--to", "selectors").splitlines()
    read = output("wrapper-apply", "--wrapper", wrapper, *pages).splitlines()
    parsed = [Selector(html_to_unicode(None, page.read_bytes())[1]) for page in pages]
    counts = Counter()
    for line in map(json.loads, lines):
        if "json" in line:
            counts.update(json=1, json_agrees=line["agrees"] == 1)
            continue
        same = [
            bool({"css", "xpath"} & line.keys())
            and selected(line, page) == json.loads(record)["fields"][line["field"]]
            for page, record in zip(parsed, read, strict=True)
        ]
        is_told = (line["agrees"] == 1) == all(same[:given])
        counts.update(markup=1, same=all(same), css="css" in line, told=is_told)
    return counts


def agreement(bench: Bench) -> None:
    def row(name, data, examples, given):
        folders = sorted(each.parent for each in bench.data(data).glob("*/truth.jsonl"))
        if not folders:
            raise Missing(f"{data} has no sites")
        total = sum((tally(bench, folder, examples, given) for folder in folders), Counter())
        shares = (f"{total[key] / total['markup']:.1%}" for key in ("same", "told", "css"))
        return name, total["markup"], *shares, f"{total['json_agrees']} of {total['json']}"

    header = [
        "Sites",
        "Fields in markup",
        "Same on all pages",
        "Rightly reported",
        "CSS",
        "JSON paths that agree",
    ]
    rows = (
        ("SWDE, ten pages given", "pages", 3, None),
        ("SWDE, five given and five unseen", "pages", 3, 5),
        ("Recipes, all pages given", "recipes", 1, None),
    )
    table(header, (row(*each) for each in rows))


CASES = [agreement]
