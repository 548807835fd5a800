"""Finding faces, and telling whose they are."""
