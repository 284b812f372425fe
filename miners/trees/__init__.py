"""Frequent subtrees of ordered, labelled trees."""
