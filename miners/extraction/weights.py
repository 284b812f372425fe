"""How much each signal of `soft.py` adds to an occurrence's log odds.

`benchmarks/fit_extraction.py` fits these by logistic regression, over many relations at once.
"""

LAYOUT = {
    "constant": 0.27,
    "words between": -0.39,
    "entities between": -0.11,
    "unsaid": -1.27,
    "opens sentence": 0.6,
    "repeated": 0.82,
    "rivals in sentence": -0.56,
    "crowded documents": -0.9,
}

FIRST_PASS = {
    "constant": 2.77,
    "words between": -0.53,
    "entities between": -0.71,
    "unsaid": -0.4,
    "opens sentence": 0.49,
    "repeated": 0.82,
    "rivals in sentence": -0.61,
    "crowded documents": -1.75,
    "near like seeds": 7.7,
    "middle like seeds": 0.77,
    "words like seeds": 0.61,
    "leads like seeds": 0.97,
    "near like misses": -0.22,
    "middle like misses": -0.19,
    "common middle": 0.94,
    "pattern without seeds": -2.01,
    "ordinary seeds": 0.3,
}

LATER_PASSES = {
    "constant": 2.53,
    "words between": -0.46,
    "entities between": -0.47,
    "unsaid": -0.18,
    "opens sentence": 0.42,
    "repeated": 0.53,
    "rivals in sentence": -0.58,
    "crowded documents": -1.69,
    "near like seeds": 3.18,
    "middle like seeds": 0.45,
    "words like seeds": -0.15,
    "leads like seeds": 0.95,
    "near like misses": -0.13,
    "middle like misses": -0.1,
    "common middle": 0.79,
    "pattern without seeds": -1.26,
    "ordinary seeds": 0.29,
    "words like records": 0.93,
    "names like records": 0.43,
    "near like news": 0.4,
    "pattern believed": 3.25,
    "pattern confirmed": 1.39,
    "contradicted": -2.66,
    "better the other way round": -0.58,
    "better partner": -0.08,
}
