"""The selectors of `wrapper-learn --to selectors`, run under parsel beside their wrapper."""

from collections import Counter

from benchmarks.harness import Bench, read_records, table
from benchmarks.recipes import recipe_sites, without_scripts


def selected(selector, page) -> list[str]:
    """As the manual tells a Scrapy user to run it."""
    found = page.css(selector.css) if selector.css else page.xpath(selector.xpath)
    found = found.xpath(selector.then) if selector.then else found
    texts = found.re(selector.re) if selector.re else found.getall()
    return [" ".join(text.split()) for text in texts if text.strip()]


def tally(truth: dict, examples: int, given: int | None = None, change=bytes) -> Counter:
    """Of one site's fields. The wrapper and its selectors are made from its first `given` pages."""
    from parsel import Selector

    from orepipe.formats.pages.decoding import page_text
    from orepipe.formats.wrappers.page_input import html_tree
    from orepipe.miners.wrappers import Example, Extractor, learn_wrapper, selectors

    markups = [page_text(change(path.read_bytes()), None) for path in list(truth)[:10]]
    trees = list(map(html_tree, markups))
    taught = list(map(Example, trees[:examples], truth.values()))
    wrapper = learn_wrapper(taught, trees[examples:given], on_bad=lambda *_: None)
    read = [each.records[0].fields for each in map(Extractor(wrapper).extract, trees)]
    parsed = list(map(Selector, markups))
    counts = Counter()
    for each in selectors(wrapper, trees[:given], markups[:given]):
        if each.json:
            counts.update(json=1, json_agrees=each.agrees == 1)
            continue
        same = [
            bool(each.css or each.xpath) and selected(each, page) == fields[each.field]
            for page, fields in zip(parsed, read, strict=True)
        ]
        is_told = (each.agrees == 1) == all(same[:given])
        counts.update(markup=1, same=all(same), css=bool(each.css), told=is_told)
    return counts


def agreement(bench: Bench) -> None:
    def row(name, truths, *arguments):
        total = sum((tally(truth, *arguments) for truth in truths), Counter())
        shares = (f"{total[key] / total['markup']:.1%}" for key in ("same", "told", "css"))
        return name, total["markup"], *shares, f"{total['json_agrees']} of {total['json']}"

    swde = [
        {file.parent / line["id"]: line["fields"] for line in read_records(file)}
        for file in sorted(bench.data("pages").glob("*/truth.jsonl"))
    ]
    recipes = [site.truth for site in recipe_sites(bench.data("recipes")) if site.is_held_out]
    rows = (
        ("Held-out recipe sites", recipes, 1),
        ("The same without scripts", recipes, 1, None, without_scripts),
        ("SWDE", swde, 3),
        ("SWDE, with five of the ten pages unseen", swde, 3, 5),
    )
    header = ["Sites", "Fields in markup", "Same on all pages", "Rightly reported", "In CSS"]
    table([*header, "JSON paths that agree"], (row(*each) for each in rows))


CASES = [agreement]
