WEIGHTS = {"json": 1.0, "list": -1.0, "node": -2.0, "node: shortfall": -1.0, "node: score": 3.0, "list: score": 3.0, "json: company": 1.0}
LEAST_CHANCE = 0.0
