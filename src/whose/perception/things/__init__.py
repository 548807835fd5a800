"""Telling one thing from another by its looks."""
