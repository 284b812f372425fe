"""Documents, sentences, tokens and entities."""
