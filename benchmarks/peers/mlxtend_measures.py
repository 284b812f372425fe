"""Every rule of a CSV of baskets with mlxtend's four measures, as JSONL: FILE COUNT."""

import csv
import json
import sys

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

path, count = sys.argv[1:]
with open(path, newline="") as file:
    rows = [[item.strip() for item in row] for row in csv.reader(file)]
encoder = TransactionEncoder()
frame = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
sets = fpgrowth(frame, (int(count) - 0.5) / len(rows), use_colnames=True)
measures = ["confidence", "lift", "leverage", "conviction"]
rules = association_rules(sets, min_threshold=0, return_metrics=measures)
for first, second, *figures in rules.itertuples(index=False):
    sides = {"if": sorted(first), "then": sorted(second)}
    print(json.dumps(sides | dict(zip(measures, figures, strict=True))))
