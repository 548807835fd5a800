"""People's bodies, and what is held or worn on them."""
