"""The method that takes labels from formal concepts. `propose.py` is its entrance."""
