"""Frequent and closed itemsets."""
