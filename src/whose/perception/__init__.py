"""Frames in, sightings out. Only `models` can be imported without the vision extra."""
