"""The method that takes labels from weighted votes. `propose.py` is its entrance."""
