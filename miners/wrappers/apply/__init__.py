"""Reads pages with a wrapper. Read `extraction.py` first."""
