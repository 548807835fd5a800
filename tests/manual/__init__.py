"""Running the examples in the README and the docs, as their reader would."""
