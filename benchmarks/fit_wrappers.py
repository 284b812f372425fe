"""Refits wrapper induction, cross-validated by site. The held-out recipe sites have no part in it.

python -m benchmarks.fit_wrappers odds DATA [PEERS]        rewrites miners/wrappers/fitted.py
python -m benchmarks.fit_wrappers constants DATA [PEERS]   rewrites miners/wrappers/tuned.py
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import wrapper_constants, wrapper_odds
from benchmarks.harness import Bench
from benchmarks.wrapper_trials import list_trials, manual_trials, recipe_trials, swde_trials
from orepipe.miners.wrappers import fitted

CUTOFFS = np.arange(-5, 11) / 10


def fit_odds(cases):
    models = wrapper_odds.fit(cases)

    def outcomes(cutoff):
        own = [each._replace(LEAST_EVIDENCE=cutoff) for each in models]
        return np.array(list(wrapper_odds.outcomes(cases, own)), float).T

    present = np.array([not case.deleted for case in cases])
    # A value that is lost weighs as much as other text that is read for a missing one.
    cutoff = max(CUTOFFS, key=lambda each: outcomes(each)[1].mean())
    scores, f1s, rights = outcomes(cutoff)
    print("Cross-validated by site, for each kind of test page and number of examples:")
    for kind in sorted({case.kind for case in cases}):
        own = np.array([case.kind == kind for case in cases])
        sure = rights[own & (scores >= 0.9)]
        told = f"F1 {f1s[own].mean():.3f}; {sure.sum():.0f} right of {len(sure)} that score 0.9"
        told = told if present[own].any() else f"other text in {1 - rights[own].mean():.1%}"
        print(f"  {kind}: {own.sum()} fields, {told}")

    def table(weights):
        return "{\n" + "".join(f'    "{n}": {w:.2f},\n' for n, w in weights.items()) + "}\n"

    ranking, odds, evidence, _ = models[-1]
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
