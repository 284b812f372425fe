"""Thesauri, and the labels that are proposed for them."""
