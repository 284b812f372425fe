"""Fits how an entailment model's log odds are joined with ours, into `weights.json`.

python -m benchmarks.fit_checks DATA

Run it after `fit_extraction`. The held-out relations play no part.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks import relations
from benchmarks.fit_extraction import save
from benchmarks.harness import Bench
from benchmarks.networks import Sample, regression
from orepipe.miners.extraction import checking, soft
from orepipe.miners.extraction.claims import Checker
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.occurrences import best_by
from orepipe.miners.extraction.records import pair_key
from orepipe.miners.extraction.settings import Settings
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
}


def checked(relation, model):
    """The records that a run would check first: its contexts and odds, the answers, the truth."""
    seeds, index = relation.draws[0], relation.index()
    found = relations.occurrences(index, seeds, relation.types)
    known = found.stating(set(map(pair_key, seeds)))
    contexts = Contexts(found, np.full(len(found), 1 / len(found)))
    odds = soft.log_odds(found, contexts, known, known)
    best = best_by(found.records, odds - odds.min())
    best = best[~known[best]]
    best = best[np.argsort(-odds[best])][: Settings.max_checks]
    checker = Checker(CLAIMS[relation.corpus, relation.name], model, index, 1, lambda count: None)
    pairs = ((found.spellings[a], found.spellings[b]) for a, b in found.column("name")[best])
    right = np.array([bool(relation.matches(pair)) for pair in pairs])
    return contexts, odds, best, np.array(checker.log_odds(found, best.tolist())), right


def fit(runs):
    def fitted(signals):
        rights = (run[-1] for run in runs)
        return regression(
            [
                Sample(each, np.arange(len(right)), right, np.ones(len(right)))
                for each, right in zip(signals, rights, strict=True)
            ]
        )

    alone = [checking.signals(odds[best], said) for _, odds, best, said, _ in runs]
    check = fitted(alone)
    together = [
        checking.with_others(*run[:-1], check.log_odds(each))
        for run, each in zip(runs, alone, strict=True)
    ]
    save({"check": check, "settled check": fitted(together)})


if __name__ == "__main__":
    chosen = relations.for_fitting(Bench(Path(sys.argv[1]), None, 1))
    model = Model(Settings.model)
    fit([checked(each, model) for each in chosen if (each.corpus, each.name) in CLAIMS])
