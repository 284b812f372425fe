"""Learns a wrapper from example pages. Read `learning.py` first."""
