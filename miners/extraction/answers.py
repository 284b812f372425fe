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
LEVEL_SPREAD = 0.7
SLOPE_SPREAD = 0.2


def corrected(
    contexts: Contexts, odds: Floats, answered: Integers, outcomes: Floats, weights: Floats
) -> Floats:
    """`outcomes` says how likely each answered occurrence is right, and `weights` how it counts."""
    from scipy.optimize import minimize

    general = np.column_stack([np.full(len(odds), LEVEL_SPREAD), SLOPE_SPREAD * odds.clip(-4, 4)])
    inputs = sparse.hstack([general, WORDING_SPREAD * contexts.features], format="csr")
    used = np.unique(inputs[answered].indices)
    examples = inputs[answered][:, used]

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        margins = odds[answered] + examples @ coefficients
        misfit = weights @ (np.logaddexp(0, margins) - outcomes * margins)
        slope = (weights * (probability(margins) - outcomes)) @ examples
        return float(misfit + coefficients @ coefficients / 2), slope + coefficients

    coefficients = np.zeros(inputs.shape[1])
    coefficients[used] = minimize(loss, np.zeros(len(used)), jac=True, method="L-BFGS-B").x
    return odds + inputs @ coefficients
