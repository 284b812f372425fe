"""What `streamcompress --emit KIND --to fimi` does, with mlxtend: FILE KIND COUNT CONFIDENCE."""

import sys

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth, fpmax
from mlxtend.preprocessing import TransactionEncoder

path, kind, count, confidence = sys.argv[1:]
with open(path) as file:
    rows = [line.split() for line in file]
encoder = TransactionEncoder()
frame = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
# mlxtend compares floats, so both thresholds are set a little low, to keep what is exactly on them.
mine = fpmax if kind == "maximal" else fpgrowth
sets = mine(frame, (int(count) - 0.5) / len(rows), use_colnames=True)
if kind == "rules":
    metrics = ["support", "confidence", "lift"]
    least = float(confidence) - 1e-12
    rules = association_rules(sets, min_threshold=least, return_metrics=metrics)
    sys.stdout.writelines(
        f"{' '.join(first)} => {' '.join(second)} ({round(share * len(rows))}, {sure}, {lift})\n"
        for first, second, share, sure, lift in rules.itertuples(index=False)
    )
else:
    sys.stdout.writelines(
        f"{' '.join(items)} ({round(share * len(rows))})\n"
        for share, items in sets.itertuples(index=False)
    )
