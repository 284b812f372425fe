"""Describes each node of a page by its features."""
