"""Fits how an entailment model's log odds are joined with ours, into `weights.json`.

python -m benchmarks.fit_checks DATA

Run it after `fit_extraction`. The present weights choose what is checked. The
held-out relations play no part. It also prints the misfit with other constants in `checking.py`.
"""

import sys
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks import relations
from benchmarks.fit_extraction import save
from benchmarks.harness import Bench, table
from benchmarks.networks import Sample, regression
from orepipe.miners.extraction import checking, soft
from orepipe.miners.extraction.checking import Checks, Verdicts
from orepipe.miners.extraction.claims import Checker
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.occurrences import best_by
from orepipe.miners.extraction.records import pair_key
from orepipe.miners.extraction.scoring import Judged
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.models import Model

CLAIMS = {
    ("conll04", "Work_For"): "{1} works for {2}.",
    ("conll04", "OrgBased_In"): "{1} is based in {2}.",
    ("conll04", "Live_In"): "{1} lives in {2}.",
    ("redocred", "P19"): "{1} was born in {2}.",
    ("redocred", "P159"): "{1} has its headquarters in {2}.",
    ("redocred", "P57"): "{1} was directed by {2}.",
    ("redocred", "P463"): "{1} is a member of {2}.",
    ("redocred", "P577"): "{1} was published in {2}.",
    ("redocred", "P3373"): "{1} is a sibling of {2}.",
    ("redocred", "P17"): "{1} is in the country {2}.",
    ("redocred", "P161"): "{2} acted in {1}.",
    ("redocred", "P22"): "{2} is the father of {1}.",
    ("redocred", "P69"): "{1} was educated at {2}.",
    ("redocred", "P86"): "{1} was composed by {2}.",
    ("knowledgenet", "FOUNDED_BY"): "{1} was founded by {2}.",
    ("knowledgenet", "SUBSIDIARY_OF"): "{1} is a subsidiary of {2}.",
    ("knowledgenet", "CEO"): "{2} is the CEO of {1}.",
    ("knowledgenet", "PLACE_OF_RESIDENCE"): "{1} lived in {2}.",
    ("knowledgenet", "DATE_FOUNDED"): "{1} was founded in {2}.",
    ("knowledgenet", "PLACE_OF_BIRTH"): "{1} was born in {2}.",
    ("conll04", "Kill"): "{1} killed {2}.",
    ("knowledgenet", "HEADQUARTERS"): "{1} is based in {2}.",
    ("knowledgenet", "DATE_OF_BIRTH"): "{1} was born in {2}.",
    ("redocred", "P570"): "{1} died in {2}.",
    ("redocred", "P108"): "{1} worked for {2}.",
    ("redocred", "P26"): "{1} was married to {2}.",
    ("redocred", "P40"): "{2} is the child of {1}.",
    ("redocred", "P264"): "{1} was released by {2}.",
    ("redocred", "P178"): "{1} was developed by {2}.",
    ("redocred", "P607"): "{1} fought in {2}.",
    ("redocred", "P241"): "{1} served in {2}.",
    ("redocred", "P1344"): "{1} took part in {2}.",
    ("redocred", "P749"): "{1} is a subsidiary of {2}.",
    ("redocred", "P800"): "{2} is a work by {1}.",
    ("redocred", "P131"): "{1} is located in {2}.",
    ("redocred", "P495"): "{1} is from {2}.",
}
# The weights must also hold for a run with few checks.
ALLOWANCES = 50, Settings.max_checks
# No record further down is ever written.
UNCHECKED_ROWS = 1000


def runs(relation, model):
    """For each allowance: the arguments of `Verdicts`, what is right, and the best unchecked."""
    seeds, index = relation.draws[0], relation.index()
    found = relations.occurrences(index, seeds, relation.types)
    known = found.stating(set(map(pair_key, seeds)))
    contexts = Contexts(found, np.full(len(found), 1 / len(found)))
    state = (
        found,
        contexts,
        soft.log_odds(found, contexts, known, known),
        Judged(known, known & False),
    )
    pairs = ((found.spellings[a], found.spellings[b]) for a, b in found.column("name").tolist())
    right = np.array([bool(relation.matches(pair)) for pair in pairs])
    claim = CLAIMS[relation.corpus, relation.name]
    checker = Checker(claim, model, index, Runner().jobs, lambda count: None)
    for allowed in ALLOWANCES:
        checks = Checks(checker)
        odds = checks.applied(*state, allowed)
        best = best_by(found.records, odds - odds.min())
        best = best[~known[best] & ~np.isin(best, list(checks.answers))]
        yield (*state, checks.answers), right, best[np.argsort(-odds[best])][:UNCHECKED_ROWS]


def sample(signals, rows, right):
    return Sample(signals, rows, right, np.ones(len(rows)))


def of_checked(done):
    both = ((Verdicts(*arguments), right) for arguments, right, _ in done)
    return [sample(v.of_checked, np.arange(len(v.checked)), right[v.checked]) for v, right in both]


def misfit(done, confirmed, doubt):
    """The mean log loss of the checked occurrences."""
    with patch.multiple(checking, CONFIRMED=confirmed, DOUBT=doubt):
        samples = of_checked(done)
    network = regression(samples)
    odds = np.concatenate([network.log_odds(each.signals) for each in samples])
    return np.mean(np.logaddexp(0, odds) - odds * np.concatenate([s.targets for s in samples]))


def fit(done):
    checked, samples = regression(of_checked(done)), []
    for arguments, right, rows in done:
        verdicts = Verdicts(*arguments)
        signals = verdicts.of_unchecked(checked.log_odds(verdicts.of_checked))
        samples.append(sample(signals, rows, right[rows]))
    save({"checked": checked, "unchecked": regression(samples)})


def main():
    chosen = relations.for_fitting(Bench(Path(sys.argv[1]), None, 1))
    chosen = [each for each in chosen if (each.corpus, each.name) in CLAIMS]
    done = [run for each in chosen for run in runs(each, Model(Settings.model))]
    fit(done)
    tried = product((0, 3, 5), (1, 3, 10))
    table(["CONFIRMED", "DOUBT", "Misfit"], ([*at, f"{misfit(done, *at):.4f}"] for at in tried))


if __name__ == "__main__":
    main()
