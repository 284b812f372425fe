"""Where the fit of `miners/wrappers/tuned.py` starts, so that each run gives the same values."""

# A tuple has a prior for each level.
TYPES = {
    "tag": (2.0, 0.6, 0.4, 0.3, 0.2), "depth": 0.3, "position": (0.4, 0.4), "text position": 0.6,
    "cell": 0.6, "distance": 0.3, "attribute": (2.0, 1.0, 0.5), "has a class": 0.8, "inside": 1.0,
    "holds": 0.6, "beside": 0.6, "beside tag": 0.4, "led by": (1.5, 0.8, 0.4), "follows": 3.0,
    "soon after": 0.8, "precedes": 0.8, "under heading": 0.8, "in column": 3.0, "first word": 2.0,
    "last word": 0.8, "form": 1.2, "form starts": 1.0, "in page title": 1.0, "length up to": 0.3,
}  # fmt: skip
LEARNING = {
    "PATTERN_PRIOR": 2.0, "CONSTANT": 0.6, "LABEL": 0.85, "DATA_PRIOR": 0.05,
    "UNCONFIRMED_PRIOR": 0.3, "LAYOUT_ATTRIBUTE_SCALE": 0.7, "SHARED_PRIOR": 0.8,
    "BESIDE_TWO_VALUES": 0.45, "BESIDE_MANY_VALUES": 0.7, "OWN_WORD_SCALE": 0.5, "LABEL_TAG": 0.9,
    "LABEL_CLASS": 0.7, "LABEL_DIGIT_SCALE": 0.5, "LABEL_APPEAL": 0.3, "NEARNESS_APPEAL": 0.3,
    "HEADING_APPEAL": 0.2, "LATENESS_COST": 0.1, "TAKEN_COST": 0.25, "BARE_PART_COST": 0.6,
    "SMALL_PART_COST": 0.1, "ATTRIBUTE_COST": 0.9, "ALIKE": 0.3, "COVERAGE_MERIT": 2.0,
    "FRAME_MERIT": 0.45, "MARKUP_WORDS": 1.5, "PROSE_WORDS": 7.0, "SENTENCE_WORDS": 10.0,
    "NEARLY_ALL": 0.75, "TYPE_CAP": 1.5, "RARITY_BASE": 0.1, "LOOKS_RARITY": 0.5,
    "TEMPERATURE": 0.08, "GAIN": 3.0, "LEAST_WEIGHT": 0.004, "PENALTY": -0.15,
    "PENALISED_SCORE": 0.2, "DISTANCE_PENALTY": -0.3, "LABEL_PENALTY": -0.45, "CELL_PENALTY": -0.6,
    "NAMED_SCORE": 0.35, "PLACE_SHARE": 0.9, "UNNAMED_MARGIN": 0.1, "NAME_MISSING_LEAST": 0.7,
    "MANY_SLACK": 0.02, "CROWDED": 0.75, "DIGIT_SHARE": 0.25, "UNREPEATED_COST": 3.0,
    "DISTANCE_COST": 0.5, "GROUP_SIZE": 4.0, "OTHER_CHARACTERS": 25.0, "OTHER_LETTERS": 12.0,
    "SAME_LANDMARKS": 0.4, "SAME_PATHS": 0.6, "LANDMARK_SHARE": 0.7, "CHANCE_LETTERS": 3.0,
}  # fmt: skip
APPLYING = {
    "FLOOR": 0.15, "SURE": 0.99, "SKIP_MARGIN": 0.015, "UNDOUBTED": 0.7, "LEAST_SCALE": 0.85,
    "WITHOUT_FIRST": 1.1, "LEAST_BEST": 0.45, "STRAY_TOTAL": 0.5, "STRAY_SCORE": 0.25,
    "FOREIGN": 0.25, "FAMILIAR": 0.6, "TEXT_WEIGHT": 1.5, "FIELDS_WEIGHT": 6.0,
}  # fmt: skip
