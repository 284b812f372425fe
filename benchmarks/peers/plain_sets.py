"""Reads sets as a plain script would, and prints the numbers of rows, names and items."""

import csv
import json
import sys
from collections import defaultdict

format, path, *keys = sys.argv[1:]
with open(path, encoding="utf-8", newline="") as file:
    if format == "fimi":
        rows = [set(line.split()) for line in file]
    elif format == "jsonl":
        rows = [set(json.loads(line)["items"]) for line in file]
    elif format == "baskets":
        rows = [set(cells) for cells in csv.reader(file)]
    else:
        lines = csv.reader(file)
        id_column, item_column = map(next(lines).index, keys)
        orders = defaultdict(set)
        for cells in lines:
            orders[cells[id_column]].add(cells[item_column].strip())
        rows = [items - {""} for items in orders.values()]
print(len(rows), len(set().union(*rows)), sum(map(len, rows)))
