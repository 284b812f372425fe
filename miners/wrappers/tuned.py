"""The weights and thresholds that wrappers are learned and applied with.

`python -m benchmarks.fit_wrappers constants` writes the values. It assigns to `tuned.NAME` as it
tries them, so each must be read in that way.
"""

# A feature's weight before the examples have spoken, by its type. Other types can only be labels
# or penalties, or stand in older wrappers.
TYPE_PRIORS = {
    "tag 1": 2.1, "tag 2": 0.62, "tag 3": 0.41, "tag 4": 0.31, "tag 5": 0.21, "depth": 0.26,
    "position 1": 0.36, "position 2": 0.36, "text position": 0.54, "cell": 0.54, "distance": 0.25,
    "attribute 1": 1.6, "attribute 2": 0.82, "attribute 3": 0.41, "has a class": 0.71,
    "inside": 1.1, "holds": 0.75, "beside": 0.44, "beside tag": 0.3,
    "led by 1": 1.5, "led by 2": 0.79, "led by 3": 0.4, "follows": 3.0, "soon after": 0.79,
    "precedes": 0.82, "under heading": 0.77, "in column": 3.0,
    "first word": 2.6, "last word": 0.8, "form": 1.1, "form starts": 1.0, "in page title": 1.0,
    "length up to": 0.3,
}  # fmt: skip
PATTERN_PRIOR = 2.09

# Priors of single features, from 0 to 1: how far other pages can be expected to have them.
CONSTANT = 0.575  # from here on, a feature is part of the template
LABEL = 0.835  # and from here on, a label
DATA_PRIOR = 0.0525  # of a word that is data
UNCONFIRMED_PRIOR = 0.319  # of an attribute or a short text that no other page confirms
LAYOUT_ATTRIBUTE_SCALE = 0.678
SHARED_PRIOR = 0.808  # of a text that all the pages have
BESIDE_TWO_VALUES, BESIDE_MANY_VALUES = 0.475, 0.685  # of a word beside different values
OWN_WORD_SCALE = 0.526  # of those, for a word within the values
LABEL_TAG, LABEL_CLASS = 0.9, 0.7
LABEL_DIGIT_SCALE = 0.5

# The appeal of a place: how much it looks like the one that a person would copy from.
LABEL_APPEAL = 0.311
NEARNESS_APPEAL = 0.3  # to the other fields
HEADING_APPEAL = 0.209
LATENESS_COST = 0.1  # at the end of the page
TAKEN_COST = 0.25  # of a place that another field has
BARE_PART_COST = 0.587  # of being only part of a text
SMALL_PART_COST = 0.1  # times the log of how much longer that text is
ATTRIBUTE_COST = 0.9
CHANCE_LETTERS = 3.0  # a value with fewer letters and digits may stand anywhere by chance

# The merit of a group of places, one from each example.
ALIKE = 0.285  # places that are less similar get rules of their own
COVERAGE_MERIT = 2.0
FRAME_MERIT = 0.463  # of different values amid the same words
MARKUP_WORDS, PROSE_WORDS = 1.5, 7.0  # from so many words on, a value may hold markup, or is prose
SENTENCE_WORDS = 10.5  # a list of such items is a running text

# Training a rule's weights.
NEARLY_ALL = 0.736  # the share of the places that must have a feature, in a rule for many nodes
TYPE_CAP = 1.54  # the features of one type weigh at most this many times their best
RARITY_BASE, LOOKS_RARITY = 0.101, 0.496  # added to every rarity, and the least for a node's looks
TEMPERATURE = 0.0814  # a hard negative that scores this much less counts e times less
GAIN = 3.06  # for a feature that every hard negative lacks
LEAST_WEIGHT = 0.00342
PENALTY, PENALISED_SCORE = -0.15, 0.193  # for the names of hard negatives that score so much
DISTANCE_PENALTY, LABEL_PENALTY, CELL_PENALTY = -0.3, -0.474, -0.6

# Setting a rule's thresholds. A margin lies above the best negative, a share is of the worst place.
NAMED_SCORE, PLACE_SHARE = 0.358, 0.895
UNNAMED_MARGIN = 0.1
NAME_MISSING_LEAST = 0.669  # where the rule has names, but no label
MANY_SLACK = 0.02  # below the worst place
CROWDED = 0.765  # a rule that needs such a score of a node with no name has close rivals
DIGIT_SHARE = 0.251  # of a value that is a number

# Lists. The costs are of a way to place a page's records, beside the log of their sizes.
UNREPEATED_COST, DISTANCE_COST = 3.0, 0.5
GROUP_SIZE = 4.0  # a subtree so many times the size of a record may be a group of items
OTHER_CHARACTERS = 25.0  # that may stand in one text with a record's value
OTHER_LETTERS = 13.4  # that an item of a field's list may hold beside its value, such as its number

# Templates.
SAME_LANDMARKS, SAME_PATHS = 0.4, 0.6  # pages that share so much of either are of one template
LANDMARK_SHARE = 0.7  # a landmark is on every example of its template, and this share of its pages

# Applying. Stored wrappers are read by these, so a change to one needs a new version of the format.
FLOOR = 0.15  # no node that scores less is looked at
SURE = 0.99  # a best node that scores less may have been inserted before the value
SKIP_MARGIN = 0.015  # by which the next text must then beat it
UNDOUBTED = 0.7  # after a node that scores less, fallbacks are read too
# Scales of what further values need: the least, after a weak first value, and with none at all.
LEAST_SCALE, WITHOUT_FIRST = 0.85, 1.1
LEAST_BEST = 0.45  # a page whose best item scores less has none
STRAY_TOTAL, STRAY_SCORE = 0.5, 0.25  # below both, a page or an item holds no record
FOREIGN, FAMILIAR = 0.25, 0.6  # a less familiar page is another site's, or loses confidence
TEXT_WEIGHT = 1.5  # of a landmark text: other sites share class names more often than texts
FIELDS_WEIGHT = 6.0  # the fields' own score counts as this many landmarks
