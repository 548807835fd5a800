"""The vocabulary: the OWL file, item categories and their words, and the value types."""
