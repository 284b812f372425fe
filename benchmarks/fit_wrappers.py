"""Refits wrapper induction, cross-validated by site. The held-out recipe sites have no part in it.

python -m benchmarks.fit_wrappers odds DATA [PEERS]        rewrites miners/wrappers/fitted.py
python -m benchmarks.fit_wrappers constants DATA [PEERS]   rewrites miners/wrappers/tuned.py
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import wrapper_constants, wrapper_odds
from benchmarks.harness import Bench
from benchmarks.recipes import LISTS
from benchmarks.wrapper_trials import list_trials, manual_trials, recipe_trials, swde_trials
from orepipe.miners.wrappers import fitted

# Where a value's text or its elements are deleted, other text must be read less often than this.
MOST_STRAYS = 0.04


def fit_odds(cases):
    tried = wrapper_odds.fit(cases)
    # [cutoff, case]
    scores, f1s, rights = np.array(
        [list(wrapper_odds.outcomes(cases, each)) for each in tried], float
    ).transpose(2, 0, 1)
    kinds = np.array([case.kind for case in cases])
    folds = np.array([wrapper_odds.fold_of(case.site) for case in cases])
    is_list = np.array([case.name in LISTS for case in cases])
    bounded = [kinds == each for each in set(kinds) if "emptied" in each or "removed" in each]

    def best(counted):
        def merit(at):
            strays = max(1 - rights[at, own & counted].mean() for own in bounded)
            return -max(strays, MOST_STRAYS), f1s[at, counted].mean()

        return max(range(len(tried)), key=merit)

    def told(at, own):
        if cases[own[0]].deleted:
            return f"other text in {1 - rights[at, own].mean():.1%}"
        sure = rights[at, own][scores[at, own] >= 0.9]
        lists = rights[at, own][is_list[own]]
        wholly = f", {lists.mean():.0%} of the lists right" if len(lists) else ""
        return f"F1 {f1s[at, own].mean():.3f}{wholly}, {sure.mean():.1%} right of those scored 0.9"

    chosen = best(folds >= 0)
    nested = np.array([best(folds != fold) for fold in range(wrapper_odds.FOLDS)])[folds]
    print(
        "For each kind of test page and number of examples, with weights fitted without its site."
    )
    print("In brackets, the cutoff is chosen without that site too.")
    for kind in sorted(set(kinds)):
        own = np.flatnonzero(kinds == kind)
        print(f"  {kind}: {len(own)} fields, {told(chosen, own)} ({told(nested[own], own)})")

    def table(weights):
        return "{\n" + "".join(f'    "{n}": {w:.2f},\n' for n, w in weights.items()) + "}\n"

    ranking, odds, evidence, cutoff = tried[chosen][-1]
    Path(fitted.__file__).write_text(
        '"""Written by `python -m benchmarks.fit_wrappers odds`."""\n\n'
        "# For each unit of a trait: how much a source is preferred to the others of its field,\n"
        f"RANKING = {table(ranking)}"
        "# the log odds that what it reads is wholly right,\n"
        f"ODDS = {table(odds)}"
        "# and the log odds that this is the value at all, and no other text.\n"
        f"EVIDENCE = {table(evidence)}"
        "# Below this, it is left out.\n"
        f"LEAST_EVIDENCE = {cutoff:.2f}\n"
    )


def main(what, data, peers=None):
    bench = Bench(Path(data), peers and Path(peers), 1)
    trials = [*swde_trials(bench), *manual_trials(bench)]
    if what == "constants":
        wrapper_constants.fit([*trials, *recipe_trials(bench, examples=1), *list_trials(bench)])
    else:
        trials += recipe_trials(bench, examples=2)
        cases = [case for trial in trials for case in wrapper_odds.cases_of(trial)]
        fit_odds(cases + [case for e in list_trials(bench) for case in wrapper_odds.item_cases(e)])


if __name__ == "__main__":
    main(*sys.argv[1:])
