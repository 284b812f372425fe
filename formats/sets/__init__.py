"""Sets in every layout, and the itemsets and rules that are found in them."""
