"""From a long pandas frame to a frame of all frequent itemsets. Prints the seconds and the count.

Usage: frame_itemsets.py orepipe|rusket BASKETS.dat MIN_COUNT
"""

import sys
import time
from pathlib import Path

import pandas as pd

tool, path, least = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
baskets = [line.split() for line in path.read_text().splitlines()]
pairs = [(order, item) for order, items in enumerate(baskets) for item in items]
frame = pd.DataFrame(pairs, columns=["order", "item"])
del pairs

if tool == "rusket":
    import rusket

    def mine(rows):
        marks = rusket.from_transactions(rows, "order", "item")
        return rusket.mine(marks, min_support=min(1, (least - 0.5) / len(marks)))
else:
    from orepipe.miners.itemsets import frequent_itemsets

    def mine(rows):
        return frequent_itemsets(rows, min_count=least, id_key="order", items_key="item").to_frame()


mine(frame.head(100))  # so that neither is timed while it imports
started = time.perf_counter()
found = mine(frame)
print(time.perf_counter() - started, len(found))
