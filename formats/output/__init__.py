"""Writes batches of results as text."""
