"""Refits the thresholds and weights of wrapper-suggest, and prints them for `suggest/tuned.py`.

Usage: python -m benchmarks.fit_suggest DATA. The held-out recipe sites have no part in it.
"""

import sys
from itertools import chain, product
from pathlib import Path
from statistics import fmean

from benchmarks.harness import Bench
from benchmarks.recipes import letters, recipe_sites
from benchmarks.suites.suggest import PAGES, best_scores, pairwise_f1, swde_truths
from orepipe.formats.wrappers.page_input import html_tree
from orepipe.miners.trees.packed import packed
from orepipe.miners.wrappers import DEFAULT_MAX_FIELDS
from orepipe.miners.wrappers.suggest import tuned
from orepipe.miners.wrappers.suggest.fields import ranked, shared_words
from orepipe.miners.wrappers.suggest.signature import signature_of
from orepipe.miners.wrappers.suggest.suggestion import candidates_of
from orepipe.miners.wrappers.suggest.templates import Templates

CHANCE = 0.01  # of a wrong cut in one field, where a template has dozens


def fit_grouping(signatures: list[list]) -> None:
    def merit(labels: float, places: float) -> float:
        tuned.SAME_LABELS, tuned.SAME_PLACES = labels, places
        templates = Templates()
        sites = [site for site, own in enumerate(signatures) for _ in own]
        for signature in (each for own in signatures for each in own):
            templates.add(None, signature)
        return pairwise_f1(sites, templates.numbers())

    # These sites have no list pages, so among equals the strictest test of places is taken.
    grid = product((0.4, 0.45, 0.5, 0.55, 0.6, 0.65), (0.7, 0.6, 0.5, 0.4))
    best = max(grid, key=lambda each: round(merit(*each), 2))
    print("SAME_LABELS, SAME_PLACES =", best, f"pairwise F1 {merit(*best):.3f}")


def fit_cutting(truths: list[dict]) -> None:
    """A word is shared by chance if a run of a field's values has it, and not all of them."""
    columns = [
        [*map(str.split, dict.fromkeys(own[name][0] for own in truth.values() if own.get(name)))]
        for truth in truths
        for name in set(chain(*truth.values()))
    ]
    for size in range(2, PAGES):
        chance = fmean(
            any(shared_words(rows[at : at + size], e) != shared_words(rows, e) for e in (1, -1))
            for rows in columns
            for at in range(len(rows) - size + 1)
        )
        if chance < CHANCE:
            break
    print("MANY_VALUES =", size, f"shared by chance in {chance:.1%} of the runs")


def fit_ranking(cases: list[tuple]) -> None:
    def merit() -> float:
        """The mean of each true field's best F1, discounted by the rank that has it."""
        gains = []
        for fields, scores in cases:
            order = ranked(fields, DEFAULT_MAX_FIELDS)
            gains += [
                max(
                    (own.get(id(e.values), 0) * 0.99**rank for rank, e in enumerate(order)),
                    default=0,
                )
                for own in scores.values()
            ]
        return fmean(gains)

    best, before = merit(), 0.0
    while best > before:
        before = best
        for step, name in product((1.0, -1.0, 0.5, -0.5), tuned.PROMISE):
            tuned.PROMISE[name] += step
            if (found := merit()) > best + 0.001:
                best = found
            else:
                tuned.PROMISE[name] -= step
    print("PROMISE =", tuned.PROMISE, f"discounted F1 {best:.3f}")


def main() -> None:
    bench = Bench(Path(sys.argv[1]), None, 1)
    recipes = [each.truth for each in recipe_sites(bench.data("recipes")) if not each.is_held_out]
    signatures, cases = [], []
    for truth, most in [*product(swde_truths(bench), [1]), *product(recipes, [None])]:
        trees = [html_tree(page.read_bytes()) for page in truth]
        signatures.append([signature_of(packed(tree)) for tree in trees])
        scores: dict[str, dict[int, float]] = {}
        fields = candidates_of(trees)[2]
        wanted = {v for own in truth.values() for vs in own.values() for v in letters(vs)}
        for each in fields:
            if wanted.isdisjoint(letters(chain(*each.values.values()))):
                continue
            found = {page: {"": each.values.get(at, [])} for at, page in enumerate(truth)}
            for name, score in best_scores(truth, found, most).items():
                scores.setdefault(name, {})[id(each.values)] = score
        cases.append((fields, scores))
    fit_grouping(signatures)
    fit_cutting(swde_truths(bench))
    fit_ranking(cases)


if __name__ == "__main__":
    main()
