"""Written by `python -m benchmarks.fit_wrappers`."""

# The log odds that a source is right on a new page, for each unit of a trait.
WEIGHTS = {
    "examples": 1.29,
    "json": 4.28,
    "json: cut": -1.54,
    "json: letters": -0.42,
    "json: linked data": -0.74,
    "json: list": 0.48,
    "list": -2.09,
    "list: class": -0.12,
    "list: li": 0.85,
    "list: rules": -1.17,
    "list shows: score": 2.69,
    "list: threshold": -0.90,
    "list: values": 0.62,
    "node": -2.03,
    "node: appeal": 1.31,
    "node: attribute": 0.80,
    "node: best": 0.29,
    "node: further": -2.46,
    "node: h1": -0.58,
    "node: meaning": -0.22,
    "node: meta": 0.77,
    "node: names": 0.96,
    "node shows: score": 3.66,
    "node: shortfall": -0.65,
    "order": -0.91,
    "unnamed": -1.42,
}
# A reading that is less likely to be right is left out.
LEAST_CHANCE = 0.00
