"""Finding people and things in one picture."""
