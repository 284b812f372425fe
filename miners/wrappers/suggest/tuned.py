"""The thresholds of wrapper-suggest.

`python -m benchmarks.fit_suggest` refits those of grouping, cutting and ranking. The shares for
lists were chosen to tell the list pages of Debian's manuals from the detail pages of SWDE.
"""

# Pages of one template share this much of their labels, and of the places of their data.
SAME_LABELS, SAME_PLACES = 0.6, 0.4
TYPICAL = 1.4  # a page so many times above both adds nothing to its template

# A page is a list if its records hold this share of the text that varies.
LIST_SHARE = 0.7
LIST_SHARE_OF_ONE = 0.4  # in a single page, the template's own text counts too
USUAL_SHARE = 0.7  # of the items must have two of the same single values
PAIRED_SHARE = 0.8  # of the siblings of one shape must have the same next one, to make a pair

MANY_VALUES = 8  # so many different values seldom share a first or a last word by chance

# What makes a field promising. Each is added to 1, and the sum is scaled by the field's coverage.
PROMISE = {
    "labelled": 1.0,
    "heading": 1.0,
    "in title": 1.0,
    "nearness": 1.5,
    "stated twice": 1.0,
    "declared": 3.5,  # in Open Graph
    "list": 3.5,
    "links": -0.7,
    "frame": -1.5,
    "hidden": -1.0,
}
