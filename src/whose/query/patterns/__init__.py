"""Graph patterns, and the query languages that they are written in."""
