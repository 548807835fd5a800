"""Logs of sightings, as people and programs write them."""
