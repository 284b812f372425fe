"""The choices and defaults of a query. The first choice is the default."""

from fractions import Fraction

KINDS = ("closed", "all", "maximal")
SORTS = ("leverage", "lift", "confidence", "support")

TOP = 100
MIN_COUNT, MIN_COUNT_OF_FEW, FEW_ROWS = 5, 2, 100
RULE_SIZE = 4
LARGEST_RULE = 63  # a split is one machine word
MIN_CONFIDENCE = Fraction(4, 5)  # where every rule is listed
