"""Trees and their frequent patterns."""
