"""From a sentence to a graph pattern, and from its rows to a reply."""
