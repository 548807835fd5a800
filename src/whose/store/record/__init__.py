"""What was seen, said and done. All beliefs are derived from it."""
