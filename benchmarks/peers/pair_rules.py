"""One-to-one rules from a long pandas frame to a frame: LIBRARY FILE COUNT CONFIDENCE.

Prints the best time of three calls in one process, the number of rules and their total support.
"""

import sys
import time

import pandas as pd

library, path, count, confidence = sys.argv[1:]
with open(path) as file:
    rows = [set(map(int, line.split())) for line in file]
frame = pd.DataFrame(
    [(number, item) for number, row in enumerate(rows) for item in row], columns=["order", "item"]
)

if library == "orepipe":
    from orepipe.miners.itemsets import association_rules

    def supports():
        options = {"min_count": int(count), "min_confidence": confidence, "max_size": 2}
        found = association_rules(frame, id_key="order", items_key="item", **options)
        return found.to_frame()["support"]
else:
    from fastapriori import find_associations

    def supports():
        # It compares floats, so both thresholds are set a little low.
        options = {"min_support": (int(count) - 0.5) / len(rows), "sorted_by": None}
        least = float(confidence) - 1e-9
        return find_associations(frame, "order", "item", min_confidence=least, **options)[
            "instances"
        ]


times = []
for _ in range(3):
    start = time.perf_counter()
    column = supports()
    times.append(time.perf_counter() - start)
print(min(times), len(column), column.sum())
