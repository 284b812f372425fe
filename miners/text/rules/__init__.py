"""The built-in tagger: word lists and rules, with no trained model."""
