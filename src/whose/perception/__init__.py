"""From frames to sightings, and from sound to words. Nearly all of it needs an extra, so nothing is imported here."""
