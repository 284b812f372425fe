"""Wrappers, the pages that they read and the fields that they write."""
