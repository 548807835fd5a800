"""From tracks to the names of a home's people and items."""
