"""Each subcommand on one of the small samples, where nearly all of the time is start-up."""

import sys

from benchmarks.harness import HERE, OREPIPE, Bench, table

RUNS = """
--help
dom2trees @reviews
treemine dom2trees.out --min-support 100% --max-size 2
wrapper-suggest @shop/products
wrapper-learn --examples @shop/products.jsonl @shop/products
wrapper-apply --wrapper wrapper-learn.out @shop/products
rules @orders.jsonl
itemsets @orders.jsonl
streamcompress @orders.jsonl --min-support 10%
fca-lattice @lattice/drinks.csv
mail-links --source @source @mail
bootstrap-extract --seeds @companies/seeds.csv @companies/news.jsonl
word-features @texts/en --min-count 3
thesaurus-extend --thesaurus @wildlife/thesaurus.csv @wildlife/features.jsonl
"""


def on_the_samples(bench: Bench) -> None:
    def rows():
        for code in ("pass", "import click"):
            yield f"`python -c '{code}'`", bench.time("python", [sys.executable, "-c", code])
        for line in RUNS.strip().splitlines():
            words = [word.replace("@", f"{HERE.parent}/samples/") for word in line.split()]
            yield f"`{words[0]}`", bench.time(words[0], [OREPIPE, *words])

    table(["Command", "Whole run"], rows())


CASES = [on_the_samples]
