"""Spends the checks of an entailment model where they matter most, and learns from each batch."""

import numpy as np

from orepipe.miners.extraction import answers, soft
from orepipe.miners.extraction.claims import Checker
from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.network import Signals, fitted, probability
from orepipe.miners.extraction.occurrences import Floats, Integers, Occurrences, best_by
from orepipe.miners.extraction.scoring import Judged

BATCHES = FOLDS = 5
# Without seeds, so many of the records that the model is surest of stand in for them.
STAND_INS = 8
# The weight of an answer as an example. It is a chance, and so less noisy than a yes or a no.
TRUST = 2


class Checks:
    """Reading more documents only adds occurrences, so their numbers last from round to round."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker
        self.answers: dict[int, float] = {}

    def applied(
        self, found: Occurrences, contexts: Contexts, prior: Floats, judged: Judged, allowed: int
    ) -> Floats:
        """The log odds after up to `allowed` checks in all. `judged` records are not checked."""
        size = max(1, -(-(allowed - len(self.answers)) // BATCHES))
        while True:
            ours, odds = self._learned(found, contexts, prior, judged)
            room = min(size, allowed - len(self.answers))
            if not (batch := self._most_promising(found, odds, judged)[:room].tolist()):
                break
            self.answers.update(zip(batch, self._checker.log_odds(found, batch), strict=True))
        if self.answers:
            checked, said = self._said()
            odds[checked] = fitted()["settled check"].log_odds(
                with_others(contexts, ours, checked, said, odds[checked])
            )
        return odds

    def _said(self) -> tuple[Integers, Floats]:
        return np.array(list(self.answers)), np.array(list(self.answers.values()))

    def _most_promising(self, found: Occurrences, odds: Floats, judged: Judged) -> Integers:
        """Once a record's best occurrence is refuted, its next one has a turn."""
        best = best_by(found.records, odds - odds.min())
        best = best[~(judged.right | judged.wrong)[best] & ~np.isin(best, list(self.answers))]
        return best[np.argsort(-odds[best], kind="stable")]

    def _learned(
        self, found: Occurrences, contexts: Contexts, prior: Floats, judged: Judged
    ) -> tuple[Floats, Floats]:
        """The log odds that the seeds or their stand-ins give, and those after the answers."""
        if not self.answers:
            return prior, prior
        checked, said = self._said()
        if not judged.right.any():
            surest = np.argsort(-said, kind="stable")[:STAND_INS]
            seeds = np.isin(found.records, found.records[checked[surest[said[surest] > 0]]])
            prior = soft.log_odds(found, contexts, seeds, seeds)
        joined = fitted()["check"].log_odds(signals(prior[checked], said))
        odds = answers.corrected(contexts, prior, checked, probability(joined), TRUST)
        odds[checked] = joined
        return prior, odds


def signals(prior: Floats, said: Floats) -> Signals:
    return {"our odds": prior.clip(-6, 4), "the model's odds": said.clip(-7, 7)}


def with_others(
    contexts: Contexts, prior: Floats, checked: Integers, said: Floats, joined: Floats
) -> Signals:
    """Adds what the other answers say of each wording, since one answer alone may be a slip."""
    # Folds that follow the answers do not depend on the order of the documents.
    folds, shifts = np.unique(said, return_inverse=True)[1] % FOLDS, np.zeros(len(said))
    for fold in np.unique(folds):
        if (others := folds != fold).any():
            outcomes = probability(joined[others])
            odds = answers.corrected(contexts, prior, checked[others], outcomes, TRUST)
            shifts[~others] = (odds - prior)[checked[~others]]
    return {**signals(prior[checked], said), "the other answers": shifts}
