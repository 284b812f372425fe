"""Learns from the answers of a person or of an entailment model what they say of other records.

A logistic regression on the occurrences' own words corrects the log odds that the seeds gave. With
no answers the correction is 0.
"""

import numpy as np
from scipy import sparse

from orepipe.miners.extraction.contexts import Contexts
from orepipe.miners.extraction.network import probability
from orepipe.miners.extraction.occurrences import Floats, Integers

# How far, in log odds, the answers are expected to move a wording, all records, and the slope.
WORDING_SPREAD = 1.2
LEVEL_SPREAD = 0.4
SLOPE_SPREAD = 0.2


def corrected(
    contexts: Contexts, odds: Floats, answered: Integers, outcomes: Floats, weight: float = 1
) -> Floats:
    """`outcomes` says how likely each answered occurrence is right, and `weight` how it counts."""
    from scipy.optimize import minimize

    general = np.column_stack([np.full(len(odds), LEVEL_SPREAD), SLOPE_SPREAD * odds.clip(-4, 4)])
    inputs = sparse.hstack([general, WORDING_SPREAD * contexts.features], format="csr")
    used = np.unique(inputs[answered].indices)
    examples = inputs[answered][:, used]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        margins = odds[answered] + examples @ coefficients
        misfit = weight * np.sum(np.logaddexp(0, margins) - outcomes * margins)
        slope = weight * (probability(margins) - outcomes) @ examples
        return float(misfit + coefficients @ coefficients / 2), slope + coefficients

    coefficients = np.zeros(inputs.shape[1])
    coefficients[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    return odds + inputs @ coefficients


def no_higher(odds: Floats, before: Floats) -> Floats:
    """Lowers all log odds alike, until they promise no more right occurrences than `before` did.

    A person is asked about the best records, so a run of yeses says nothing of the others.

    >>> no_higher(np.array([3.0, 1.0]), np.array([0.0, 0.0])).round(2).tolist()
    [1.0, -1.0]
    """
    from scipy.optimize import brentq

    expected = probability(before).sum()

    def excess(shift: float) -> float:
        return float(probability(odds - shift).sum() - expected)

    return odds - brentq(excess, 0, (odds - before).max() + 1) if excess(0) > 0 else odds
