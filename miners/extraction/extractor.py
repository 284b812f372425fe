"""The paper's record extraction module: from occurrences, seeds and answers to a table."""

from collections.abc import Mapping, Set

import numpy as np

from orepipe.miners.extraction import dipre, soft, topics
from orepipe.miners.extraction.bags import BagMaker
from orepipe.miners.extraction.occurrences import Floats, Occurrences
from orepipe.miners.extraction.records import Pair, Pattern
from orepipe.miners.extraction.scoring import Judged, Scores
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.extraction.table import Table

# A rejected record whose topic factor is below this was rejected for its topic.
OFF_TOPIC = 0.5


def tabulate(
    found: Occurrences,
    population: Floats,
    seeds: Set[Pair],
    verdicts: Mapping[Pair, bool],
    bags: BagMaker,
    settings: Settings,
) -> tuple[Table, list[Pattern]]:
    """Pairs are keys. `population` is as for `soft.score`."""

    def score(judged: Judged) -> Scores:
        if not len(found):
            return Scores(np.zeros(0), [])
        if settings.method == "dipre":
            return dipre.score(found, judged)
        return soft.score(found, judged, population)

    is_seed = found.stating(seeds)
    wrong = found.stating({pair for pair, ok in verdicts.items() if not ok})
    right = (is_seed | found.stating({pair for pair, ok in verdicts.items() if ok})) & ~wrong
    judged = Judged(right, wrong)
    cutoff = settings.min_confidence
    if cutoff is None and settings.method == "dipre":
        cutoff = 0  # its confidences are a ranking, not probabilities

    confidences, patterns = score(Judged(right, np.zeros_like(wrong)))
    table = Table(found, confidences, judged, is_seed, cutoff)
    if not wrong.any():
        return table, patterns

    on_topic = topics.on_topic(found, judged, confidences * table.covers(), bags)
    # A rejection that the topic does not explain is the fault of the patterns.
    if (blamed := wrong & (on_topic >= OFF_TOPIC)).any():
        confidences, patterns = score(Judged(right, blamed))
    # Rejections only take away: as the best records sink, the rest must not rise above the cut.
    confidences = confidences * on_topic * table.covers()
    return Table(found, confidences, judged, is_seed, cutoff), patterns
