"""From documents to each word's contexts."""
